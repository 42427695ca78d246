import { type Address, type InstanceKey, instanceOf } from "../core/address";
import { type Change, stays } from "../core/change";
import { type Body, isResource, type Nodes, singleBlock, splitReference } from "./config";
import { asTraversal, codeOf, isTemplate, parseTemplate, rewriteCode, type Traversal } from "./expression";
import { mapValues } from "../core/collections";
import { type Attributes, isObject, type Json, select, Unknown, unknownsIn, type Value } from "../core/value";
import { argument, type Calculator } from "./calculator";
import { choiceIn, unwrapped } from "./choice";

/** The values of `each`, `count` and dynamic blocks' iterators. */
export type Scope = Attributes;

/** The instances of a block. */
export interface Expansion {
  readonly scopes: Map<InstanceKey | undefined, Scope>;
  /** True if only a plan can tell them. They are then taken to be those in the state. */
  readonly unseen: boolean;
}

/** What the expressions of one module instance can refer to. */
export interface Names {
  readonly prefix: string;
  readonly nodes: Nodes;
  expansionOf(block: Address): Expansion;
  changeAt(address: Address): Change | undefined;
  plannedAt(address: Address): Attributes | undefined;
  /** Of a variable, a local or an output. */
  valueOf(id: string): Value;
  child(name: string, key: InstanceKey | undefined): Names | undefined;
}

