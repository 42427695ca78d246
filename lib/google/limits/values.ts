/** Reads the values that limits judge. A construct's props are not checked by a schema, so a value may be of any type. */

import { type Attributes, isObject, Unknown } from "../../core/value";

/** Spells a snake_case attribute name the way that the reader of a message wrote it. */
export type Spelling = (attribute: string) => string;

/** Google's limits on one resource type. Each problem is a sentence or two for the user. */
export type Limits = (attributes: Attributes, spell: Spelling) => string[];

export function isUnknown(value: unknown): boolean {
  return value instanceof Unknown;
}

export function isAbsent(value: unknown): boolean {
  return value === undefined || value === null || value === "";
}

/** A scalar as the text that Terraform would convert it to, unless it is absent or unknown. */
export function textOf(value: unknown): string | undefined {
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  return typeof value === "string" && !isAbsent(value) ? value : undefined;
}

/** The members of a list, unknown ones too. An unknown list has none that can be judged. */
export function membersOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value.filter((member) => !isAbsent(member)) : [];
}

/** The known blocks of one kind. */
export function blocksOf(value: unknown): Attributes[] {
  return membersOf(value).filter((member) => isObject(member));
}

/** Whether a list or block is certain to be empty. */
export function isEmpty(value: unknown): boolean {
  return !isUnknown(value) && membersOf(value).length === 0;
}

/** A value as a message shows it. Stray spaces and line breaks become visible. */
export function quote(value: unknown): string {
  return isUnknown(value) ? "(not known yet)" : JSON.stringify(value ?? "");
}

/** The groups of two or more items that have the same key. Items without a key are left out. */
export function repeats<T>(items: T[], keyOf: (item: T) => string | undefined): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== undefined && !groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()].filter((group) => group.length > 1);
}
