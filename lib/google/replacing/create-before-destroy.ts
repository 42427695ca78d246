import { type Address, declarationOf } from "../../core/address";
import { type Change, copyOf, dependsOn } from "../../core/change";
import type { Changes } from "../../core/changes";
import { closure, groupBy } from "../../core/collections";
import {
  amendment,
  type Findings,
  type Normaliser,
  revision,
  runsBefore,
  step,
  stepOf,
} from "../../core/findings";
import type { Edit } from "../../core/step";
import { textAt } from "../../core/value";
import { stopOf } from "../../core/walk";
import { label } from "../label";
import { ipOf, wishOf } from "../load-balancing/ips";
import { ADDRESSES, CLUSTER, FORWARDING_RULES, MAP_ENTRY, NODE_POOL, SUBNETWORK } from "../types";
import { keepsName } from "./identity";

function byBlock(changes: Changes): Map<Address, Change[]> {
  return groupBy(changes.all, ({ address }) => declarationOf(address));
}

function hasFlags(changes: Changes): boolean {
  return changes.all.some((change) => change.createsFirst);
}

/**
 * A resource and all that depends on it. Terraform gives it `create_before_destroy` if any of them has that, and knows
 * dependencies by block, not by instance.
 */
function withDependants(changes: Changes, change: Change): Change[] {
  const users = (one: Change): Change[] =>
    [
      ...[...changes.usersOf(one, "after"), ...changes.usersOf(one, "before")].map(({ from }) => from),
      ...(changes.fact(byBlock).get(declarationOf(one.address)) ?? []),
    ].filter(({ after }) => after);
  return [...closure([change], users)];
}

export function createsFirst(changes: Changes, change: Change): boolean {
  if (change.createsFirst || !changes.fact(hasFlags)) return change.createsFirst;
  return withDependants(changes, change).some((one) => one.createsFirst);
}

/** Whether a replacement needs something that the old object holds: its name, its IPs or its place in a map. */
function needsOldGone(changes: Changes, change: Change): boolean {
  const { type, action, replacedBy } = change;
  if (action !== "replace") return false;
  if (keepsName(changes, change) || type === SUBNETWORK || type === CLUSTER) return true;
  // The delete of a cluster that has no flag in the state would make a circle with a pool that is created first.
  if (type === NODE_POOL)
    return changes
      .targets(change, "before", "cluster")
      .some(
        ({ action, address }) => action === "delete" && changes.context.storedFlags?.has(address) === false,
      );
  if (type === MAP_ENTRY) return !replacedBy.some((path) => ["map", "hostname", "matcher"].includes(path));
  if (ADDRESSES.includes(type)) return textAt(change.after, "address") === ipOf(change);
  return FORWARDING_RULES.includes(type) && wishOf(changes, change, ipOf(change) ?? "") !== "another IP";
}

/**
 * For each replacement that cannot create first, the resources that must lose the flag. Besides those that need the old
 * object gone, that is any that may only have had the flag from one of them.
 */
export function unflagged(changes: Changes): Map<Change, Change[]> {
  const flagged = changes.all.filter(
    (change) => change.action === "replace" && createsFirst(changes, change),
  );
  // Only the state shows a `depends_on`.
  const flagging = (change: Change): Change[] => [
    ...new Set([
      ...withDependants(changes, change),
      ...changes.all.filter((one) => one.createsFirst && one.after && dependsOn(one, change)),
    ]),
  ];
  const dependants = new Map(flagged.map((change) => [change, flagging(change)]));
  const related = (change: Change): Change[] =>
    flagged.filter((other) => dependants.get(other)?.some((one) => dependants.get(change)?.includes(one)));
  const all = closure(
    flagged.filter((change) => needsOldGone(changes, change)),
    related,
  );
  return new Map([...dependants].filter(([change]) => all.has(change)));
}

/** Two objects cannot share a name or an IP, so one whose successor needs either has to be deleted first. */
export const createBeforeDestroy: Normaliser = {
  id: "replace-in-use",
  consentable: false,
  *normalise(changes) {
    const clashes = unflagged(changes);
    const cleared = new Set([...clashes.values()].flat());
    for (const [change, dependants] of clashes) {
      const path = "lifecycle.create_before_destroy";
      yield amendment(
        change,
        dependants.map(({ address: at }): Edit => ({ at, op: "set", path, value: false })),
        !needsOldGone(changes, change)
          ? undefined
          : {
              breaks: `Terraform would create the new ${label(change)} while the old one still has its name or its addresses.`,
              instead: `Turn off create_before_destroy on ${change.address} and on all that depends on it.`,
            },
      );
    }
    for (const change of changes.all.filter(({ action }) => action === "replace")) {
      const flag = !cleared.has(change) && createsFirst(changes, change);
      if (flag !== change.createsFirst)
        yield revision(change.address, copyOf(change, { createsFirst: flag }));
      if (!flag) yield* unflagUsers(changes, change);
    }
  },
};

/**
 * A deleted resource has the flag that the state has, and that makes a circle with the replacement of what it depended
 * on. An apply that keeps it declared without the flag clears that.
 */
function* unflagUsers(changes: Changes, replaced: Change): Findings {
  for (const address of changes.context.storedFlags ?? []) {
    const user = changes.at(address);
    if (user?.action !== "delete" || user.tainted || !dependsOn(user, replaced)) continue;
    const unflag = stopOf(user, "", "unflag");
    yield step(unflag, { says: `take create_before_destroy off ${label(user)} in the state` });
    for (const next of [user, replaced])
      yield runsBefore(unflag, stepOf(next), "Terraform would report a cycle.");
  }
}
