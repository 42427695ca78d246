/** What Terraform marks as sensitive, in a state and in a plan. Nothing else reads those marks. */

import type { State, Stored } from "../core/state";
import { mapValues } from "../core/collections";
import { forEachLeaf, isObject, isWithin, type Json, type Path, type Value, valuesAt } from "../core/value";
import type { Plan } from "./plan-file";

export const HIDDEN = "(sensitive)";

/** Shorter texts would match all over a report, and so give themselves away. */
const SHORTEST_SECRET = 4;

const SECRET_NAME =
  /(passw(or)?d|passphrase|pwd|secret(_data)?|token|credentials|(private|access|client|encryption|encrypted|raw|api|secret)_?key(_pem)?)$/i;

/** For where there are no marks: a config alone, a module's arguments, a backend's settings. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** Providers name an attribute so if Terraform keeps it out of plans and states. */
export function isWriteOnly(name: string): boolean {
  return name.endsWith("_wo");
}

/** A step of a path in a state's `sensitive_attributes`. */
export interface StateStep {
  readonly type: string;
  readonly value?: string | { readonly value?: Json };
}

/** The paths in a state's `sensitive_attributes`. */
export function pathsInState(marks: StateStep[][] = []): Path[] {
  return marks.map((steps) =>
    steps
      .map(({ value }) => (typeof value === "object" ? value.value : value))
      .filter((name) => typeof name === "string")
      .join("."),
  );
}

/** Whole attributes, as a state's `sensitive_attributes` lists them. */
export function stateMarks(names: string[]): StateStep[][] {
  return names.map((value) => [{ type: "get_attr", value }]);
}

/** The paths at which a plan's `sensitive_values`, `before_sensitive` or `after_sensitive` has `true`. */
export function pathsInPlan(marks: Json | undefined): Path[] {
  const paths: Path[] = [];
  forEachLeaf(marks, (leaf, path) => {
    if (leaf === true) paths.push(path);
  });
  return paths;
}

/** Whether the stored value at `path` is sensitive, or has a part that is. */
export function isSensitive(stored: Pick<Stored, "sensitive"> | undefined, path: Path): boolean {
  return stored?.sensitive?.some((marked) => isWithin(marked, path) || isWithin(path, marked)) ?? false;
}

/** Replaces each part of `value` at which `marks` has `true`. */
export function mark(value: Json, marks: Json | undefined, replace: (part: Json) => Json): Json {
  if (marks === true) return replace(value);
  if (Array.isArray(marks) && Array.isArray(value))
    return value.map((item, at) => mark(item, marks[at], replace));
  if (!isObject(marks) || !isObject(value)) return value;
  return { ...value, ...mapValues(marks, (inner, name) => mark(value[name] ?? null, inner, replace)) };
}

/** Sensitive texts. A rule, or an error from Google, may quote a name or a range that came from one. */
export class Secrets {
  private readonly texts = new Set<string>();
  private longestFirst?: string[];

  /** Takes every text in a value, as it is and as a quoted string has it. */
  add(value: Value | undefined): this {
    forEachLeaf(value, (leaf) => {
      if (typeof leaf === "string" && leaf.length >= SHORTEST_SECRET)
        this.texts.add(leaf).add(JSON.stringify(leaf).slice(1, -1));
    });
    this.longestFirst = undefined;
    return this;
  }

  addState(state: State): this {
    for (const { attributes, sensitive = [] } of state)
      for (const path of sensitive) this.add(valuesAt(attributes, path));
    return this;
  }

  addPlan(plan: Plan): this {
    const note = (part: Json): Json => {
      this.add(part);
      return part;
    };
    // A rule may also speak of a resource that does not change.
    for (const { change } of plan.resource_changes ?? []) {
      mark(change.before, change.before_sensitive, note);
      mark(change.after, change.after_sensitive, note);
    }
    for (const [name, { value }] of Object.entries(plan.variables ?? {})) {
      if (plan.configuration?.root_module?.variables?.[name]?.sensitive) this.add(value);
    }
    return this;
  }

  redact(text: string): string {
    this.longestFirst ??= [...this.texts].sort((a, b) => b.length - a.length);
    return this.longestFirst.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text);
  }
}
