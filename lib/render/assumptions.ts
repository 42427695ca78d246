/** Makes Terraform confirm at plan time what synth could only assume. A failed check never blocks a destroy. */

import { type Address, blockOf, isInModule, keyOf, nameOf, OWN, typeOf } from "../core/address";
import { type Change, differs, goes } from "../core/change";
import { ORIGIN } from "../core/ledger";
import { type Body, bodyOf, declaresPath, ignoredPaths, singleBlock } from "../terraform/config";
import { digest, sha256 } from "../core/digest";
import { codeOf, formatTraversal, literalCode, literalJson } from "../terraform/expression";
import type { Assumption, LiveAssumption, PlanTimeCondition } from "../core/step";
import { groupBy } from "../core/collections";
import { isObject, isWithin, type Json, type Path, stepsOf, textAt } from "../core/value";
import { refusalText } from "../engine/wording";
import { type Draft, NEVER } from "./draft";
import { freezePath, ignoredAs } from "./edits/freeze";

/** A create timeout that nobody would choose. */
const TRIPWIRE = "59m59s999ms";
const TRIPWIRE_NAME = "safe-migrate-tripwire";

export function runTheCli(stack: string): string {
  return `Run "npx cdktf-safe-migrate plan ${stack}", which sees variables and drift, and then "deploy" in the same way.`;
}

export function checkAssumptions(draft: Draft, assumptions: Assumption[], held: Set<string>): void {
  const { stack, changes } = draft.input;
  // An object that is replaced can be looked up only while its replacement is held back.
  const isThere = (at: Address): boolean => changes.at(at)?.action !== "replace" || held.has(`${at} `);
  const checkable = assumptions.filter(({ at }) => !isInModule(at) && draft.has(at));
  const looked = new Set(checkable.flatMap(({ that, at }) => (that === "hasOnly" ? [blockOf(at)] : [])));
  for (const assumption of checkable) {
    const { at } = assumption;
    if (assumption.that === "holds") holds(draft, assumption);
    else if (assumption.that === "passes") refuseUnless(draft, assumption);
    else if ("otherwise" in assumption) {
      if (isThere(at)) checkLive(draft, assumption, `${at} ${assumption.otherwise}. ${runTheCli(stack)}`);
    } else if (
      assumption.that === "settled" &&
      !held.has(`${at} ${assumption.path}`) &&
      !looked.has(blockOf(at))
    )
      settle(draft, at, assumption.path);
  }
  protect(draft, assumptions);
  const staying = checkable.filter(({ that }) => that === "stays").map(({ at }) => at);
  for (const instances of groupBy(staying, blockOf).values()) shield(draft, instances);
}

function refuseUnless(draft: Draft, { at, condition, refusal }: Assumption & { that: "passes" }): void {
  const others = keyOf(draft.place(at)) === undefined ? NEVER : `!${draft.isAmong([draft.place(at)])}`;
  draft.require(at, "postcondition", `${others} || ${conditionCode(condition)}`, refusalText(refusal));
}

function conditionCode(condition: PlanTimeCondition): string {
  if (condition.that === "mentions") {
    const text = `replace(",\${join(",", ${liveCode(condition.path)})},", "/[[:space:]]/", "")`;
    return `anytrue([for text in ${literalCode(condition.texts)} : strcontains(${text}, text)])`;
  }
  const value = `try(coalesce(${formatTraversal("self", stepsOf(condition.path))}), "")`;
  return condition.equals === undefined ? `${value} == ""` : `${value} != ${literalCode(condition.equals)}`;
}

/** `ignore_changes` holds every instance of a block, so it is left out where one of them has to change. */
function settle(draft: Draft, at: Address, path: Path): void {
  const { changes } = draft.input;
  const change = changes.at(at);
  const isBusy = (other: Change): boolean =>
    other !== change &&
    other.before !== undefined &&
    blockOf(other.address) === blockOf(at) &&
    differs(other, path);
  if (change && !(keyOf(at) !== undefined && changes.ofType(change.type).some(isBusy)))
    freezePath(draft, change, path, []);
}

/**
 * Makes a destroy stop before its first delete. Deletion protection fires only once the databases and pools are
 * gone, and Terraform enforces no condition in a destroy. The origin stands in for what the root does not declare.
 */
