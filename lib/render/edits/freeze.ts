import { type Address, declarationOf } from "../../core/address";
import { type Change, differs } from "../../core/change";
import type { Written } from "../../core/step";
import {
  type Attributes,
  blocksAt,
  isBlank,
  isObject,
  isWithin,
  type Path,
  select,
  stepsOf,
  topOf,
} from "../../core/value";
import { CannotHold } from "../cannot-hold";
import type { Draft } from "../draft";
import type { EditKind } from "./kind";
import { storedAt, withPlanned } from "./preview";
import { setValue } from "./set";

export const freeze: EditKind<"freeze"> = {
  apply(draft, edits, phase) {
    const frozen = new Set(edits.map(({ at, path }) => `${at} ${path}`));
    const working = new Set(
      [...phase.steps, ...phase.edits.filter(({ op }) => op === "set")].map(({ at }) => at),
    );
    for (const { at, path, except } of edits) {
      const change = draft.input.changes.at(at) as Change;
      const others = siblingsOf(draft, at).filter(
        ({ address }) => !frozen.has(`${address} ${path}`) && !frozen.has(`${address} `),
      );
      const busy = others.filter(({ address }) => working.has(address));
      draft.attempt(() => {
        if (path !== "" && !except) {
          // This hold may stay for good, so it must not swallow another instance's ordinary edit either.
          freezePath(
            draft,
            change,
            path,
            canWrite(draft, change, path) && change.declares(path) ? others : busy,
          );
        } else if (except || busy.length > 0) {
          for (const each of pathsToHold(change, except ?? []))
            freezePath(draft, change, each, change.declares(each) ? busy : []);
        } else freezePath(draft, change, "", []);
        keepDependencies(draft, change);
      });
    }
  },
  describe({ at, path, except }) {
    const but = except ? `, but for ${except.join(" and ")}` : "";
    return { says: path ? `in ${at}, leave ${path} as it is today` : `leave ${at} as it is today${but}` };
  },
  preview: (resource, { path }) => withPlanned(resource, path, storedAt(resource, path)),
};

/** The held object still uses what its config no longer refers to, and a destroy has to delete it first. */
function keepDependencies(draft: Draft, change: Change): void {
  const { changes } = draft.input;
  const kept = new Set(changes.links(change, "after").map(({ to }) => to.address));
  for (const { to } of changes.links(change, "before")) {
    const isTurnedRound = changes.links(to, "after").some((link) => link.to.address === change.address);
    if (
      to.after &&
      !kept.has(to.address) &&
      !isTurnedRound &&
      draft.has(to.address) &&
      draft.has(change.address)
    )
      draft.follow(change.address, to.address);
  }
}

/** The other objects that stay in the same block. */
export function siblingsOf(draft: Draft, at: Address): Change[] {
  return draft
    .instancesOf(draft.place(at))
    .filter(({ address, before, after }) => address !== at && before && after);
}

/** As `ignore_changes` writes it. Every block on the way stands once. */
export function ignoredAs(path: Path): string {
  return path === "" ? "all" : path.replaceAll(".", "[0].");
}

/** Every path of `attributes` that leads to none of `except`. */
export function pathsBesides(attributes: Attributes | undefined, except: Path[], prefix = ""): Path[] {
  return Object.entries(attributes ?? {}).flatMap(([name, value]) => {
    const path = prefix + name;
    if (except.includes(path) || value === null || value === undefined) return [];
    return except.some((one) => isWithin(one, path))
      ? pathsBesides(blocksAt(attributes, name)[0], except, `${path}.`)
      : [path];
  });
}

/** `ignore_changes` holds every instance of a block. Where one of `busy` must not be held, the old value is written out. */
export function freezePath(draft: Draft, change: Change, path: Path, busy: Change[]): void {
  const at = change.address;
  const other = busy.find((one) => differs(one, path));
  if (!other) draft.extend(at, "ignore_changes", ignoredAs(path));
  else if (!differs(change, path)) return;
  else if (canWrite(draft, change, path))
    setValue(draft, at, path, withoutBlanks(select(change.before, stepsOf(path)) ?? null));
  else if ([change.before, change.after].every((side) => blocksAt(side, path).length === 1)) {
    for (const name in blocksAt(change.after, path)[0])
      if (change.declares(`${path}.${name}`)) freezePath(draft, change, `${path}.${name}`, busy);
  } else {
    throw new CannotHold(
      at,
      `another instance of ${declarationOf(at)} has to change meanwhile`,
      `Deploy the change to ${other.address} with ${at} as it is today`,
    );
  }
}

/** Only a link, a word or a list of ranges is sure to be valid in a config. An old secret is never written out. */
function canWrite(draft: Draft, { address, before }: Change, path: Path): boolean {
  if (draft.isSecret(address, path)) return false;
  const stored = select(before, stepsOf(path));
  return (
    stored !== undefined && [stored].flat().every((item) => !isObject(item) || Object.keys(item).length <= 3)
  );
}

function withoutBlanks(value: Written): Written {
  if (Array.isArray(value)) return value.map(withoutBlanks);
  if (isObject(value)) return Object.fromEntries(Object.entries(value).filter(([, item]) => item !== ""));
  return value === "" ? null : value;
}

/** What an update or a replacement could change, but for `except`. */
function pathsToHold(change: Change, except: Path[]): Path[] {
  const forcing = change.replacedBy.map((path) =>
    except.some((one) => topOf(one) === topOf(path)) ? path.split(".").slice(0, 2).join(".") : topOf(path),
  );
  const declared = pathsBesides(change.after, except).filter((path) => change.declares(path));
  const stored = pathsBesides(change.before, except).filter(
    (path) => !isBlank(select(change.before, stepsOf(path))),
  );
  return [...new Set([...declared, ...forcing, ...stored])].filter((path) => !except.includes(path));
}
