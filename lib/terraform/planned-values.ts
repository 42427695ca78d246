import type { Address } from "../core/address";
import { type Attributes, isObject, type Json, Unknown, type Value } from "../core/value";
import { dataSourcesBefore, type Plan } from "./plan-file";

/** What a plan says that each resource and data source will be. Each is worked out when it is asked for. */
export function plannedValues(plan: Plan): Map<Address, () => Attributes> {
  const values = new Map<Address, () => Attributes>();
  // A data source that the plan has read shows in no change.
  for (const { address, values: read = {} } of dataSourcesBefore(plan)) values.set(address, () => read);
  for (const { address, deposed, change } of plan.resource_changes ?? []) {
    if (deposed !== undefined || change.after === null) continue;
    let value: Attributes | undefined;
    values.set(address, () => (value ??= merged(change.after, change.after_unknown, address) as Attributes));
  }
  return values;
}

function merged(value: Json | undefined, unknown: Json | undefined, source: Address): Value {
  if (unknown === true) return new Unknown([source]);
  if (Array.isArray(unknown)) return unknown.map((item, at) => merged([value].flat()[at], item, source));
  if (!isObject(unknown)) return value ?? null;
  const attributes: Attributes = isObject(value) ? { ...value } : {};
  for (const name in unknown) attributes[name] = merged(attributes[name] as Json, unknown[name], source);
  return attributes;
}
