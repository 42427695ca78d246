import { isDeepStrictEqual } from "node:util";
import { type Address, OWN } from "../core/address";
import { isObject, type Json } from "../core/value";
import {
  bareReferences,
  type Body,
  bodyOf,
  type Config,
  type Nodes,
  nodesOf,
  singleBlock,
  withChildren,
  withNodes,
} from "../terraform/config";
import { type Rewrite, rewriteJson } from "../terraform/expression";

/** The variable that tells an instance of a module which one it is: a list of the keys of the calls that lead to it. */
const KEYS = `${OWN}_keys`;

const LISTS = ["depends_on", "replace_triggered_by"];

function holderOf(id: string, node: Json | undefined, list: string): Body | undefined {
  if (!isObject(node) || id.startsWith("local.")) return undefined;
  return list === "depends_on" ? node : singleBlock(node.lifecycle);
}

const indexes = new WeakMap<Config, { original: Nodes; byWord: Map<string, string[]> }>();

/** A config's nodes by each word that follows a dot in them. All the phases share it. */
function indexOf(config: Config): NonNullable<ReturnType<typeof indexes.get>> {
  let index = indexes.get(config);
  if (index) return index;
  indexes.set(config, (index = { original: nodesOf(config), byWord: new Map<string, string[]>() }));
  for (const [id, node] of index.original) {
    for (const word of new Set(JSON.stringify(node).match(/(?<=\.)[\p{L}\p{N}_-]+/gu)))
      if (!index.byWord.get(word)?.push(id)) index.byWord.set(word, [id]);
  }
  return index;
}

function mentions(json: Json | undefined, name: string): boolean {
  if (typeof json === "string") return json.includes(name);
  return (
    typeof json === "object" && json !== null && Object.values(json).some((item) => mentions(item, name))
  );
}

/** One module of a draft, which all the instances of its call share. A block is copied when it is first written to. */
export class ModuleDraft {
  readonly nodes: Nodes;
  private moved: Config["moved"];
  private readonly variables: Record<string, Body> = {};
  private readonly children = new Map<string, ModuleDraft>();
  private readonly copied = new WeakSet<Body>();

  /** `prefix` starts the declaration of everything in it: `module.a.module.b.` */
  constructor(
    private readonly config: Config,
    readonly prefix = "",
    readonly caller?: { readonly module: ModuleDraft; readonly id: string },
  ) {
    this.nodes = nodesOf(config);
    this.moved = config.moved;
  }

  child(name: string): ModuleDraft | undefined {
    const [id, config] = [`module.${name}`, this.config.children?.[name]];
    if (config && !this.children.has(name))
      this.children.set(name, new ModuleDraft(config, `${this.prefix}${id}.`, { module: this, id }));
    return this.nodes.has(id) ? this.children.get(name) : undefined;
  }

  /** A block that is there, ready to be changed. */
  body(id: string): Body {
    const body = bodyOf(this.nodes, id) as Body;
    return this.copied.has(body) ? body : this.add(id, structuredClone(body));
  }

  add(id: string, body: Body): Body {
    this.nodes.set(id, body);
    this.copied.add(body);
    return body;
  }

  /** The nodes that may refer to a block of this name. Only those that the draft has changed are searched. */
  mentioning(name: string): string[] {
    const { original, byWord } = indexOf(this.config);
    const listed = new Set(byWord.get(name));
    const found: string[] = [];
    this.nodes.forEach((node, id) => {
      if (original.get(id) === node ? listed.has(id) : mentions(node, name)) found.push(id);
    });
    return found;
  }

  /** Adds to one of the lists in a block's `lifecycle`. */
  extend(id: string, list: string, item: Json): void {
    const body = this.body(id);
    const lifecycle = (body.lifecycle = singleBlock(body.lifecycle) ?? {});
    const items = [lifecycle[list] ?? []].flat();
    if (list === "ignore_changes" && (item === "all" || items.includes("all"))) lifecycle[list] = "all";
    else if (!items.includes(item)) lifecycle[list] = [...items, item];
  }

  /** Rewrites the references in the expressions of one node. */
  rewrite(id: string, rewrite: Rewrite): void {
    const node = this.nodes.get(id) ?? null;
    const rewritten = rewriteJson(node, rewrite);
    if (isDeepStrictEqual(node, rewritten)) return;
    this.nodes.set(id, rewritten);
    // These lists may be written as templates, but take no expression.
    for (const list of LISTS) {
      const [old, holder] = [holderOf(id, node, list), holderOf(id, rewritten, list)];
      if (holder && old?.[list]) holder[list] = old[list];
    }
  }

  /** Changes each item of the lists in which a block names others bare. `undefined` drops the item. */
  relist(id: string, change: (item: string, list: string) => string | undefined): void {
    for (const list of LISTS) {
      const items = bareReferences(holderOf(id, this.nodes.get(id), list)?.[list]);
      const changed = items.flatMap((item) => change(item, list) ?? []);
      if (!isDeepStrictEqual(items, changed))
        (holderOf(id, this.body(id), list) as Body)[list] = [...new Set(changed)];
    }
  }

  dropMoveTo(address: Address): void {
    if (this.moved?.some(({ to }) => to === address))
      this.moved = this.moved.filter(({ to }) => to !== address);
  }

  /** Gives the module a variable, whose value is `code` in the calling module. Returns the code that reads it. */
  receive(name: string, code: string): string {
    if (this.caller) this.caller.module.body(this.caller.id)[name] = `\${${code}}`;
    this.variables[name] = {};
    return `var.${name}`;
  }

  /** The code of the keys that lead to this instance of the module, unless it has only one. */
  keysCode(): string | undefined {
    if (!this.caller) return undefined;
    const { for_each, count } = bodyOf(this.caller.module.nodes, this.caller.id) ?? {};
    const own = for_each !== undefined ? "[each.key]" : count !== undefined ? "[count.index]" : undefined;
    const lists = [this.caller.module.keysCode(), own].filter((list) => list !== undefined);
    return lists.length > 0 ? this.receive(KEYS, `concat(${lists.join(", ")})`) : undefined;
  }

  /** The very config that it began with, if nothing in it or under it has changed. */
  finish(): Config {
    const held = [...this.children]
      .map(([name, child]) => [name, child.finish()] as const)
      .filter(([name, config]) => config !== this.config.children?.[name]);
    const hasVariables = Object.keys(this.variables).length > 0;
    const isBare = held.length === 0 && !hasVariables && this.moved === this.config.moved;
    if (isBare && isDeepStrictEqual(this.nodes, nodesOf(this.config))) return this.config;
    const config = { ...this.config, ...(this.moved && { moved: this.moved }) };
    if (hasVariables) config.variable = { ...config.variable, ...this.variables };
    if (held.length > 0) config.children = withChildren(config.children, Object.fromEntries(held));
    return withNodes(config, this.nodes);
  }
}
