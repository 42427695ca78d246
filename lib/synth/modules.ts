/**
 * Synth cannot see inside a module, but it can tell that nothing has reached one. Each deploy records a digest of what
 * every call is made from, and of each variable that it reads.
 */

import * as fs from "node:fs";
import * as path from "node:path";
import { moduleCallOf, OWN } from "../core/address";
import { digest, sha256 } from "../core/digest";
import { DONE, readLedger } from "../core/ledger";
import type { State } from "../core/state";
import { mapValues } from "../core/collections";
import { isObject, type JsonObject } from "../core/value";
import { runTheCli } from "../render/assumptions";
import { filesIn, GUARDED, moduleDigests, readByCall } from "../render/fingerprint";
import type { Migration } from "../render/migration";
import { type Config, nodesOf, reach } from "../terraform/config";
import { escape, literalCode } from "../terraform/expression";
import { filesOf } from "../terraform/module-folder";
import { isSecretName } from "../terraform/sensitive";
import { dataReadBy, dataRecord } from "./module-data";
import type { Stack } from "./stack";

const RECORD = `${OWN}_modules`;

/** By the name of a call or of a variable. */
export type Digests = Record<string, string | undefined>;

interface Call {
  readonly digest: string;
  readonly variables: string[];
  /** The code of its references to data sources. */
  readonly data: string[];
  /** Nothing but its own arguments decides what it holds. */
  readonly isPlain: boolean;
}

function callsIn({ config, folder }: Stack): Record<string, Call> {
  if (!config.module) return {};
  const nodes = nodesOf(config);
  const visible = comparableVariables(config);
  return mapValues(config.module, (_, name) => {
    const read = [...readByCall(nodes, `module.${name}`)].sort(([a], [b]) => (a < b ? -1 : 1));
    const variables = visible.filter((variable) => read.some(([id]) => id === `var.${variable}`));
    const defaults = variables.map((variable) => config.variable?.[variable]?.default);
    const files = read
      .flatMap(([, node]) => filesIn(node))
      .map((code) => path.resolve(folder, code.replace(/^"(\$\{path\.\w+\}\/)?|"$/g, "")))
      .filter(
        (file) =>
          !isSecretName(path.basename(file)) && fs.statSync(file, { throwIfNoEntry: false })?.isFile(),
      )
      .map((file) => sha256(fs.readFileSync(file, "utf8")));
    const sources = read.flatMap(([id, node]) =>
      id.startsWith("module.") && isObject(node) ? localSource(folder, node.source) : [],
    );
    const isPlain = read.length === 1 && files.length + sources.length === 0;
    return {
      digest: digest([read, defaults, files, sources]),
      variables,
      data: dataReadBy(new Map(read)),
      isPlain,
    };
  });
}

/** A digest of a secret would confirm a guess. */
export function comparableVariables({ variable = {} }: Config): string[] {
  return Object.keys(variable).filter(
    (name) => !variable[name]?.sensitive && !variable[name]?.ephemeral && !isSecretName(name),
  );
}

export function variableDigests(names: string[]): JsonObject {
  return Object.fromEntries(names.map((name) => [name, `\${${digestCode(name)}}`]));
}

function digestCode(variable: string): string {
  return `sha256(jsonencode(var.${variable}))`;
}

