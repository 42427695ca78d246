import { blockOf, OWN } from "../../core/address";
import { type Change, stays } from "../../core/change";
import type { Changes } from "../../core/changes";
import { CHAIN_TYPES } from "../catalog/catalog";
import { isManaged } from "../certificates/certificates";
import { ADDRESSES, FORWARDING_RULES, MAP_ENTRY, NETWORK, NODE_POOL, PROXIES, SUBNETWORK } from "../types";
import { createsFirst, unflagged } from "./create-before-destroy";
import { keepsName } from "./identity";
import { isNeeded, lastingLinks, linksTo } from "./users";

/** A second one of these would need the IPs of the first. */
const HOLD_IPS = [NETWORK, SUBNETWORK, ...ADDRESSES, ...FORWARDING_RULES];

/** The resources that get a new name, and whose old and new objects have to exist side by side for a while. */
export function needingBoth(changes: Changes): Change[] {
  const renamed = changes
    .ofType(NODE_POOL, ...CHAIN_TYPES)
    .filter((one) => one.action === "replace" && !HOLD_IPS.includes(one.type) && !one.tainted)
    .filter((one) => !keepsName(changes, one));
  const cleared = new Set(renamed.length > 0 ? unflagged(changes).keys() : []);
  const isRoutine = (one: Change): boolean =>
    one.action === "replace" &&
    !cleared.has(one) &&
    createsFirst(changes, one) &&
    !isManaged(one) &&
    !PROXIES.includes(one.type);
  const named = (user: Change, side: "before" | "after"): Change[] =>
    changes.links(user, side).map(({ to }) => to);
  /** `create_before_destroy` gets this right in one apply, as long as nothing can hold the user back. */
  const onlyFollows = (user: Change): boolean => {
    const [old, wanted] = [named(user, "before"), named(user, "after")];
    const isPlain = (one: Change): boolean =>
      old.includes(one) && wanted.includes(one) && (stays(one) || isRoutine(one));
    return stays(user) && !changes.soakMinutes(user) && [...old, ...wanted].every(isPlain);
  };
  return renamed.filter((change) => {
    if (change.hasDeposed) return false;
    // An earlier migration is under way, and after a failed update the state may not show who uses what.
    const successors = `${blockOf(change.address)}_${OWN}_next_`;
    if (changes.ofType(change.type).some(({ address }) => address.startsWith(successors))) return true;
    // Even with create_before_destroy: if the new pool fails to start, Terraform has already given up the old one.
    if (change.type === NODE_POOL) return changes.targets(change, "before", "cluster").every(stays);
    if (isRoutine(change) && linksTo(changes, change).every(({ from }) => onlyFollows(from))) return false;
    if (change.type !== MAP_ENTRY) return lastingLinks(changes, change).length > 0;
    // One map cannot have two entries for a hostname.
    const isApart = change.replacedBy.some((path) => ["map", "hostname", "matcher"].includes(path));
    return isApart && isNeeded(changes, change, ({ after }) => after !== undefined);
  });
}
