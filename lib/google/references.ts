import type { Address } from "../core/address";
import type { Change } from "../core/change";
import type { Changes, Side } from "../core/changes";
import { Reference, type Written } from "../core/step";
import { lastName, valuesAt } from "../core/value";

/** One of the resources that an attribute names. */
export interface Named {
  /** Absent if it is not in the stack. */
  readonly target?: Change;
  readonly value: Written;
}

/** The resources that an attribute names, each as a phase can write it. */
export function namedIn(changes: Changes, user: Change, side: Side, attribute: string): Named[] {
  const items = valuesAt(user[side], attribute).flatMap((value): Named[] => {
    const targets = changes.named(value, attribute, user, side);
    if (targets.length === 0) return [{ value }];
    return targets.map((target) => ({
      target,
      value: side === "after" ? referenceTo(target.address) : value,
    }));
  });
  return items.filter(
    ({ target }, at) => !target || items.findIndex((other) => other.target === target) === at,
  );
}

export function referenceTo(address: Address): Reference {
  return new Reference(address, "id");
}

/** Whether two items name one object. */
function sameItem(a: Named, b: Named): boolean {
  if (a.target ?? b.target) return a.target === b.target;
  return (
    typeof a.value === "string" && typeof b.value === "string" && lastName(a.value) === lastName(b.value)
  );
}

export function without(items: Named[], others: Named[]): Named[] {
  return items.filter((item) => !others.some((other) => sameItem(item, other)));
}

/** Items as the value of an attribute, which is a list or a single link. */
export function asAttribute(user: Change, attribute: string, items: Named[]): Written {
  const values = items.map(({ value }) => value);
  return Array.isArray(user.before?.[attribute]) ? values : (values[0] ?? null);
}
