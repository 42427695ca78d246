import { type Address, typeOf } from "../core/address";
import { digest } from "../core/digest";
import { ORIGIN, SALTED } from "../core/ledger";
import { mapValues } from "../core/collections";
import { forEachLeaf, isObject, type Json } from "../core/value";
import { DATA_TYPES, GUARDED_TYPES } from "../google";
import { type Config, isResource, needsOf, type Nodes, reach, splitReference } from "../terraform/config";
import { isTemplate, rewriteJson, traversalsIn } from "../terraform/expression";
import { isSecretName, isWriteOnly } from "../terraform/sensitive";

/** An edit to one of these is a turn, and needs the state. */
export const GUARDED: readonly string[] = [...GUARDED_TYPES, ...DATA_TYPES];

/**
 * What the guarded resources of a config are made from. A write-only value is in none of these digests, since a digest
 * confirms a guess. Other secrets are only in `inputs`, which only the state holds, as it does those secrets.
 */
export interface Fingerprint {
  readonly blocks: Address[];
  /** A digest of their config, and of all the config that they read. It is part of an address, which logs show. */
  readonly text: string;
  /** The code of a salted digest of their secrets, and of the variables, data sources, outputs and files that they read. */
  readonly inputs?: string;
  /** A digest of each module call. Any of them may hold guarded resources, so `text` covers them too. */
  readonly modules: Record<string, string>;
}

/** A call that reads a file at a fixed path. */
const FILE = /\b(?:file|filebase64|templatefile)\(("(?:\$\{path\.(?:module|root)\})?[^"\\$%]*")[,)]/g;

export function moduleDigests({ module = {} }: Config): Record<string, string> {
  // Only the module knows which of its arguments are sensitive, or end in a write-only attribute.
  const isLiteralSecret = (name: string, value: Json): boolean =>
    isSecret(name) && typeof value === "string" && !isTemplate(value);
  return mapValues(module, (call) => digest(without({ ...call, "//": undefined }, isLiteralSecret)));
}

export function fingerprintOf(config: Config, nodes: Nodes, guardedTypes = GUARDED): Fingerprint {
  const types = new Set(guardedTypes);
  const isGuarded = (id: string): boolean => isResource(id) && types.has(typeOf(id));
  const blocks = [...nodes.keys()].filter(isGuarded);
  const sources = sourcesOfSecrets(nodes);
  const inputs = new Set<string>();
  const bodies = new Map<string, Json>();
  reach(blocks, (id) => {
    const node = without(nodes.get(id) ?? null, isWriteOnly);
    bodies.set(id, isObject(node) ? { ...node, "//": undefined } : node);
    const needs: string[] = [];
    for (const file of filesIn(node)) inputs.add(`try(filesha256(${file}), null)`);
    rewriteJson(node, (steps, written) => {
      const [named, inside] = splitReference(steps);
      const variable = steps[0] === "var" ? config.variable?.[steps[1] ?? ""] : undefined;
      const holdsSecret = sources.has(named) && !isGuarded(named);
      const isInput = variable
        ? variable.ephemeral !== true
        : nodes.has(named) && (/^(data|module)\./.test(named) || holdsSecret);
      // The whole of an object would bring its secret along.
      if (holdsSecret && inside.length === 0 && isObject(nodes.get(named))) return undefined;
      // A reference may stand in the branch of a condition that is not taken.
      if (isInput) inputs.add(`try(${written}, null)`);
      else if (nodes.has(named)) needs.push(named);
      return undefined;
    });
    return needs;
  });
  const secrets: Json[] = [];
  const open = [...bodies.keys()]
    .sort()
    .map((id) => [id, without(bodies.get(id) ?? null, isSecret, secrets)]);
  if (secrets.length > 0) inputs.add(`"${digest(secrets, 32)}"`);
  const modules = moduleDigests(config);
  const salted = `sha256(jsonencode([${[`${ORIGIN}.id`, ...[...inputs].sort()].join(", ")}]))`;
  return {
    blocks,
    modules,
    text: digest([open, modules]),
    inputs: inputs.size > 0 ? `sensitive("${SALTED}\${${salted}}")` : undefined,
  };
}

/** A module call and all that it reads, variables too, less what a secret argument is made from. */
export function readByCall(nodes: Nodes, call: string): Nodes {
  const hides = (name: string, value: Json): boolean =>
    isSecret(name) && !["boolean", "number"].includes(typeof value);
  const secrets: Json[] = [];
  for (const id of reach([call], (one) => needsOf(nodes.get(one))))
    without(nodes.get(id) ?? null, hides, secrets);
  // One local may hold a password among other settings.
  const spelled = traversalsIn(secrets).map(splitReference);
  const read: Nodes = new Map();
  reach([call], (id) => {
    const parts = spelled.filter(([named]) => named === id && !isResource(id)).map(([, rest]) => rest.at(-1));
    if (/^(local|var)\./.test(id) && (parts.includes(undefined) || isSecret(id))) return [];
    const node = without(
      nodes.get(id) ?? null,
      (name, value) => name === "//" || hides(name, value) || parts.includes(name),
    );
    read.set(id, node);
    return needsOf(node);
  });
  return read;
}

/** The code of the fixed paths that a node reads files at. */
export function filesIn(node: Json): string[] {
  const files: string[] = [];
  forEachLeaf(node, (leaf) => {
    for (const [, file = ""] of typeof leaf === "string" ? leaf.matchAll(FILE) : []) files.push(file);
  });
  return files;
}

function isSecret(name: string): boolean {
  return isSecretName(name) || isWriteOnly(name);
}

/** What secret attributes read, directly or through locals. Whatever these are called, they may spell a secret out. */
function sourcesOfSecrets(nodes: Nodes): Set<string> {
  const secrets: Json[] = [];
  for (const node of nodes.values()) without(node, isSecret, secrets);
  return reach(needsOf(secrets), (id) => (id.startsWith("local.") ? needsOf(nodes.get(id)) : []));
}

/** `value` less the attributes that `hides` picks, which go to `taken`. It is copied only if it has any. */
function without(value: Json, hides: (name: string, value: Json) => boolean, taken: Json[] = []): Json {
  if (typeof value !== "object" || value === null) return value;
  const count = taken.length;
  const rest = Array.isArray(value)
    ? value.map((item) => without(item, hides, taken))
    : mapValues(value, (item, name) =>
        item === undefined ? item : hides(name, item) ? void taken.push(item) : without(item, hides, taken),
      );
  return taken.length > count ? rest : value;
}
