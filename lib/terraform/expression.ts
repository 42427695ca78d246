/** Finds references in Terraform expressions and writes expressions. It evaluates nothing. */

import { type InstanceKey, parseKey } from "../core/address";
import { mapValues } from "../core/collections";
import { isObject, type Json } from "../core/value";

/** A piece of a template: literal text, an interpolation's code, or a `%{ }` directive's code. */
export type Part = { text: string } | { code: string; directive: boolean };

/** Names and literal indexes, as far as they go: `a.b[0].c` is `["a", "b", 0, "c"]`. */
export type Traversal = InstanceKey[];

const STEP =
  /\.([A-Za-z_][\w-]*)|\.(\d+)|\[(\d+|"(?:[^"\\$%\p{Cc}]|\\["\\nrt]|\\u[\da-f]{4}|\$\$\{|%%\{|[$%](?!\{))*")\]/uy;
const NAME = /[A-Za-z_][\w-]*/y;
const COMMENT = /(?:#|\/\/).*|\/\*[^]*?\*\//y;
const HEREDOC = /(<<-?([A-Za-z_][\w-]*)\r?\n)([^]*?)(^[ \t]*\2[ \t]*$)/my;

export function isTemplate(text: string): boolean {
  return text.includes("${") || text.includes("%{");
}

export function parseTemplate(template: string): Part[] {
  return readTemplate(template, 0, false).parts;
}

/** Reads up to the end of the source or, if `quoted`, up to the closing quote. */
function readTemplate(source: string, start: number, quoted: boolean): { parts: Part[]; end: number } {
  const parts: Part[] = [];
  let text = "";
  let at = start;
  while (at < source.length && !(quoted && source[at] === '"')) {
    if (source.startsWith("$${", at) || source.startsWith("%%{", at)) {
      text += source.slice(at + 1, at + 3);
      at += 3;
    } else if (source.startsWith("${", at) || source.startsWith("%{", at)) {
      const end = endOfCode(source, at + 2);
      if (text) parts.push({ text });
      parts.push({ code: source.slice(at + 2, end), directive: source[at] === "%" });
      text = "";
      at = end + 1;
    } else {
      const length = quoted && source[at] === "\\" ? 2 : 1;
      text += source.slice(at, at + length);
      at += length;
    }
  }
  if (text) parts.push({ text });
  return { parts, end: at };
}

function matchAt(pattern: RegExp, source: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(source);
}

/** Where a comment ends, if one starts here. */
export function endOfComment(source: string, at: number): number | undefined {
  const found = source[at] === "#" || source[at] === "/" ? matchAt(COMMENT, source, at) : null;
  return found ? at + found[0].length : undefined;
}

/** The position of the first of `stops` that is in no bracket, string or comment. */
export function endOfCode(source: string, start: number, stops = "}"): number {
  let depth = 0;
  for (let at = start; at < source.length; at++) {
    const char = source.charAt(at);
    if (depth === 0 && stops.includes(char)) return at;
    if (char === '"') at = readTemplate(source, at + 1, true).end;
    else if (char === "<") at += (matchAt(HEREDOC, source, at)?.[0].length ?? 1) - 1;
    else if ("{[(".includes(char)) depth++;
    else if ("}])".includes(char)) depth--;
    else at = (endOfComment(source, at) ?? at + 1) - 1;
  }
  return source.length;
}

function readTraversal(code: string, start: number): { steps: Traversal; end: number } | undefined {
  NAME.lastIndex = start;
  const root = NAME.exec(code)?.[0];
  if (root === undefined) return undefined;
  const steps: Traversal = [root];
  let end = start + root.length;
  for (;;) {
    STEP.lastIndex = end;
    const [step, name, position, key] = STEP.exec(code) ?? [];
    if (step === undefined) return { steps, end };
    steps.push(name ?? parseKey(position ?? key ?? ""));
    end += step.length;
  }
}

/** The traversal that `code` consists of, if it is nothing more. */
export function asTraversal(code: string): Traversal | undefined {
  const trimmed = code.trim();
  const found = readTraversal(trimmed, 0);
  return found?.end === trimmed.length && found.steps.length > 1 ? found.steps : undefined;
}

/**
 * Returns the code to put in a traversal's place, or `undefined` to leave it. Only `written` tells the key in
 * `a.b["c"]` from the attribute in `a.b.c`, and Terraform does not take one for the other.
 */
export type Rewrite = (steps: Traversal, written: string) => string | undefined;

export function rewriteCode(code: string, rewrite: Rewrite): string {
  let result = "";
  for (let at = 0; at < code.length;) {
    if (code[at] === '"') {
      const { parts, end } = readTemplate(code, at + 1, true);
      result += `"${joinParts(parts, rewrite)}"`;
      at = end + 1;
      continue;
    }
    const [heredoc, opening = "", , text = "", closing = ""] =
      (code[at] === "<" && matchAt(HEREDOC, code, at)) || [];
    if (heredoc) {
      result += opening + joinParts(parseTemplate(text), rewrite) + closing;
      at += heredoc.length;
      continue;
    }
    const found = readTraversal(code, at);
    const end = found?.end ?? endOfComment(code, at) ?? at + 1;
    // After a dot, a name is an attribute of whatever came before it, such as a splat.
    const isReference = found !== undefined && found.steps.length > 1 && code[at - 1] !== ".";
    result += (isReference ? rewrite(found.steps, code.slice(at, end)) : undefined) ?? code.slice(at, end);
    at = end;
  }
  return result;
}

function joinParts(parts: Part[], rewrite: Rewrite): string {
  return parts
    .map((part) =>
      "text" in part
        ? escape(part.text)
        : `${part.directive ? "%" : "$"}{${rewriteCode(part.code, rewrite)}}`,
    )
    .join("");
}

/** Rewrites the references in every template inside a piece of Terraform JSON. */
export function rewriteJson(value: Json, rewrite: Rewrite): Json {
  if (typeof value === "string") return isTemplate(value) ? joinParts(parseTemplate(value), rewrite) : value;
  if (Array.isArray(value)) return value.map((item) => rewriteJson(item, rewrite));
  if (!isObject(value)) return value;
  return mapValues(value, (item, key) =>
    key === "//" || item === undefined ? item : rewriteJson(item, rewrite),
  );
}

export function traversalsIn(value: Json | undefined, found: Traversal[] = []): Traversal[] {
  if (typeof value === "string") {
    if (isTemplate(value)) joinParts(parseTemplate(value), (steps) => void found.push(steps));
  } else if (Array.isArray(value)) {
    for (const item of value) traversalsIn(item, found);
  } else if (isObject(value)) {
    for (const key in value) if (key !== "//") traversalsIn(value[key], found);
  }
  return found;
}

/** The code that follows `steps` from the code `root`. */
export function formatTraversal(root: string, steps: Traversal): string {
  const isName = (step: InstanceKey): boolean => typeof step === "string" && /^[A-Za-z_][\w-]*$/.test(step);
  return root + steps.map((step) => (isName(step) ? `.${step}` : `[${literalCode(step)}]`)).join("");
}

/** Text as a template that yields exactly that text. */
export function escape(text: string): string {
  return text.replace(/([$%])\{/g, "$1$1{");
}

/** A value as Terraform JSON in which no string is a template. */
export function literalJson(value: Json): Json {
  if (typeof value === "string") return escape(value);
  if (Array.isArray(value)) return value.map(literalJson);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [escape(key), literalJson(item ?? null)]),
  );
}

/** A value as the code of an expression. */
export function literalCode(value: Json): string {
  return codeOf(literalJson(value));
}

/** A piece of Terraform JSON, templates and all, as the code of one expression. */
export function codeOf(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(codeOf).join(", ")}]`;
  if (isObject(value)) {
    const entries = Object.entries(value).map(([key, item]) => `(${codeOf(key)}) = ${codeOf(item)}`);
    return `{${entries.join(", ")}}`;
  }
  if (typeof value !== "string") return JSON.stringify(value ?? null);
  const parts = parseTemplate(value).map((part) =>
    "text" in part ? escape(quoted(part.text)) : `${part.directive ? "%" : "$"}{${part.code}}`,
  );
  return `"${parts.join("")}"`;
}

/** HCL has no `\b` or `\f`, and would join a final `$` or `%` to an interpolation that follows. */
function quoted(text: string): string {
  return text.replace(
    /["\\\p{Cc}]|[$%]$/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
