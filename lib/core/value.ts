import type { Address } from "./address";
import { mapValues } from "./collections";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

/** A value that is not known before the apply. */
export class Unknown {
  constructor(
    /** The resources that it comes from. */
    readonly sources: readonly Address[] = [],
    /** True if a plan may know it although we do not: a variable, a data source or a module's output. */
    readonly unseen = false,
  ) {}
}

/** Attributes have the shape that Terraform's state gives them: every nested block is a list of objects. */
export type Value = null | boolean | number | string | Unknown | Value[] | Attributes;
export interface Attributes {
  [key: string]: Value | undefined;
}

/** Attribute names joined by dots, with no positions: `settings.disk_size`. */
export type Path = string;

export function isObject(value: Json | undefined): value is JsonObject;
export function isObject(value: unknown): value is Attributes;
export function isObject(value: unknown): boolean {
  return (
    typeof value === "object" &&
    value !== null &&
    Object.getPrototypeOf(value) !== Unknown.prototype &&
    !Array.isArray(value)
  );
}

/** Every value at a path, with lists flattened and unset values left out. */
export function valuesAt(value: Value | undefined, path: Path): Value[] {
  let found: Value[] = value === undefined ? [] : [value];
  for (const name of path.split(".")) {
    found = found.flatMap((item): Value[] => {
      const inner = item instanceof Unknown ? item : isObject(item) ? (item[name] ?? []) : [];
      return Array.isArray(inner) ? inner : [inner];
    });
  }
  return found.filter((item) => item !== null && item !== "");
}

/** The value that a list of names and positions leads to. */
export function select(value: Value | undefined, steps: readonly (string | number)[]): Value | undefined {
  return steps.reduce<Value | undefined>((found, step) => {
    if (found instanceof Unknown) return found;
    if (Array.isArray(found)) return found[Number(step)];
    return isObject(found) ? found[step] : undefined;
  }, value);
}

/** The known strings, numbers and booleans at a path, as text. */
export function textsAt(value: Value | undefined, path: Path): string[] {
  return valuesAt(value, path).flatMap((item) => (typeof item === "object" ? [] : [String(item)]));
}

export function textAt(value: Value | undefined, path: Path): string | undefined {
  return textsAt(value, path)[0];
}

export function isOn(value: Value | undefined, path: Path): boolean {
  return textAt(value, path) === "true";
}

export function blocksAt(value: Value | undefined, path: Path): Attributes[] {
  return valuesAt(value, path).filter((item) => isObject(item));
}

/** Calls `visit` on every scalar and unknown inside a value. */
export function forEachLeaf(
  value: Value | undefined,
  visit: (leaf: boolean | number | string | Unknown, path: Path) => void,
  path: Path = "",
): void {
  if (Array.isArray(value)) {
    for (const item of value) forEachLeaf(item, visit, path);
  } else if (isObject(value)) {
    for (const key in value) forEachLeaf(value[key], visit, path ? `${path}.${key}` : key);
  } else if (value !== null && value !== undefined) {
    visit(value, path);
  }
}

export function unknownsIn(value: Value | undefined): Unknown[] {
  const found: Unknown[] = [];
  forEachLeaf(value, (leaf) => {
    if (leaf instanceof Unknown) found.push(leaf);
  });
  return found;
}

/** The provider stores a zero value for what was never set, so it cannot tell the two apart. */
export function isBlank(value: Value | undefined): boolean {
  if (Array.isArray(value)) return value.length === 0;
  if (isObject(value)) return Object.keys(value).length === 0;
  return !value;
}

/** The name at the end of a link to a Google resource. Other text, such as a CIDR, is returned as it is. */
export function lastName(link: string): string {
  return /\/([a-z][^/]*)$/.exec(link)?.[1] ?? link;
}

/** A path as names and positions. Every block on the way stands once. */
export function stepsOf(path: Path): (string | number)[] {
  return path.split(".").flatMap((name, at) => (at === 0 ? [name] : [0, name]));
}

/** The first name in a path. */
export function topOf(path: Path): string {
  return path.split(".", 1)[0] ?? path;
}

export function isWithin(path: Path, outer: Path): boolean {
  return outer === "" || path === outer || path.startsWith(`${outer}.`);
}

/** Whether the state already holds everything that a config declares. The order of a list does not count. */
export function satisfies(stored: Value | undefined, declared: Value | undefined): boolean {
  if (declared instanceof Unknown) return false;
  if (Array.isArray(declared)) {
    const items = Array.isArray(stored) ? stored : [];
    return (
      items.length === declared.length &&
      declared.every(
        (item, at) => satisfies(items[at], item) || items.some((other) => satisfies(other, item)),
      )
    );
  }
  if (isObject(declared)) {
    const attributes = isObject(stored) ? stored : {};
    return Object.keys(declared).every((key) => satisfies(attributes[key], declared[key]));
  }
  if (isBlank(declared) || isBlank(stored)) return isBlank(declared) && isBlank(stored);
  return typeof stored !== "object" && sameText(String(stored), String(declared));
}

/** Google returns a full link for a name or a partial link, and may put a project's number for its id. */
function sameText(stored: string, declared: string): boolean {
  // It also returns the port 80 as "80-80".
  if (stored === declared || stored === `${declared}-${declared}`) return true;
  const tail = (link: string): string => `/${link.replace(/^(.*\/)?projects\/[^/]+\//, "")}`;
  return (
    (stored.includes("projects/") || declared.includes("projects/")) &&
    (tail(stored).endsWith(tail(declared)) || tail(declared).endsWith(tail(stored)))
  );
}

/** A value with each scalar and unknown inside it exchanged. What stays the same is not copied. */
export function mapLeaves(value: Value, change: (leaf: Value, path: Path) => Value, path: Path = ""): Value {
  if (Array.isArray(value)) {
    const items = value.map((item) => mapLeaves(item, change, path));
    return items.every((item, at) => item === value[at]) ? value : items;
  }
  if (!isObject(value)) return change(value, path);
  const mapped = mapValues(value, (item, key) =>
    item === undefined ? item : mapLeaves(item, change, path ? `${path}.${key}` : key),
  );
  return Object.keys(value).every((key) => mapped[key] === value[key]) ? value : mapped;
}

/** `attributes` with another value at `path`. Every block on the way stands once. */
export function withValue(attributes: Attributes, path: Path, value: Value | undefined): Attributes {
  const [name = "", ...rest] = path.split(".");
  if (rest.length === 0) return { ...attributes, [name]: value };
  return { ...attributes, [name]: [withValue(blocksAt(attributes, name)[0] ?? {}, rest.join("."), value)] };
}

/** Whether one of two paths holds the other. */
export function overlap(a: Path, b: Path): boolean {
  return isWithin(a, b) || isWithin(b, a);
}
