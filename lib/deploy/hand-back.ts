/** Ends a migration where there is no library to keep its edits up, so that the user's own plan is empty. */

import { blockOf, nameOf, typeOf } from "../core/address";
import { listed } from "../core/words";
import type { Edit, Phase } from "../core/step";
import { Draft } from "../render/draft";
import { applyEdits, describeEdit } from "../render/edits/all";
import { type Config, nodesOf } from "../terraform/config";
import { writesOf } from "../terraform/plan-file";
import { checkPhase } from "./judge";
import type { Review } from "./review";
import type { Runner, SavedPlan } from "./runner";

export interface HandBack {
  /** What the user has to know or do. */
  readonly notes: string[];
  /** Takes out of the state a setting that only the last phase had, and is safe to apply. */
  readonly tidying?: SavedPlan;
}

/** `review` is that of the last phase, which has been applied. */
export async function handBack(runner: Runner, { migration, plan }: Review): Promise<HandBack> {
  const { stack } = runner;
  const { edits } = migration.phases[0] as Phase;
  const fixes = migration.amendments.flatMap((amendment) => amendment.fixes ?? []);
  const written = new Set(writesOf(plan).map(({ address }) => address));
  const departures = edits.filter(
    (edit) => edit.op === "set" || (edit.op === "freeze" && written.has(edit.at)),
  );
  if (
    stack.adopted !== false ||
    (fixes.length + departures.length === 0 && !edits.some(({ op }) => op === "declare"))
  )
    return { notes: [] };

  const stored = new Map((await runner.state()).map((one) => [one.address, one]));
  const declared = nodesOf(stack.config);
  const kept = edits.flatMap((edit) =>
    edit.op === "declare" && stored.has(edit.at) && !declared.has(blockOf(edit.at))
      ? [{ ...edit, importId: undefined, unlessListed: undefined }]
      : [],
  );
  const draft = new Draft({
    stack: stack.name,
    config: stack.config,
    isPrivate: true,
    changes: migration.changes,
    stored,
  });
  applyEdits(draft, { edits: kept, steps: [] });
  const config = draft.finish();
  const notes = kept.map((edit) => keep(runner, edit, config));

  const saved = await runner.plan(config);
  const left = writesOf(saved.plan);
  const harms = left.length === 0 ? [] : checkPhase(stack, config, saved.plan, Date.now());
  const needed = departures.filter(({ at }) => left.some(({ address }) => address === at));
  // Where the user has written another value, applying that would only undo our edit.
  const isOurs = (edit: Edit): boolean =>
    "path" in edit && migration.changes.at(edit.at)?.declares(edit.path) === false;
  const isTidying = left.every(
    ({ address, change }) => change.actions.join() === "update" && needed.some(({ at }) => at === address),
  );
  if (left.length > 0 && harms.length === 0 && isTidying && needed.every(isOurs))
    return {
      notes: [...notes, "One more apply takes out a setting that only the migration needed."],
      tidying: saved,
    };
  runner.discard(saved);
  if (left.length === 0) return { notes };
  const advice = [
    ...(harms.length > 0 ? harms : fixes).map(({ breaks, instead }) => `${breaks} ${instead}`),
    ...(harms.length + fixes.length > 0 ? [] : needed.flatMap((edit) => describeEdit(edit) ?? [])).map(
      ({ says, hcl = [] }) => `To end that, ${says} ${hcl.join(" ")}`,
    ),
  ];
  const still = `Terraform's own plan would still change ${listed(left.map(({ address }) => address))}.`;
  return { notes: [...notes, [still, ...advice].join(" ")] };
}

function keep({ stack }: Runner, edit: Edit, config: Config): string {
  const block = blockOf(edit.at);
  const body = config.resource?.[typeOf(block)]?.[nameOf(block)] ?? {};
  if (!stack.layout.keep) {
    const override = `addOverride("resource.${block}", ${JSON.stringify(body)})`;
    return `${edit.at} has to stay, and "cdktf deploy" would delete it. Add this to the stack, and commit it: ${override}`;
  }
  const lines = describeEdit(edit)?.hcl ?? [];
  const provider =
    typeof body.provider === "string" && body.provider !== "google" ? [`  provider = ${body.provider}`] : [];
  const file = stack.layout.keep(
    [...lines.slice(0, -1), ...provider, "", "  lifecycle {", "    ignore_changes = all", "  }", "}"].join(
      "\n",
    ),
  );
  return `${edit.at} has to stay, so it has been added to ${file}. Commit that file.`;
}