/** The config files of a module that stays in the user's own folder, and of those that it calls there. */
function localSource(stackFolder: string, source: unknown): string[] {
  // The path of a CDKTF asset has a digest of its files.
  if (
    typeof source !== "string" ||
    source.startsWith("./assets/") ||
    !(/^\.\.?\//.test(source) || path.isAbsolute(source))
  )
    return [];
  const texts: string[] = [];
  reach([path.resolve(stackFolder, source)], (folder) => {
    const text = fs.existsSync(folder) ? JSON.stringify(filesOf(folder)) : "";
    texts.push(sha256(text));
    return [...text.matchAll(/source\\?"?\s*[=:]\s*\\"(\.\.?\/[^"\\]*)/g)].map(([, inner = ""]) =>
      path.resolve(folder, inner),
    );
  });
  return texts;
}

function recordIn(state: State): { calls: Digests; variables: Digests } | undefined {
  const input = state.find(({ address }) => address === `terraform_data.${RECORD}`)?.attributes.input;
  return isObject(input) && input.calls ? (input as ReturnType<typeof recordIn>) : undefined;
}

/** The calls that hold guarded resources. Those that were moved have no record under their new names. */
function guardedCalls({ config }: Stack, state: State): string[] {
  const holders = state.filter(({ type }) => GUARDED.includes(type)).map(({ address }) => address);
  const targets = reach(
    holders.map((address) => moduleCallOf(address) ?? address.replace(/\[.*/, "")),
    (at) =>
      (config.moved ?? [])
        .filter(({ from }) => (moduleCallOf(from) ?? from.replace(/\[.*/, "")) === at)
        .flatMap(({ to }) => moduleCallOf(to) ?? []),
  );
  return Object.keys(config.module ?? {}).filter((name) => targets.has(`module.${name}`));
}

/** The calls with guarded resources that an edit may have reached since the last deploy. */
export function editedModules(stack: Stack, state: State): string[] {
  const guarded = guardedCalls(stack, state);
  if (guarded.length === 0) return [];
  const [calls, record, { head }] = [callsIn(stack), recordIn(state), readLedger(state)];
  // An apply that failed may have made any part of another edit.
  const hasEnded = head?.address.startsWith(DONE) === true;
  const isSame = (name: string): boolean =>
    record
      ? record.calls[name] === calls[name]?.digest
      : calls[name]?.isPlain === true && head?.token.modules[name] === moduleDigests(stack.config)[name];
  return guarded.filter((name) => !hasEnded || !isSame(name)).map((name) => `module.${name}`);
}

/** The variables that reach a module with guarded resources. */
export function moduleVariables(stack: Stack, state: State, calls = callsIn(stack)): string[] {
  return guardedCalls(stack, state).flatMap((name) => calls[name]?.variables ?? []);
}

export interface RecordOptions {
  /** The calls that a plain apply would harm even with no edit, so that each synth has to plan them. */
  readonly unsettled?: string[];
  /** For a stack that nobody judges at plan time: the variables that the verdict rests on, or `stored` for the last deploy's. */
  readonly expected?: Digests | "stored";
}

/** Has each phase keep the record. */
export function withModuleRecord<T extends Pick<Migration, "configs" | "phases">>(
  stack: Stack,
  state: State,
  migration: T,
  { unsettled = [], expected }: RecordOptions = {},
): T {
  if (!stack.config.module || stack.adopted === false) return migration;
  const [calls, record] = [callsIn(stack), recordIn(state)];
  const busy = new Set(migration.phases.flatMap(({ steps }) => steps.map(({ at }) => moduleCallOf(at))));
  const feeding = moduleVariables(stack, state, calls);
  const checked =
    expected === "stored"
      ? Object.entries(record?.variables ?? {}).filter(([name]) => feeding.includes(name))
      : Object.entries(expected ?? {});
  const precondition = checked.map(([name, value = ""]) => ({
    condition: `\${${digestCode(name)} == ${literalCode(value)}}`,
    error_message: escape(
      `var.${name} has another value than synth went by, and may reach guarded resources in a module. ${runTheCli(stack.name)}`,
    ),
  }));
  const variables = variableDigests(
    [...new Set(Object.values(calls).flatMap((call) => call.variables))].sort(),
  );
  const unjudged = expected === "stored" ? guardedCalls(stack, state) : [];
  const dataRecords = Object.entries(calls).map(([name, { data }]) => {
    const stop = `A data source, or another stack's output, has another value than in the last deploy, and may reach guarded resources in module.${name}. ${runTheCli(stack.name)}`;
    return dataRecord(name, data, unjudged.includes(name) ? stop : undefined);
  });

  const configs = migration.configs.map((config, index) => {
    // A call is on record only once all of its edit has been applied.
    const isDone = (name: string): boolean =>
      index === migration.configs.length - 1 ||
      (record?.calls[name] === calls[name]?.digest && !busy.has(`module.${name}`));
    const done = Object.keys(calls).filter((name) => isDone(name) && !unsettled.includes(`module.${name}`));
    const body: JsonObject = {
      input: { calls: Object.fromEntries(done.map((name) => [name, calls[name]?.digest])), variables },
      depends_on: Object.keys(calls).map((name) => `module.${name}`),
      lifecycle: precondition.length > 0 ? { precondition } : undefined,
    };
    return withRecords(config, { [RECORD]: body }, ...dataRecords);
  });
  return { ...migration, configs };
}

/** For a stack whose state was not read. Its plan passes only if the record says that nothing has reached a module. */
export function withUnreadRecord(stack: Stack, config: Config, message: string): Config {
  if (!stack.config.module) return config;
  const calls = Object.entries(callsIn(stack));
  const conditions = calls.flatMap(([name, call]) => [
    // The first release kept no record. Its guard covers a call's own arguments.
    `try(self.input.calls[${literalCode(name)}] == "${call.digest}", ${call.isPlain ? "!can(self.input.calls)" : "false"})`,
    ...call.variables.map(
      (one) => `try(self.input.variables[${literalCode(one)}], "") == ${digestCode(one)}`,
    ),
  ]);
  const postcondition = { condition: `\${${conditions.join(" && ")}}`, error_message: escape(message) };
  return withRecords(
    config,
    { [RECORD]: { input: {}, lifecycle: { ignore_changes: "all", postcondition } } },
    ...calls.map(([name, { data }]) => dataRecord(name, data, message)),
  );
}

function withRecords(config: Config, ...records: Record<string, JsonObject>[]): Config {
  const terraform_data = Object.assign({}, config.resource?.terraform_data, ...records) as Record<
    string,
    JsonObject
  >;
  return { ...config, resource: { ...config.resource, terraform_data } };
}