export function protect(draft: Draft, assumptions: Assumption[]): void {
  const { changes } = draft.input;
  for (const { at } of assumptions.filter(({ that }) => that === "protected")) {
    const isWhole = changes
      .ofType(typeOf(at))
      .every((other) => blockOf(other.address) !== blockOf(at) || !goes(other));
    const holder = !isInModule(at) && draft.has(at) && isWhole ? at : ORIGIN;
    if (!draft.has(holder)) continue;
    const body = draft.body(holder);
    body.lifecycle = { ...singleBlock(body.lifecycle), prevent_destroy: true };
  }
}

/**
 * Stops a plan that would replace these instances of one block, whatever the cause. Terraform ignores the
 * tripwire on an object that stays, and plans a new object from the config as written. `prevent_destroy` would
 * also block a destroy.
 */
function shield(draft: Draft, instances: Address[]): void {
  const [first = ""] = instances;
  const body = draft.body(first);
  const timeouts = singleBlock(body.timeouts);
  // Terraform ignores a path only if the state has the block that it is in.
  const lacking = instances.filter((at) => !isObject(draft.input.changes.at(at)?.before?.timeouts));
  if (lacking.length === 0) {
    trip(draft, first, among(draft, instances, TRIPWIRE, timeouts?.create), "timeouts.create");
  } else if (timeouts) {
    shieldByName(draft, instances);
  } else {
    trip(draft, first);
    if (keyOf(first) === undefined) return;
    // A new instance gets no block, which its state would keep.
    const guarded = { for_each: `\${${draft.isAmong(instances)} ? [1] : []}`, content: body.timeouts };
    Object.assign(body, {
      timeouts: undefined,
      dynamic: { ...singleBlock(body.dynamic), timeouts: guarded },
    });
  }
}

/** `text` for these instances of a block, and what the user wrote for the others. */
function among(draft: Draft, instances: Address[], text: string, usual: Json | undefined): string {
  if (keyOf(instances[0] ?? "") === undefined) return text;
  return `\${${draft.isAmong(instances)} ? "${text}" : ${codeOf(usual)}}`;
}

/** For objects whose state lacks the user's `timeouts`. Ignoring that whole block would take them from the next update. */
function shieldByName(draft: Draft, instances: Address[]): void {
  const [first = ""] = instances;
  const body = draft.body(first);
  const { name } = body;
  // Ignoring the name would call off the replacement of another instance that is meant to get a new one.
  const replaces = draft.input.changes
    .ofType(typeOf(first))
    .some(({ address, action }) => action === "replace" && blockOf(address) === blockOf(first));
  if (typeof name !== "string" || replaces) return;
  const isIgnored = ignoredPaths(body).some((path) => isWithin("name", path));
  body.name = among(draft, instances, TRIPWIRE_NAME, name);
  draft.extend(first, "ignore_changes", "name");
  draft.require(first, "postcondition", `self.name != "${TRIPWIRE_NAME}"`, wouldReplace(draft, first));
  // A variable that changes the name would now go unnoticed.
  const same = `contains(["${TRIPWIRE_NAME}", ${codeOf(name)}], self.name)`;
  if (!isIgnored) draft.require(first, "postcondition", same, wouldReplace(draft, first));
}

export function trip(draft: Draft, at: Address, create = TRIPWIRE, ignored = "timeouts"): void {
  const body = draft.body(at);
  body.timeouts = { ...singleBlock(body.timeouts), create };
  draft.extend(at, "ignore_changes", ignored);
  const condition = `try(self.timeouts.create, null) != "${TRIPWIRE}"`;
  draft.require(at, "postcondition", condition, wouldReplace(draft, at));
}

function wouldReplace({ input }: Draft, at: Address): string {
  return `This plan would replace ${blockOf(at)} or make it anew, for a cause that synth cannot see. ${runTheCli(input.stack)}`;
}

/** The state holds zero values where the config holds none. */
const BLANKS = ["", "false", "0"];

