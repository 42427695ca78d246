/** Follows objects by what they are in Google Cloud, and not by their Terraform address. */

import type { Address } from "../../core/address";
import { type Change, comes, goes } from "../../core/change";
import type { Changes } from "../../core/changes";
import { groupBy } from "../../core/collections";
import { withKnownLinks } from "../../core/known-links";
import { type Attributes, lastName, type Path, satisfies, textAt, Unknown, valuesAt } from "../../core/value";
import { CHAIN_TYPES, OLDEST } from "../catalog/catalog";
import { nameAttributeOf } from "../catalog/placeholders";
import { replacingPaths } from "../catalog/replacement";
import { sameName } from "../links";
import { ipOf, wishOf } from "../load-balancing/ips";
import { CLASSIC_MANAGED, CLUSTER, FORWARDING_RULES, NODE_POOL, SQL_INSTANCE } from "../types";

const CONTAINERS = ["cluster", "map", "instance"];
/** One name may be used once for each value of these. */
const SCOPES = ["zone", "location", "host"];

/** Types whose objects Google keeps in one collection, so that they share their names. */
const NAMESPACES = [
  ["google_compute_ssl_certificate", CLASSIC_MANAGED],
  ...["network", "region_network"].map((scope) => [
    `google_compute_${scope}_firewall_policy`,
    `google_compute_${scope}_firewall_policy_with_rules`,
  ]),
];

/** The types that are not made while another object has their name, and whose creates and deletes we order. */
export const NAMED_TYPES = [...CHAIN_TYPES, CLUSTER, NODE_POOL, SQL_INSTANCE];

/** A parent that is still to be made is known by the name that it will have. */
function withParent(changes: Changes, attributes: Attributes = {}): Attributes {
  const parent = CONTAINERS.find((name) => attributes[name] instanceof Unknown);
  if (!parent) return attributes;
  const [source = ""] = (attributes[parent] as Unknown).sources;
  return { ...attributes, [parent]: textAt(changes.at(source)?.after, "name") ?? attributes[parent] };
}

/** Whether a config's attributes describe an object that cannot exist beside the one that a change has now. */
export function isSameObject(
  changes: Changes,
  { type, before: old }: Change,
  wanted: Attributes | undefined,
): boolean {
  const agrees = (name: string): boolean => {
    const [a, b] = [textAt(old, name), textAt(wanted, name)];
    return a === undefined || b === undefined || lastName(a) === lastName(b);
  };
  // The name of an SQL instance holds for its whole project.
  const anywhere = type === SQL_INSTANCE ? { region: undefined } : {};
  return (
    sameName({ ...withParent(changes, old), ...anywhere }, withParent(changes, wanted)) &&
    SCOPES.every(agrees)
  );
}

/** The objects that have now the name that a new one needs, be they of its type or of another in its collection. */
export function nameHolders(changes: Changes, wanted: Change): Change[] {
  const [name, types] = [textAt(wanted.after, "name"), NAMESPACES.find((all) => all.includes(wanted.type))];
  return (name === undefined ? [] : (changes.fact(byName).get(name) ?? [])).filter(
    (other) => (types ?? [wanted.type]).includes(other.type) && isSameObject(changes, other, wanted.after),
  );
}

function byName(changes: Changes): Map<string | undefined, Change[]> {
  return groupBy(changes.ofType(...NAMED_TYPES), ({ before }) => textAt(before, "name"));
}

/** Whether a replacement makes the new object under the name of the old. */
export function keepsName(changes: Changes, change: Change): boolean {
  return change.action === "replace" && isSameObject(changes, change, change.after);
}

/** What would force a replacement if `wanted` were the config of the object that `old` has. */
export function replacingBetween(changes: Changes, old: Change, wanted: Change): Path[] {
  return replacingPaths(
    old.type,
    old.before ?? {},
    withParent(changes, withKnownLinks(changes, old, wanted.after ?? {})),
    changes.context.providerVersion ?? OLDEST,
  );
}

/** Where Google or the provider makes up the name, the config has a prefix or an id of another kind. */
function handleOf(type: string, attributes: Attributes | undefined): string | undefined {
  const name = nameAttributeOf(type) ?? "name";
  return textAt(attributes, name === "name" ? "name_prefix" : name);
}

/** For each new resource, the object that goes from another address and has its name. */
export function namesakes(changes: Changes, types: readonly string[]): Map<Change, Change> {
  const found = new Map<Change, Change>();
  for (const type of new Set(types)) {
    if (!changes.ofType(type).some(goes)) continue;
    const edited = changes
      .ofType(type)
      .filter((one) => (comes(one) || goes(one)) && !keepsName(changes, one));
    const named = groupBy(edited.filter(goes), ({ before }) => textAt(before, "name"));
    const byHandle = groupBy(edited.filter(goes), ({ before }) => handleOf(type, before));
    const taken = new Set<Change>();
    for (const wanted of edited.filter(comes)) {
      const [name, handle] = [wanted.after?.name ?? undefined, handleOf(type, wanted.after)];
      const candidates =
        name === undefined ? handle && byHandle.get(handle) : named.get(textAt(wanted.after, "name"));
      const old = (candidates || []).find((one) => {
        if (one === wanted || taken.has(one)) return false;
        if (name !== undefined) return isSameObject(changes, one, wanted.after);
        return !one.tainted && replacingBetween(changes, one, wanted).length === 0;
      });
      if (old) found.set(wanted, old);
      if (old) taken.add(old);
    }
  }
  return found;
}

/** For each forwarding rule that is deleted, the new one that takes over its name, or its IP and ports. */
export function ruleHeirs(changes: Changes): Map<Address, Change> {
  const heirs = new Map(
    [...namesakes(changes, FORWARDING_RULES)].map(([wanted, old]) => [old.address, wanted]),
  );
  const rules = changes.ofType(...FORWARDING_RULES);
  const made = rules.filter(({ action }) => action === "create");
  for (const old of rules.filter(({ action, address }) => action === "delete" && !heirs.has(address))) {
    const sharesPorts = ({ after }: Change): boolean =>
      ["port_range", "ports"].every((path) => satisfies(valuesAt(old.before, path), valuesAt(after, path)));
    const hasIp = (rule: Change): boolean =>
      ["the same IP", "its address"].includes(wishOf(changes, old, ipOf(old) ?? "", rule));
    const heir = made.find((rule) => rule.type === old.type && sharesPorts(rule) && hasIp(rule));
    if (heir) heirs.set(old.address, heir);
  }
  return heirs;
}
