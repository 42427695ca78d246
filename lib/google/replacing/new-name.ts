/**
 * Gives every object an address to itself. Terraform takes an address for an object, so it deletes one whose name,
 * key or construct has changed before it makes the next. After this the rules see plain creates, deletes and updates.
 */

import { type Address, besideOf, blockOf, instanceOf, isOwn, keyOf, OWN } from "../../core/address";
import { asCreate, type Change, copyOf, stays } from "../../core/change";
import type { Changes } from "../../core/changes";
import { closure } from "../../core/collections";
import { digest } from "../../core/digest";
import {
  amendment,
  type Finding,
  isAllowed,
  type Normaliser,
  notAfter,
  type Revision,
  revision,
  runsBefore,
  step,
  stepOf,
} from "../../core/findings";
import type { Edit, StepId } from "../../core/step";
import { textAt, valuesAt } from "../../core/value";
import { attributesOf, CATALOG_TYPES } from "../catalog/catalog";
import { REPLACEABLE_TYPES } from "../catalog/roles";
import { label } from "../label";
import { hasEdits } from "../settings/values";
import { refuseRenames, RENAMED, renamedWords } from "../stacks/refactoring";
import { namesakes, replacingBetween } from "./identity";
import { needingBoth } from "./needs-both";
import { lastingLinks } from "./users";

export const newName: Normaliser = {
  id: "new-name",
  consentable: false,
  *normalise(changes) {
    const heirs = new Map<Change, Change>();
    const renames: [old: Change, wanted: Change][] = [];
    for (const [wanted, old] of namesakes(changes, CATALOG_TYPES)) {
      const isRenamed = !isOwn(old.address) && blockOf(old.address) !== blockOf(wanted.address);
      // Two blocks that pass a name on are two objects.
      if (isRenamed && (old.after ?? wanted.before)) continue;
      if (isRenamed && isAllowed(changes, { at: old.address, rule: RENAMED })) {
        // The consent lifts this, and so counts as needed.
        yield* refuseRenames([[old, wanted]]);
        continue;
      }
      if (isRenamed && !isSwap(old, wanted)) renames.push([old, wanted]);
      // The rest is judged as it will be once the user has added the move.
      heirs.set(wanted, old);
    }
    yield* refuseRenames(renames);
    const taken = new Set(heirs.values());
    const seated = new Set([
      ...heirs.keys(),
      ...[...taken].filter(({ after }) => after),
      ...needingBoth(changes),
    ]);
    const away = new Set([...seated].filter(({ before }) => before));
    for (const { first, next } of laterIndexes(changes, away)) {
      if (!seated.has(next) && next.before) {
        heirs.set(next, next);
        taken.add(next);
      }
      seated.add(next);
      away.add(next);
      yield notAfter(arrival(first.address), arrival(next.address));
    }
    for (const old of taken) yield revision(old.address, undefined);
    for (const wanted of seated) {
      const old = heirs.get(wanted);
      yield* reseat(
        changes,
        wanted,
        old,
        away.has(wanted) ? successorOf(changes, wanted, old) : wanted.address,
        taken.has(wanted) || !wanted.before,
      );
    }
  },
};

/** A `count` has no holes, so while one index is away from its block, so are all the later ones. */
function laterIndexes(changes: Changes, away: Set<Change>): { first: Change; next: Change }[] {
  const pairs: { first: Change; next: Change }[] = [];
  closure(away, (first) => {
    const key = keyOf(first.address);
    const next =
      typeof key === "number" ? changes.at(instanceOf(blockOf(first.address), key + 1)) : undefined;
    if (next?.after) pairs.push({ first, next });
    return next?.after ? [next] : [];
  });
  return pairs;
}

/** Another object under the old one's name, of a type that holds nothing. That is an edit, and no refactoring. */
function isSwap(old: Change, wanted: Change): boolean {
  return (
    REPLACEABLE_TYPES.includes(old.type) && hasEdits(copyOf(wanted, { action: "update", before: old.before }))
  );
}