/** The code of a digest of a list's values, in which neither their order nor the form of a link counts. */
function digestCode(list: string): string {
  const names = `[for v in flatten(${list}) : replace(tostring(v), "/^.*[/]([a-z][^/]*)$/", "$1") if v != null]`;
  return `sha256(join("\\n", sort(distinct([for v in ${names} : v if !contains(${literalCode(BLANKS)}, v)]))))`;
}

function holds(draft: Draft, { at, path, keys, values }: Assumption & { that: "holds" }): void {
  const { config, stored, stack } = draft.input;
  const body = bodyOf(draft.nodes, draft.place(at)) ?? {};
  const written = digestCode(valuesCode(body, path.split("."), keys));
  const others = keyOf(at) === undefined ? NEVER : `!${draft.isAmong([at])}`;
  if (stored.has(at) || !config.import?.some(({ to }) => to === at)) {
    const texts = [...new Set(values)].filter((value) => !BLANKS.includes(value));
    draft.require(
      at,
      "precondition",
      `${others} || ${written} == "${sha256(texts.sort().join("\n"))}"`,
      `${path} of ${at} comes from a variable, a data source or a module, and has changed. That may need more than one apply. ${runTheCli(stack)}`,
    );
  } else if (declaresPath(body, path)) {
    // With the path ignored, `self` has what the import finds.
    draft.extend(at, "ignore_changes", ignoredAs(path));
    const live = digestCode(valuesCode(`\${${liveCode(path)}}`, [], keys));
    draft.require(
      at,
      "postcondition",
      `${others} || ${written} == ${live}`,
      `${at} is being imported, and its ${path} in Google Cloud is not what the config says. That may need more than one apply. ${runTheCli(stack)}`,
    );
  }
}

/** The code of a list of what `self` has at a path. */
function liveCode(path: Path): string {
  return `flatten([self.${path.replaceAll(".", "[*].")}])`;
}

/** The code of a list, nested to any depth, of what a body writes at a path. */
function valuesCode(body: Json, [name, ...rest]: string[], keys?: string[]): string {
  if (!isObject(body)) {
    const inner = (path: string[]): string => `try(${formatTraversal("b", path)}, null)`;
    const path = name === undefined ? [] : [name, ...rest];
    const leaf = keys
      ? `join(" ", compact([${keys.map((key) => inner([...path, key])).join(", ")}]))`
      : inner(path);
    return `[for b in flatten([${codeOf(body)}]) : ${leaf}]`;
  }
  if (name === undefined)
    return `[join(" ", compact([${(keys ?? []).map((key) => codeOf(body[key])).join(", ")}]))]`;
  const dynamics = [singleBlock(body.dynamic)?.[name] ?? []]
    .flat()
    .filter((block): block is Body => isObject(block));
  const lists = [
    ...[body[name] ?? []].flat().map((item) => valuesCode(item, rest, keys)),
    ...dynamics.map(({ for_each, iterator, content = {} }) => {
      const each = `for ${typeof iterator === "string" ? iterator : name} in [{key = k, value = v}]`;
      return `[for k, v in ${codeOf(for_each)} : [${each} : ${valuesCode(content, rest, keys)}]]`;
    }),
  ];
  return `[${lists.join(", ")}]`;
}

/** A resource cannot read its own refreshed values, but a data source of the same type can. */
function checkLive(
  draft: Draft,
  { at, that, path, values, placedBy }: LiveAssumption,
  message: string,
): void {
  const { before } = draft.input.changes.at(at) ?? {};
  const id = `data.${typeOf(at)}.${nameOf(at)}_${OWN}_live_${digest(at, 6)}`;
  const identity = Object.fromEntries(
    ["name", "project", ...(placedBy ? [placedBy] : [])].map((name) => [
      name,
      literalJson(textAt(before, name) ?? null) ?? undefined,
    ]),
  );
  const list = literalCode(values);
  const isListed =
    that === "startsWith"
      ? `anytrue([for s in ${list} : startswith(v, s)])`
      : `contains(${list}, tostring(v))`;
  if (!draft.has(id)) draft.add(id, { ...identity, provider: draft.body(at).provider });
  draft.require(
    id,
    "postcondition",
    `${that === "hasOnly" ? "alltrue" : "anytrue"}([for v in ${liveCode(path)} : ${isListed}])`,
    message,
  );
}
