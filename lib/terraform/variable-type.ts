/** What a variable's type adds to the value that it is given. */

import { mapValues } from "../core/collections";
import { type Attributes, isObject, type Value } from "../core/value";
import { endOfCode, endOfComment } from "./expression";

/**
 * `value` with the defaults of the `optional` attributes in `type`, which is code such as `list(object({ ... }))`.
 * `evaluate` works out a default's code.
 */
export function withDefaults(value: Value, type: string, evaluate: (code: string) => Value): Value {
  const [kind, [inner = ""]] = callIn(type);
  const convert = (item: Value | undefined): Value => withDefaults(item ?? null, inner, evaluate);
  if ((kind === "list" || kind === "set") && Array.isArray(value)) return value.map(convert);
  if (kind === "map" && isObject(value)) return mapValues(value, convert);
  if (kind !== "object" || !isObject(value)) return value;
  const attributes: Attributes = {};
  for (const entry of itemsIn(inner.slice(1), ",\n}")) {
    const [, name = "", declared = ""] = /^"?([\w-]+)"?\s*[=:]\s*([^]*)/.exec(entry) ?? [];
    const [wrapper, [own = "", fallback]] = callIn(declared);
    const given =
      value[name] ?? (wrapper === "optional" && fallback !== undefined ? evaluate(fallback) : null);
    attributes[name] = withDefaults(given, wrapper === "optional" ? own : declared, evaluate);
  }
  return attributes;
}

function callIn(code: string): [name: string, args: string[]] {
  const [opening, name = ""] = /^\s*(\w+)\s*\(/.exec(code) ?? [];
  return [name, opening ? itemsIn(code.slice(opening.length), ",)") : []];
}

/** The pieces of `code` between `stops`, up to the last of `stops`, which closes the list. */
function itemsIn(code: string, stops: string): string[] {
  const items: string[] = [];
  for (let at = 0; at < code.length && code[at] !== stops.at(-1);) {
    const skipped = /[\s,]/.test(code.charAt(at)) ? at + 1 : endOfComment(code, at);
    const end = skipped ?? endOfCode(code, at, stops);
    if (skipped === undefined) items.push(code.slice(at, end));
    at = end;
  }
  return items;
}
