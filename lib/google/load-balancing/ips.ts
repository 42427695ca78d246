/** Who holds which IP. */

import { type Change, stays } from "../../core/change";
import type { Changes } from "../../core/changes";
import { parseCidr } from "../../core/cidr";
import { groupBy } from "../../core/collections";
import { type Attributes, lastName, textAt, Unknown } from "../../core/value";
import { ADDRESSES, FORWARDING_RULES, GLOBAL_FORWARDING_RULE } from "../types";

export function isInternal(rule: Attributes | undefined): boolean {
  return textAt(rule, "load_balancing_scheme")?.startsWith("INTERNAL") ?? false;
}

/** The IP that a rule or an address has now, or that a new address asks for. */
export function ipOf({ type, before, after }: Change): string | undefined {
  return ADDRESSES.includes(type) ? textAt(before ?? after, "address") : textAt(before, "ip_address");
}

/** Private IPs repeat from one network to the next. */
function holds(address: Change, rule: Change): boolean {
  const attributes = address.before ?? address.after;
  const agrees = (name: string): boolean => {
    const [a, b] = [textAt(attributes, name), textAt(rule.before, name)];
    return a === undefined || b === undefined || lastName(a) === lastName(b);
  };
  const isShared =
    textAt(attributes, "subnetwork") === textAt(rule.before, "subnetwork") &&
    textAt(attributes, "subnetwork") !== undefined;
  return isShared || ["project", "region", "subnetwork", "network"].every(agrees);
}

function byIp(changes: Changes): Map<string | undefined, Change[]> {
  return groupBy(changes.ofType(...ADDRESSES, ...FORWARDING_RULES), ipOf);
}

/** The rules or addresses that have an IP, in whichever network. */
export function withIp(changes: Changes, ip: string | undefined, types: string[]): Change[] {
  const all = ip === undefined ? undefined : changes.fact(byIp).get(ip);
  return all?.filter(({ type }) => types.includes(type)) ?? [];
}

/** The address that has a rule's IP, or is about to take it. */
export function holderOf(changes: Changes, rule: Change): Change | undefined {
  const holders = withIp(changes, ipOf(rule), ADDRESSES).filter((address) => holds(address, rule));
  return holders.find(({ before }) => before) ?? holders[0];
}

export function rulesOn(changes: Changes, address: Change): Change[] {
  return address.before
    ? withIp(changes, ipOf(address), FORWARDING_RULES).filter((rule) => holds(address, rule))
    : [];
}

/** What a rule's config says of the IP that it has. */
export type Wish = "nothing" | "the same IP" | "its address" | "another IP";

export function wishOf(changes: Changes, rule: Change, ip: string, wanted: Change = rule): Wish {
  const value = wanted.after?.ip_address ?? null;
  const named = changes.named(value, "ip_address", wanted, "after");
  // A plan shows an IP that Google will choose as unknown. That of an address which is there would be known.
  const isChosen =
    value instanceof Unknown && !value.unseen && named.length === value.sources.length && named.every(stays);
  if (isChosen && wanted === rule && rule.action === "replace" && !rule.replacedBy.includes("ip_address"))
    return "nothing";
  if (named[0]) return ipOf(named[0]) === ip ? "its address" : "another IP";
  if (value instanceof Unknown) return value.sources.length > 0 ? "another IP" : "nothing";
  const text = textAt(wanted.after, "ip_address");
  if (text === undefined) return "nothing";
  if (text === ip) return "the same IP";
  if (!parseCidr(text)) return "its address";
  // An IP under `ignore_changes` may be long out of date.
  return wanted === rule && rule.action === "replace" && !rule.replacedBy.includes("ip_address")
    ? "nothing"
    : "another IP";
}

/** An IP belongs to one of each of these. */
const TIED_TO = ["network", "subnetwork", "region", "project", "network_tier"];

/** Why a rule's replacement cannot have its IP, as a clause. */
export function obstacleTo(rule: Change, ip: string): string | undefined {
  const family = ip.includes(":") ? "IPV6" : "IPV4";
  if (family === "IPV6" && rule.type !== GLOBAL_FORWARDING_RULE)
    return "is an IPv6 range that we cannot reserve";
  const causes = [
    ...rule.replacedBy.filter((path) => TIED_TO.includes(path)),
    ...(isInternal(rule.before) === isInternal(rule.after) ? [] : ["load_balancing_scheme"]),
    ...((textAt(rule.after, "ip_version") ?? family) === family &&
    !(family === "IPV6" && rule.replacedBy.includes("ip_version") && textAt(rule.before, "ip_version"))
      ? []
      : ["ip_version"]),
  ];
  return causes.length > 0 ? `cannot follow a change of ${causes.join(" and ")}` : undefined;
}
