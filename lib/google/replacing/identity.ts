/** Follows objects by what they are in Google Cloud, and not by their Terraform address. */

import type { Address } from "../../core/address";
import { type Change, comes, goes } from "../../core/change";
import type { Changes } from "../../core/changes";
import { withKnownLinks } from "../../core/known-links";
import { groupBy } from "../../core/collections";
import { type Attributes, lastName, type Path, satisfies, textAt, Unknown, valuesAt } from "../../core/value";
import { OLDEST } from "../catalog/catalog";
import { nameAttributeOf } from "../catalog/placeholders";
import { replacingPaths } from "../catalog/replacement";
import { ipOf, wishOf } from "../load-balancing/ips";
import { sameName } from "../links";
import { FORWARDING_RULES, SQL_INSTANCE } from "../types";

const PARENTS = ["cluster", "map", "instance"];
/** One name may be used once for each value of these. */
const SCOPES = ["zone", "location", "host"];

/** A parent that is still to be made is known by the name that it will have. */
function withParent(changes: Changes, attributes: Attributes = {}): Attributes {
  const parent = PARENTS.find((name) => attributes[name] instanceof Unknown);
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
    const byName = groupBy(edited.filter(goes), ({ before }) => textAt(before, "name"));
    const byHandle = groupBy(edited.filter(goes), ({ before }) => handleOf(type, before));
    const taken = new Set<Change>();
    for (const wanted of edited.filter(comes)) {
      const [name, handle] = [wanted.after?.name ?? undefined, handleOf(type, wanted.after)];
      const candidates =
        name === undefined ? handle && byHandle.get(handle) : byName.get(textAt(wanted.after, "name"));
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
