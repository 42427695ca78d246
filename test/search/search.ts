/** Plays many draws in-process, shrinks those that fail, and counts the verdicts. */

import { Draw, drawOf, worldsOf } from "./draws/draw";
import { InProcess } from "./in-process";
import { isHarmless, play, Result } from "./play";

export const playInProcess = (draw: Draw, log?: (line: string) => void) =>
  play(draw, new InProcess(draw.order, log), log);

/** A failure less its names and numbers, so that those of one cause fall together. */
export const causeOf = (failure: string) =>
  failure
    .split("\n")[0]
    .replace(/projects\/\S*\/(\w+)\/[^/\s]+/g, "$1")
    .replace(/"[^"]*"|'[^']*'|\[[^\]]*\]|\S+\.com|database \S+|\.[\w-]+|-v\d|-?\d+/g, "")
    .slice(0, 110);

function* smaller(draw: Draw): Generator<Draw> {
  for (const part of ["next", "stop", "slow", "soaks", "way", "replans", "stockOut", "consents"] as const)
    if (draw[part]) yield { ...draw, [part]: undefined };
  for (const part of ["setup", "edits"] as const)
    for (const at of draw[part].keys()) yield { ...draw, [part]: draw[part].toSpliced(at, 1) };
  if (Array.isArray(draw.next))
    yield {
      ...draw,
      setup: [...draw.setup, ...draw.edits],
      edits: draw.next,
      next: undefined,
      stop: undefined,
    };
  for (const [unit, count] of Object.entries(draw.stop ?? {}))
    for (let less = 1; less < count; less++) yield { ...draw, stop: { [unit]: less } as Draw["stop"] };
}

export async function shrink(draw: Draw, failure: string): Promise<[Draw, string]> {
  for (const less of smaller(draw)) {
    for (const order of worldsOf(less) ? [draw.order, 0, 1] : []) {
      const { failure: found } = await playInProcess({ ...less, order });
      if (found && causeOf(found) === causeOf(failure)) return shrink({ ...less, order }, found);
    }
  }
  return [draw, failure];
}

export type Played = Result & { draw: Draw };

export async function search(seed: string, count: number): Promise<Played[]> {
  const played = [];
  for (let index = 0; index < count; index++) {
    const draw = drawOf(seed, index);
    played.push({ draw, ...(await playInProcess(draw)) });
  }
  return played;
}

function grouped<T>(items: T[], keyOf: (item: T) => string): [string, T[]][] {
  const groups = new Map<string, T[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups].sort(([, one], [, other]) => other.length - one.length);
}

/** For each cause, the most frequent first, some of its draws at their smallest. */
export async function failuresOf(played: Played[], examples = 1): Promise<string[]> {
  const reports = [];
  for (const [, group] of grouped(
    played.filter(({ failure }) => failure),
    ({ failure }) => causeOf(failure!),
  )) {
    const shrunk = [];
    for (const { draw, failure } of group.slice(0, examples)) shrunk.push(await shrink(draw, failure!));
    const lines = new Set(shrunk.map(([draw]) => `  ${JSON.stringify(draw)}`));
    reports.push([`${group.length} x ${shrunk[0][1].slice(0, 700)}`, ...lines].join("\n"));
  }
  return reports;
}

/** Refusals to look at by eye: the simulator does not know every reason that the library may have. */
export async function doubtfulRefusals(played: Played[], examples: number): Promise<string[]> {
  const doubtful = [];
  for (const one of played.filter(({ verdict, refusals }) => verdict === "refused" && refusals.length > 0))
    if (/cannot-hold|no-safe-order/.test(one.refusals[0].rule) || (await isHarmless(one.draw)))
      doubtful.push(one);
  doubtful.sort((one, other) => one.draw.edits.length - other.draw.edits.length);
  return grouped(doubtful, ({ refusals: [{ rule, says }] }) => rule + causeOf(says).slice(0, 40)).map(
    ([, group]) =>
      [
        `${group.length} x refused (${group[0].refusals[0].rule}): ${group[0].refusals[0].says}`,
        ...group
          .slice(0, examples)
          .map(
            ({ draw: { start, setup, edits, way, order } }) =>
              `  ${JSON.stringify({ start, setup, edits, way, order })}`,
          ),
      ].join("\n"),
  );
}

export function figuresOf(played: Played[]): string {
  const share = ({ length }: unknown[]) => `${length} (${((100 * length) / played.length).toFixed(1)}%)`;
  const byRule = (some: Played[]) =>
    grouped(some, ({ refusals }) => refusals[0].rule)
      .map(([rule, { length }]) => `${rule} ${length}`)
      .join(", ");
  const [refused, went] = [true, false].map((is) =>
    played.filter(({ verdict }) => (verdict === "refused") === is),
  );
  const later = went.filter(({ refusals }) => refusals.length > 0);
  return [
    `${played.length} draws`,
    ...grouped(went, ({ verdict }) => verdict).map(([verdict, some]) => `${verdict}: ${share(some)}`),
    `refused: ${share(refused)}: ${byRule(refused.filter(({ refusals }) => refusals.length > 0))}`,
    `interrupted half way: ${share(went.filter(({ interrupted }) => interrupted))}`,
    `revert or second edit refused: ${share(later)}: ${byRule(later)}`,
    `failed: ${share(played.filter(({ failure }) => failure))}`,
  ].join("\n");
}
