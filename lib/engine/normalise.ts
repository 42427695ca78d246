import type { Address } from "../core/address";
import { type Change, copyOf, notReplacedBy, stays } from "../core/change";
import type { Changes } from "../core/changes";
import { closure } from "../core/collections";
import type { Finding, Normaliser } from "../core/findings";
import { withKnownLinks } from "../core/known-links";
import {
  type Attributes,
  mapLeaves,
  satisfies,
  Unknown,
  unknownsIn,
  type Value,
  valuesAt,
} from "../core/value";
import { type Found, foundBy } from "./found";

/** Runs each normaliser on the changes as those before it have left them. */
export function normalise(
  given: Changes,
  normalisers: readonly Normaliser[],
): { changes: Changes; found: Found[] } {
  let changes = given;
  const found: Found[] = [];
  for (const normaliser of normalisers) {
    const revisions = new Map<Address, Change | undefined>();
    const findings: Finding[] = [];
    for (const one of normaliser.normalise(changes)) {
      if (one.kind === "revision") revisions.set(one.at, one.change);
      else findings.push(one);
    }
    found.push(...foundBy(normaliser, findings));
    if (revisions.size > 0) changes = settled(changes.with(revisions), [...revisions.values()]);
  }
  return { changes: withUnfinished(given, changes), found };
}

/** A failed update belongs to its object, which may have another address now. */
function withUnfinished(given: Changes, changes: Changes): Changes {
  const { unfinished = {} } = given.context;
  const moved = Object.entries(unfinished).flatMap(([address, paths]) => {
    const { before } = given.at(address) ?? {};
    const now = before && changes.all.find((change) => change.before === before);
    return now && now.address !== address ? [[now.address, paths] as const] : [];
  });
  return moved.length > 0
    ? changes.withContext({ unfinished: { ...unfinished, ...Object.fromEntries(moved) } })
    : changes;
}

/** Brings the resources that refer to revised ones up to date. */
function settled(changes: Changes, revised: (Change | undefined)[]): Changes {
  const moves = new Map(revised.flatMap((one) => (one?.declaredAt ? [[one.declaredAt, one.address]] : [])));
  let current = moves.size > 0 ? changes.with(followed(changes, moves)) : changes;
  const kept = revised.flatMap((one) => (one && stays(one) ? [one.address] : []));
  // A value was unknown only because its resource was to be made anew, which may have replaced its user in turn.
  closure(kept, (address) => {
    const source = current.at(address) as Change;
    const users = new Set(current.usersOf(source, "after").map(({ from }) => from));
    const updates = [...users].flatMap((user) => withKnown(current, user) ?? []);
    current = current.with(new Map(updates.map((user) => [user.address, user])));
    return updates.filter(stays).map((user) => user.address);
  });
  return current;
}

/** An unknown value names its source by the user's address. */
function followed(changes: Changes, moves: Map<Address, Address>): Map<Address, Change> {
  const follow = (value: Value): Value =>
    mapLeaves(value, (leaf) => {
      if (!(leaf instanceof Unknown) || !leaf.sources.some((source) => moves.has(source))) return leaf;
      const sources = leaf.sources.map((source) => moves.get(source) ?? source);
      return new Unknown(sources, leaf.unseen);
    });
  return new Map(
    changes.all.map((change) => {
      const after = change.after && (follow(change.after) as Attributes);
      const written = (attribute: string): Value | undefined => {
        const value = change.written(attribute);
        return value && follow(value);
      };
      return [change.address, copyOf(change, { after, written })];
    }),
  );
}

/** `user` as it is once the links that it has already are known. `undefined` if there are none. */
function withKnown(changes: Changes, user: Change): Change | undefined {
  if (!user.before || !user.after) return undefined;
  const after = withKnownLinks(changes, user, user.after);
  if (after === user.after) return undefined;
  const explained = user.replacedBy.filter(
    (path) =>
      unknownsIn(valuesAt(user.after, path)).length > 0 &&
      satisfies(valuesAt(user.before, path), valuesAt(after, path)),
  );
  return explained.reduce(notReplacedBy, copyOf(user, { after }));
}
