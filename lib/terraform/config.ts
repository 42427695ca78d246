/** A module's config in Terraform JSON, as CDKTF writes a stack to `cdk.tf.json`. */

import { type Address, blockOf } from "../core/address";
import { asTraversal, type Traversal, traversalsIn } from "./expression";
import { groupBy } from "../core/collections";
import { isObject, type Json, type JsonObject, type Path } from "../core/value";

export type Body = JsonObject;
type Blocks = Record<string, Record<string, Body>>;

export interface Config {
  "//"?: JsonObject;
  terraform?: JsonObject;
  provider?: Record<string, Json>;
  variable?: Record<string, Body>;
  locals?: JsonObject;
  resource?: Blocks;
  data?: Blocks;
  ephemeral?: Blocks;
  check?: Record<string, Body>;
  module?: Record<string, Body>;
  output?: Record<string, Body>;
  moved?: { from: Address; to: Address }[];
  import?: { to: Address; id?: string; provider?: string }[];
  removed?: { from: Address; lifecycle?: { destroy?: boolean } }[];
  /**
   * The config that each module call leads to, once `withModules` has found them. It is no part of Terraform's
   * format. A module is read when it is first looked at, so do not copy or walk this for nothing.
   */
  children?: Record<string, Config | undefined>;
}

/** Everything in a config that can refer to something else, by the name that Terraform gives it. */
export type Nodes = Map<string, Json>;

export function nodesOf(config: Config): Nodes {
  const nodes: Nodes = new Map();
  const add = (prefix: string, named: Record<string, Json | undefined> = {}): void => {
    for (const name in named) nodes.set(prefix + name, named[name] ?? null);
  };
  for (const type in config.resource) add(`${type}.`, config.resource[type]);
  for (const type in config.data) add(`data.${type}.`, config.data[type]);
  for (const type in config.ephemeral) add(`ephemeral.${type}.`, config.ephemeral[type]);
  for (const [prefix, section] of Object.entries(SECTIONS)) add(`${prefix}.`, config[section]);
  return nodes;
}

const SECTIONS = {
  local: "locals",
  module: "module",
  output: "output",
  provider: "provider",
  check: "check",
} as const;

/** `config` with its nodes replaced. */
export function withNodes(config: Config, nodes: Nodes): Config {
  const { resource, data, ephemeral, locals, module, output, provider, check, ...rest } = config;
  const result = rest as JsonObject;
  for (const [id, node] of nodes) {
    const [first = "", ...names] = id.split(".");
    const section = (SECTIONS as Record<string, string | undefined>)[first];
    const path = section
      ? [section, names.join(".")]
      : first === "data" || first === "ephemeral"
        ? [first, ...names]
        : ["resource", first, ...names];
    const parent = path.slice(0, -1).reduce((object, name) => (object[name] ??= {}) as JsonObject, result);
    parent[path.at(-1) ?? ""] = node;
  }
  return result;
}

export function isResource(id: string): boolean {
  return !/^(check|data|ephemeral|local|module|output|provider|var)\./.test(id);
}

export function bodyOf(nodes: Nodes, address: Address): Body | undefined {
  const node = nodes.get(blockOf(address));
  return isObject(node) ? node : undefined;
}

/** Splits a reference into the node that it names and the steps into that node. */
export function splitReference(steps: Traversal): [id: string, rest: Traversal] {
  const length = steps[0] === "data" || steps[0] === "ephemeral" ? 3 : 2;
  return [steps.slice(0, length).join("."), steps.slice(length)];
}

/** A meta-argument that lists references, which Terraform JSON may write with or without `${ }`. */
export function bareReferences(list: Json | undefined): string[] {
  return [list ?? []]
    .flat()
    .flatMap((item) => (typeof item === "string" ? [item.replace(/^\$\{(.*)\}$/, "$1")] : []));
}

/** The nodes and variables that a node needs. */
export function needsOf(node: Json | undefined): string[] {
  const listed = isObject(node) ? bareReferences(node.depends_on).map(asTraversal) : [];
  const traversals = [...traversalsIn(node), ...listed.filter((steps) => steps !== undefined)];
  return [...new Set(traversals.map((steps) => splitReference(steps)[0]))];
}

/** For each node, the nodes that refer to it. */
export function dependentsIn(nodes: Nodes): (id: string) => string[] {
  const edges = [...nodes].flatMap(([id, node]) => needsOf(node).map((need) => ({ id, need })));
  const byNeed = groupBy(edges, ({ need }) => need);
  return (id) => byNeed.get(id)?.map((edge) => edge.id) ?? [];
}

/** `start` and everything that `next` leads to from there. */
export function reach<T>(start: Iterable<T>, next: (item: T) => Iterable<T>): Set<T> {
  const found = new Set(start);
  for (const item of found) for (const other of next(item)) found.add(other);
  return found;
}

/** Terraform JSON may write a block that stands once as an object or as a list of one. */
export function singleBlock(value: Json | undefined): Body | undefined {
  const block = Array.isArray(value) ? value[0] : value;
  return isObject(block) ? block : undefined;
}

/** Whether a body sets a path, with a plain or a dynamic block. */
export function declaresPath(body: Json | undefined, path: Path): boolean {
  const [name = "", ...rest] = path.split(".");
  return [body ?? []].flat().some((block) => {
    if (!isObject(block)) return typeof block === "string";
    const dynamic = singleBlock(singleBlock(block.dynamic)?.[name])?.content;
    const value = block[name] ?? dynamic ?? null;
    return value !== null && (rest.length === 0 || declaresPath(value, rest.join(".")));
  });
}

/** The paths in `ignore_changes`. The empty path stands for `all`. */
export function ignoredPaths(body: Body): Path[] {
  return bareReferences(singleBlock(body.lifecycle)?.ignore_changes).map((path) =>
    path === "all" ? "" : path.replace(/(\[0\]|\.0)(?=\.)/g, "").replace(/(\[|\.\d).*/, ""),
  );
}

/** `children` with some of them replaced, and the others still unread. */
export function withChildren(children: Config["children"], replaced: Config["children"]): Config["children"] {
  // The replaced come first, so that a comparison with another config ends before it reads the rest.
  const descriptors = [children, replaced].map((one) => Object.getOwnPropertyDescriptors(one ?? {}));
  return Object.defineProperties({}, { ...descriptors[1], ...descriptors[0], ...descriptors[1] });
}
