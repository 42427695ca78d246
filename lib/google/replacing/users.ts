/** What keeps Google from deleting an object. */

import { type Change, goes, stays } from "../../core/change";
import type { Changes, Link } from "../../core/changes";
import { CHAIN_TYPES } from "../catalog/catalog";
import { isManaged } from "../certificates/certificates";
import { rulesOn } from "../load-balancing/ips";
import { ADDRESSES, FORWARDING_RULES, MAP_ENTRY, SQL_INSTANCE } from "../types";

/** Google deletes none of these while it is in use. An SQL instance is in use by its replicas. */
export const KEPT_IN_USE = [...CHAIN_TYPES, SQL_INSTANCE];

/** The provider keeps these when the config leaves them out. */
const STICKY = ["network", "subnetwork", "master_instance_name"];

/** The links that lead to an object now. */
export function linksTo(changes: Changes, to: Change): Link[] {
  const named = changes
    .usersOf(to, "before")
    .filter(({ from, attribute }) =>
      to.type === SQL_INSTANCE ? attribute === "master_instance_name" : !from.type.includes("_iam_"),
    );
  const byIp = ADDRESSES.includes(to.type) ? rulesOn(changes, to) : [];
  return [...named, ...byIp.map((from) => ({ from, attribute: "ip_address", path: "ip_address", to }))];
}

/** Whether a user that stays names the same resource afterwards. */
export function stillNames(changes: Changes, { from, attribute, to }: Link): boolean {
  // A forwarding rule gets another IP only by being replaced.
  if (attribute === "ip_address" && FORWARDING_RULES.includes(from.type)) return true;
  if (STICKY.includes(attribute) && !from.declares(attribute)) return true;
  return changes.targets(from, "after", attribute).includes(to);
}

/**
 * The links to an object from users that have to keep working: those that stay, and those that go while something
 * that stays still needs them. For a managed certificate so does a forwarding rule that is replaced, since its
 * successor would have nothing to serve with.
 */
export function lastingLinks(changes: Changes, object: Change): Link[] {
  const seen = new Map<Change, boolean>();
  const lasts = (user: Change): boolean => {
    if (!goes(user)) return stays(user);
    if (FORWARDING_RULES.includes(user.type)) return user.action === "replace" && isManaged(object);
    if (!seen.has(user)) seen.set(user, false).set(user, isNeeded(changes, user, lasts));
    return seen.get(user) === true;
  };
  return linksTo(changes, object).filter(({ from }) => lasts(from));
}

/** An entry serves by way of its map, though the link leads the other way. */
export function isNeeded(
  changes: Changes,
  change: Change,
  lasts: (user: Change) => boolean = stays,
): boolean {
  const serving = change.type === MAP_ENTRY ? changes.targets(change, "before", "map") : [change];
  return serving.some((one) =>
    linksTo(changes, one).some(
      ({ from }) => from !== change && lasts(from) && (one === change || from.type !== MAP_ENTRY),
    ),
  );
}