export const UNSEEN = new Unknown([], true);
const IMPURE =
  /\b(timestamp|plantimestamp|uuid|bcrypt|abspath|sensitive|nonsensitive)\(|\bpath\.cwd|provider::/;
/** Functions that pass values on without looking at them, so that a marker can stand in for an unknown one. */
const STRUCTURAL =
  /^(values|keys|concat|flatten|tolist|toset|tomap|element|lookup|merge|compact|distinct|format|join|one)$/;
/** How a phase tells one instance from another, which is by keys alone. */
const BY_KEY = /\[contains\(\[jsonencode\(.*?\) \? 1 : 0\]| if k == (?:\d+|"[^"]*")(?=\])/g;
const MARKER = /@unknown:(\d+)@/g;
/** Attributes that are maps. Every other object in a body is a block. */
const MAPS = /(labels|^metadata|tags|^keepers|^triggers|^input|^triggers_replace)$/;

/** A longer chain of references, through any modules, would overflow the stack. Its end is left to the plan. */
const DEEPEST = 150;
let depth = 0;

/** Gives the values in a config, as far as the config and the state tell them. */
export class Resolver {
  constructor(
    private readonly names: Names,
    private readonly calculator: Pick<Calculator, "ask">,
  ) {}

  /** A body's attributes, in the shape that the state gives them. */
  attributes(body: Body, scope: Scope): Attributes {
    const attributes: Attributes = {};
    const dynamics = new Map<string, (Attributes[] | Unknown)[]>();
    for (const [name, value = null] of Object.entries(body)) {
      if (name === "dynamic" && isObject(value)) {
        for (const key in value) {
          const lists = [value[key]]
            .flat()
            .map((block) => this.dynamic(key, singleBlock(block) ?? {}, scope));
          dynamics.set(key, lists);
        }
      } else if (!MAPS.test(name) && [value].flat().some((item) => isObject(item))) {
        attributes[name] = [value]
          .flat()
          .map((item) => (isObject(item) ? this.attributes(item, scope) : this.value(item, scope)));
      } else {
        attributes[name] = this.value(value, scope);
      }
    }
    // Plain blocks may stand beside dynamic ones of the same name.
    for (const [name, lists] of dynamics) {
      attributes[name] =
        lists.find((list) => list instanceof Unknown) ?? [attributes[name] ?? [], ...lists].flat();
    }
    return attributes;
  }

  value(json: Json, scope: Scope): Value {
    if (Array.isArray(json)) return json.map((item) => this.value(item, scope));
    if (isObject(json)) return this.object(json, scope);
    if (typeof json !== "string") return json;
    // Terraform composes accented letters in every string.
    if (!isTemplate(json)) return json.normalize();
    const parts = parseTemplate(json);
    if (parts.some((one) => "code" in one && one.directive)) return this.code(codeOf(json), scope);
    const pieces = parts.map((one) => ("text" in one ? one.text.normalize() : this.code(one.code, scope)));
    if (pieces.length === 1) return pieces[0] ?? null;
    const texts = pieces.filter((piece) => typeof piece !== "object");
    return texts.length === pieces.length ? texts.join("") : merged(unknownsIn(pieces));
  }

  /** The keys and values that a `for_each` walks. Each member of a set is its own key. */
  entries(forEach: Json, scope: Scope, asSet: boolean): [key: Value, value: Value][] | Unknown {
    const value = this.value(forEach, scope);
    if (isObject(value)) return Object.entries(value).map(([key, item]) => [key, item ?? null]);
    if (!Array.isArray(value)) return value instanceof Unknown ? value : UNSEEN;
    return value.map((item, at) => [asSet ? item : at, item]);
  }

  /** The keys of a map are templates too. */
  private object(json: Body, scope: Scope): Value {
    const entries = Object.entries(json).map(([key, item = null]) =>
      [key, item].map((one) => this.value(one, scope)),
    );
    const unknownKeys = unknownsIn(entries.map(([key = null]) => key));
    return unknownKeys.length > 0 ? merged(unknownKeys) : (Object.fromEntries(entries) as Attributes);
  }

  /** Terraform's answers come as JSON, which has no sets, so only the expression can tell one from a list. */
  private isSet(json: Json | undefined, hops = 0): boolean {
    const code = typeof json === "string" ? /^\$\{(.*)\}$/s.exec(json)?.[1] : undefined;
    if (code === undefined || hops > DEEPEST) return false;
    return (
      /^(toset|setunion|setintersection|setsubtract)\(/.test(code) ||
      this.isSet(this.names.nodes.get(code), hops + 1)
    );
  }

  private dynamic(name: string, block: Body, scope: Scope): Attributes[] | Unknown {
    const forEach = block.for_each ?? null;
    const entries = this.entries(forEach, scope, this.isSet(forEach));
    if (entries instanceof Unknown) return entries;
    const iterator = typeof block.iterator === "string" ? block.iterator : name;
    const content = singleBlock(block.content) ?? {};
    return entries.map(([key, value]) => this.attributes(content, { ...scope, [iterator]: { key, value } }));
  }

  private code(written: string, scope: Scope): Value {
    if (depth >= DEEPEST) return UNSEEN;
    depth++;
    try {
      return this.evaluate(unwrapped(written), scope);
    } finally {
      depth--;
    }
  }

  private evaluate(code: string, scope: Scope): Value {
    const steps = asTraversal(code);
    if (steps) return this.reference(steps, scope) ?? this.calculate(code, scope);
    if (/^\s*(true|false|null|\d{1,15}|"[\w ./:-]*"|\[\]|\{\})\s*$/.test(code))
      return JSON.parse(code) as Json;
    // A module's files are not where Terraform works out our questions.
    const readsFile = this.names.prefix !== "" && code.includes("path.module");
    if (IMPURE.test(code) || readsFile) return UNSEEN;
    const choice = choiceIn(code);
    if (!choice) return this.calculate(code, scope);
    const selected = this.code(choice.selector, scope);
    const option = typeof selected === "object" ? undefined : choice.options[String(selected)];
    if (option !== undefined) return this.code(option, scope);
    const values = Object.values(choice.options).map((one = "null") => this.code(one, scope));
    return merged(unknownsIn([selected, ...values]));
  }

  private calculate(code: string, scope: Scope): Value {
    const values: Value[] = [];
    const question = rewriteCode(code, (steps) => {
      const value = this.reference(steps, scope, code);
      return value === undefined ? undefined : argument(values.push(value) - 1);
    });
    const unknowns = unknownsIn(values);
    const telling = code.replace(BY_KEY, "");
    const calls = [...telling.matchAll(/(\w+)\(/g)].map(([, name = ""]) => name);
    const opaque = !calls.every((name) => STRUCTURAL.test(name)) || /[?<!]|[^=]>|==| if /.test(telling);
    if (unknowns.some(({ unseen }) => unseen) || (unknowns.length > 0 && opaque)) return merged(unknowns);
    const marked = mapLeaves(values, (leaf) =>
      leaf instanceof Unknown ? `@unknown:${unknowns.indexOf(leaf)}@` : leaf,
    );
    const answer = this.calculator.ask(question, marked as Json[]);
    if (answer === undefined) return unknowns.length > 0 ? merged(unknowns) : UNSEEN;
    return mapLeaves(answer, (leaf) => {
      const found = typeof leaf === "string" ? [...leaf.matchAll(MARKER)] : [];
      return found.length > 0 ? merged(found.flatMap(([, at]) => unknowns[Number(at)] ?? [])) : leaf;
    });
  }

  /** `undefined` for a name that the expression itself defines, or that Terraform does. */
  private reference(steps: Traversal, scope: Scope, within?: string): Value | undefined {
    const [root = "", ...inner] = steps;
    if (root in scope) return part(scope[root], inner);
    if (root === "terraform" || root === "ephemeral") return UNSEEN;
    const [id, rest] = splitReference(steps);
    if (root === "var") return part(this.names.valueOf(id), rest);
    if (!this.names.nodes.has(id)) return root === "data" || root === "module" ? UNSEEN : undefined;
    if (root === "local") return part(this.names.valueOf(id), rest);
    const read = (key: InstanceKey | undefined, path: Traversal): Value =>
      root === "module"
        ? this.output(this.names.child(String(inner[0]), key), path, within)
        : this.attribute(instanceOf(id, key), path, within);
    const { scopes, unseen } = this.names.expansionOf(id);
    if (scopes.has(undefined)) return read(undefined, rest);
    const [key, ...path] = rest;
    if (key !== undefined) return read(key, path);
    if (unseen && ![...scopes.keys()].some((each) => this.names.plannedAt(instanceOf(id, each))))
      return UNSEEN;
    const all = [...scopes.keys()].map((each) => [each, read(each, [])] as const);
    const counted = singleBlock(this.names.nodes.get(id))?.count !== undefined;
    return counted ? all.map(([, value]) => value) : (Object.fromEntries(all) as Attributes);
  }

  private output(module: Names | undefined, [name, ...rest]: Traversal, within?: string): Value {
    if (!module) return UNSEEN;
    if (name !== undefined) return part(module.valueOf(`output.${name}`), rest);
    const names = [...module.nodes.keys()].flatMap((id) => /^output\.(.*)/.exec(id)?.[1] ?? []);
    return Object.fromEntries(mentioned(names, within).map((one) => [one, module.valueOf(`output.${one}`)]));
  }

  private attribute(address: Address, steps: Traversal, within?: string): Value {
    const planned = this.names.plannedAt(address);
    if (planned && steps.length > 0) return select(planned, steps) ?? null;
    if (planned)
      return Object.fromEntries(mentioned(Object.keys(planned), within).map((name) => [name, planned[name]]));
    const change = isResource(address) ? this.names.changeAt(address) : undefined;
    if (!change) return UNSEEN;
    if (steps.length === 0) {
      const names = Object.keys({ id: null, self_link: null, name: null, ...change.before, ...change.after });
      return Object.fromEntries(
        mentioned(names, within).map((name) => [name, this.attribute(address, [name])]),
      );
    }
    const declared = select(change.after, steps) ?? undefined;
    if (declared !== undefined) return declared;
    if (!stays(change)) return new Unknown([change.address]);
    // What an edit does to another provider's resource, such as a `random_id`, only that provider knows.
    const uncertain =
      !change.type.startsWith("google_") && (change.action === "update" || change.unseen.length > 0);
    const stored = select(change.before, steps);
    return uncertain || stored === undefined ? new Unknown([change.address], true) : stored;
  }
}

function part(value: Value | undefined, steps: Traversal): Value {
  const found = select(value, steps);
  return found === undefined ? UNSEEN : found;
}

/** Of a whole object, an expression needs only the names that it has. */
function mentioned(names: string[], code: string | undefined): string[] {
  const words = code === undefined ? undefined : new Set(code.match(/[\w-]+/g));
  return names.filter((name) => words?.has(name) ?? true);
}

function merged(unknowns: Unknown[]): Unknown {
  const unseen = unknowns.length === 0 || unknowns.some((unknown) => unknown.unseen);
  return new Unknown([...new Set(unknowns.flatMap(({ sources }) => sources))], unseen);
}

function mapLeaves(value: Value, change: (leaf: Value) => Value): Value {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change));
  return isObject(value) ? mapValues(value, (item) => mapLeaves(item ?? null, change)) : change(value);
}