const arrival = (at: Address): StepId => ({ at, action: "move", path: "" });

/**
 * Puts `wanted` at the address `at`, with the object that `old` has. An address holds one object at a time, and
 * Terraform moves nothing out of one that is declared, so `at` may be one of ours for a while. `isVacated` says that
 * no object has to be deleted at its own address first.
 */
function* reseat(
  changes: Changes,
  wanted: Change,
  old: Change | undefined,
  at: Address,
  isVacated: boolean,
): Iterable<Finding | Revision> {
  const { address: home } = wanted;
  const declaredAt = at === home ? undefined : home;
  yield revision(at, {
    ...(old ? continuing(changes, old, wanted) : asCreate(wanted)),
    address: at,
    declaredAt,
  });

  if (old && old.address !== at) {
    const isImported = needsImport(changes, old);
    const id = textAt(old.before, "id") ?? "";
    const move: Edit = isImported ? { at, op: "import", id } : { at, op: "move", from: old.address };
    if (isImported) yield amendment(old, [{ at: old.address, op: "forget" }]);
    const lastsUntil = old.after ? old.address : declaredAt;
    const [breaks, instead] = renamedWords(old, wanted);
    if (lastsUntil) yield step(arrival(lastsUntil), { until: [move] });
    else yield amendment(wanted, [move], isOwn(old.address) ? undefined : { rule: RENAMED, breaks, instead });
    if (old.after && declaredAt) yield notAfter(arrival(old.address), arrival(home));
  }
  if (!declaredAt) return;

  yield step(arrival(home), {
    says: `move ${label(wanted, textAt(wanted.after, "name") ?? textAt(old?.before, "name") ?? "(new)")} to ${home} in the state`,
    why: "An address holds one object at a time.",
    until: [{ at: home, op: "rename", to: at }],
    since: [{ at: home, op: "move", from: at }],
  });
  const leaving = copyOf(wanted, { action: "delete", after: undefined, replacedBy: [] });
  const aside = { ...arrival(home), stop: "aside" };
  yield isVacated
    ? step(aside, { says: `move ${label(wanted)} out of ${home} in the state` })
    : revision(home, leaving);
  yield runsBefore(isVacated ? aside : stepOf(leaving), arrival(home));
}

/**
 * Terraform would replace a tainted successor under its users, so it is forgotten and imported again. That cannot be
 * done with one that has a secret, which Google does not hand back.
 */
function needsImport(changes: Changes, old: Change): boolean {
  if (!old.tainted || !isOwn(old.address) || lastingLinks(changes, old).length === 0) return false;
  const secrets = [...attributesOf(old.type).values()].filter(({ sensitive }) => sensitive);
  return secrets.every(({ path }) => valuesAt(old.before, path).length === 0);
}

function continuing(changes: Changes, old: Change, wanted: Change): Change {
  if (old === wanted) return copyOf(wanted, {});
  const { before, dependedOn } = old;
  const tainted = old.tainted && !needsImport(changes, old);
  const replacedBy = replacingBetween(changes, old, wanted);
  const action = tainted || replacedBy.length > 0 ? "replace" : "update";
  // What the config leaves out, such as a name that the provider made up, stays as it is.
  const after = stays({ ...old, action }) ? { ...wanted.after, name: before?.name } : wanted.after;
  // A plan shows the flag only on a replacement, and it took this for a create.
  const createsFirst = wanted.createsFirst || action === "replace";
  return copyOf(wanted, { action, before, after, dependedOn, tainted, replacedBy, createsFirst });
}

function successorOf(changes: Changes, { address, after }: Change, old: Change | undefined): Address {
  if (old?.address.startsWith(`${blockOf(address)}_${OWN}_next_`) && !needsImport(changes, old))
    return old.address;
  const [name, key] = [textAt(after, "name") ?? null, keyOf(address)];
  for (let turn = 0; ; turn++) {
    const at = besideOf(
      address,
      `next_${digest(key === undefined && turn === 0 ? name : [key, name, turn], 6)}`,
    );
    if (!changes.at(at)) return at;
  }
}
