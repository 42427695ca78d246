/** What a plan changes, and nothing else. Members of lists and sets are matched by their keys. */

import { isDeepStrictEqual } from "node:util";
import type { Action } from "../core/change";
import { isLedger } from "../core/ledger";
import { isBlank, isObject, type Json, overlap, topOf } from "../core/value";
import { type Plan, type ResourceChange, writesOf } from "../terraform/plan-file";
import { actionOf } from "../terraform/plan-source";
import { HIDDEN, mark } from "../terraform/sensitive";

export interface DiffLine {
  readonly path: string;
  /** Absent for what is added. */
  readonly from?: string;
  /** Absent for what is removed. */
  readonly to?: string;
}

export interface ResourceDiff {
  readonly address: string;
  readonly action: Exclude<Action, "none"> | "move" | "import" | "forget";
  readonly lines: DiffLine[];
}

/** What identifies a member, the most telling first. */
const KEYS = [
  "range_name",
  "exclusion_name",
  "value",
  "cidr_block",
  "name",
  "ip_cidr_range",
  "group",
  "display_name",
  "key",
];
const ECHOES = ["terraform_labels", "effective_labels"];
const API = /^https:\/\/www\.googleapis\.com\/compute\/\w+\//;
const UNKNOWN = "\0unknown";
const SECRET = "\0secret";

export function diffOf(plan: Plan): ResourceDiff[] {
  const resources = writesOf(plan).flatMap((resource): ResourceDiff[] => {
    const { address, change, previous_address } = resource;
    const action = actionOf(resource);
    if (isLedger(address)) return [];
    if (action === "create" || action === "delete") return [{ address, action, lines: [] }];
    if (change.actions[0] === "forget") return [{ address, action: "forget", lines: [] }];
    if (action === "none") return [{ address, action: previous_address ? "move" : "import", lines: [] }];
    return [{ address, action, lines: linesOf(resource) }];
  });
  const outputs = Object.entries(plan.output_changes ?? {}).flatMap(([name, { actions }]): ResourceDiff[] => {
    const action = (["create", "update", "delete"] as const).find((one) => one === actions[0]);
    return action ? [{ address: `output.${name}`, action, lines: [] }] : [];
  });
  return [...resources, ...outputs];
}

export function linesOf({ change }: ResourceChange): DiffLine[] {
  const { before, after, after_unknown, before_sensitive, after_sensitive, replace_paths = [] } = change;
  // A value that is secret on either side is hidden on both.
  const hide = (value: Json): Json =>
    [before_sensitive, after_sensitive].reduce<Json>((side, marks) => mark(side, marks, secret), value);
  const lines: DiffLine[] = [];
  compare(
    hide(before),
    mark(hide(after), after_unknown, () => UNKNOWN),
    "",
    lines,
  );
  const shown = lines.filter(({ path }) => !ECHOES.includes(topOf(path)));
  if (change.actions.length === 1) return shown;
  // A replacement leads with its cause. What Google fills in for the new object is no edit.
  const forcing = replace_paths.map((steps) => steps.filter((one) => typeof one === "string").join("."));
  const isCause = ({ path }: DiffLine): boolean =>
    forcing.some((cause) => overlap(cause, path.replace(/\[.*?\]/g, "")));
  const isEdit = ({ from, to }: DiffLine): boolean => from !== undefined && to !== show(UNKNOWN);
  return [...shown.filter(isCause), ...shown.filter((line) => !isCause(line) && isEdit(line))];
}

/** Still comparable, and never shown. */
function secret(value: Json): Json {
  return isBlank(value) || (typeof value === "string" && value.startsWith(SECRET))
    ? value
    : SECRET + JSON.stringify(value);
}

function compare(before: Json | undefined, after: Json | undefined, path: string, lines: DiffLine[]): void {
  if (isDeepStrictEqual(tidy(before), tidy(after))) return;
  const both = [before, after];
  if (isLinkTo(before, after) || isLinkTo(after, before)) return;
  if (both.every((side) => isObject(side) || side === null || side === undefined)) {
    const [old = {}, wanted = {}] = both.map((side) => side ?? {});
    for (const name of new Set([...Object.keys(old), ...Object.keys(wanted)])) {
      compare(old[name], wanted[name], path ? `${path}.${name}` : name, lines);
    }
  } else if (both.every((side) => Array.isArray(side) || side === null || side === undefined)) {
    compareLists((before ?? []) as Json[], (after ?? []) as Json[], path, lines);
  } else {
    const [from, to] = both.map((side) =>
      side === null || side === undefined || side === "" ? undefined : show(side),
    );
    lines.push({ path, from, to });
  }
}

/** A replacement shows each link as the config writes it, beside the full one that Google stored. */
function isLinkTo(link: Json | undefined, short: Json | undefined): boolean {
  return (
    typeof link === "string" && typeof short === "string" && API.test(link) && link.endsWith(`/${short}`)
  );
}

function compareLists(before: Json[], after: Json[], path: string, lines: DiffLine[]): void {
  const text = (item: Json): string => JSON.stringify(tidy(item) ?? null);
  const [old, wanted] = [new Set(before.map(text)), new Set(after.map(text))];
  const removed = before.filter((item) => !wanted.has(text(item)));
  let added = after.filter((item) => !old.has(text(item)));
  if (removed.length + added.length === 0) lines.push({ path, from: show(before), to: show(after) });

  const keyed = [...before, ...after].some(
    (item) => isObject(item) && KEYS.some((key) => typeof item[key] === "string"),
  );
  if (!keyed && before.length === 1 && after.length === 1 && isObject(before[0])) {
    compare(before[0], after[0], path, lines);
    return;
  }
  const unmatched = new Set(removed);
  for (const key of KEYS) {
    const valueOf = (item: Json): Json | undefined =>
      isObject(item) && !isBlank(item[key]) ? item[key] : undefined;
    const byKey = new Map([...unmatched].map((item) => [valueOf(item), item]));
    added = added.filter((item) => {
      const match = valueOf(item) === undefined ? undefined : byKey.get(valueOf(item));
      if (match === undefined || !unmatched.delete(match)) return true;
      compare(match, item, `${path}[${show(valueOf(item) ?? null)}]`, lines);
      return false;
    });
  }
  for (const item of unmatched) lines.push({ path, from: show(item) });
  for (const item of added) lines.push({ path, to: show(item) });
}

/** Without the zero values that the provider writes for what is unset. An empty block still counts. */
function tidy(value: Json | undefined): Json | undefined {
  if (Array.isArray(value))
    return value.length > 0 ? value.map((item) => tidy(item) ?? (isObject(item) ? {} : item)) : undefined;
  if (!isObject(value)) return isBlank(value) ? undefined : value;
  const entries = Object.keys(value)
    .sort()
    .map((name) => [name, tidy(value[name])] as const)
    .filter(([, item]) => item !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function show(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(show).join(", ")}]`;
  if (isObject(value))
    return `{ ${Object.entries(tidy(value) ?? {})
      .map(([name, item]) => `${name} = ${show(item as Json)}`)
      .join(", ")} }`;
  if (typeof value !== "string") return JSON.stringify(value);
  if (value === UNKNOWN) return "(known after apply)";
  return value.startsWith(SECRET) ? HIDDEN : JSON.stringify(value.replace(API, ""));
}
