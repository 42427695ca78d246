/** The temporary copies that stand in for objects while those are replaced under their own names. */

import { type Address, besideOf, blockOf, keyOf, OWN } from "../../core/address";
import { type Change, cloudName, comes, copyOf, ownChange, stays } from "../../core/change";
import type { Changes, Link } from "../../core/changes";
import { digest } from "../../core/digest";
import {
  amendment,
  type Findings,
  type Normaliser,
  revision,
  runsBefore,
  step,
  stepOf,
} from "../../core/findings";
import type { Edit, StepId } from "../../core/step";
import { type JsonObject, textAt } from "../../core/value";
import { placeholdersOf } from "../catalog/placeholders";
import { REPLACEABLE_TYPES } from "../catalog/roles";
import { label } from "../label";
import { keepsName, replacingBetween } from "./identity";
import { lastingLinks, stillNames } from "./users";

export interface StandIn {
  /** A create if it is still to be made, and otherwise a delete. */
  readonly twin: Change;
  /** Those that move to the twin, and back. */
  readonly links: Link[];
}

export function standIns(changes: Changes): Map<Change, StandIn> {
  const found = new Map<Change, StandIn>();
  for (const change of changes.ofType(...REPLACEABLE_TYPES)) {
    // Terraform replaces a tainted object at once, so nothing can be moved out of its way.
    if (!keepsName(changes, change) || change.tainted) continue;
    const isAwaited = changes.usersOf(change, "after").some(({ from }) => comes(from));
    const links = lastingLinks(changes, change).filter((link) =>
      stays(link.from) ? stillNames(changes, link) : isAwaited,
    );
    if (links.length > 0) found.set(change, { twin: twinOf(changes, change), links });
  }
  return found;
}

export function hasStandIn(changes: Changes, { from, attribute, to }: Link): boolean {
  const { links = [] } = changes.fact(standIns).get(to) ?? {};
  return links.some((link) => link.from === from && link.attribute === attribute);
}

export function isTwin(address: Address): boolean {
  return address.includes(`_${OWN}_twin`);
}

export function removalOf({ address: at }: Change): StepId {
  return { at, action: "delete", path: "" };
}

/** The steps that make a new twin of `original`, and that delete it again. */
export function* lifeOf(twin: Change, original: Change): Findings {
  const { address: at, after } = twin;
  const copy: Edit = { at, op: "copy", of: original.address, name: textAt(after, "name") ?? "" };
  yield step(stepOf(twin), { says: `create the temporary ${label(twin)}`, until: [{ at, op: "omit" }] });
  yield step(removalOf(twin), { says: `delete ${label(twin)}`, until: [copy] });
}

/** A twin that an earlier edit has left is of no use unless it is a copy of what the config says now. */
export function twinOf(changes: Changes, change: Change, longestName = 63): Change {
  const [old, key] = [cloudName(change) ?? "", keyOf(change.address)];
  const nameAt = (turn: number): string =>
    `${old.slice(0, longestName - "-twin-0000".length)}-twin-${digest(turn === 0 ? old : [old, turn], 4)}`;
  const twins = changes
    .ofType(change.type)
    .filter(({ address, action }) => isTwin(address) && action === "delete");
  const fresh = twins.find(
    (twin) =>
      !twin.tainted &&
      twin.address.startsWith(`${blockOf(change.declaredAt ?? change.address)}_`) &&
      Array.from({ length: twins.length + 2 }, (_, turn) => nameAt(turn)).includes(cloudName(twin) ?? "") &&
      replacingBetween(changes, twin, change).every((path) => path === "name"),
  );
  for (let turn = 0; !fresh; turn++) {
    const suffix = turn > 0 ? `_${digest([key, turn], 6)}` : key === undefined ? "" : `_${digest(key, 6)}`;
    const [at, name] = [besideOf(change.address, `twin${suffix}`), nameAt(turn)];
    if (!changes.at(at) && !twins.some((twin) => cloudName(twin) === name))
      return ownChange(at, change.type, { ...change.after, name });
  }
  return fresh;
}

/** Terraform cannot keep a tainted object. One that is in use is forgotten, and imported again with no taint. */
export const taintedTwins: Normaliser = {
  id: "replace-in-use",
  consentable: false,
  *normalise(changes) {
    for (const old of changes.ofType(...REPLACEABLE_TYPES)) {
      if (!isTwin(old.address) || !old.tainted || lastingLinks(changes, old).length === 0) continue;
      const at = old.address.replace(/(\[0\])?$/, "_untainted$1");
      const twin = copyOf(old, { address: at, tainted: false });
      const body: JsonObject = { ...placeholdersOf(old.type) };
      for (const name of ["name", "project", "region", "location"]) body[name] = textAt(old.before, name);
      const reimport = { at, action: "move", path: "" } as const;
      yield revision(old.address, undefined);
      yield revision(at, twin);
      yield amendment(old, [{ at: old.address, op: "forget" }]);
      yield step(reimport, { says: `import the tainted ${label(old)} again` });
      yield step(stepOf(twin), {
        until: [{ at, op: "declare", body, beside: old.address, importId: textAt(old.before, "id") }],
      });
      yield runsBefore(reimport, stepOf(twin));
    }
  },
};
