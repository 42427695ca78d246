import { type Address, blockOf, instanceOf, keyOf } from "../core/address";
import { asTraversal } from "./expression";
import { groupBy } from "../core/collections";
import { isObject, type Json, type JsonObject } from "../core/value";
import type { ModuleConfig, Plan, ResourceChange } from "./plan-file";

const MODULE = /module\.([\w-]+)(?:\[(?:\d+|"(?:[^"\\]|\\.)*")\])?/g;

/** Where `follow` ends at a local, whose expression a plan does not have. */
const LOCAL = "local";

/** How the type ends that an attribute names, where the attribute's own name does not say. */
const NOUNS: Record<string, string> = {
  map: "certificate_map",
  certificates: "manager_certificate",
  default_service: "backend_service",
  target: "proxy",
  ip_address: "address",
};

/** Follows the references in a plan's configuration, through modules' variables and outputs. */
export class PlanReferences {
  private readonly root: ModuleConfig | undefined;
  private readonly resources = new Map<
    ModuleConfig,
    Map<string, NonNullable<ModuleConfig["resources"]>[number]>
  >();
  private instances?: Map<Address, ResourceChange[]>;
  private made?: ResourceChange[];

  constructor(private readonly plan: Plan) {
    this.root = plan.configuration?.root_module;
  }

  /** What the config sets on a resource. Dynamic blocks do not show. */
  expressionsOf(resource: ResourceChange): JsonObject | undefined {
    const config = this.configOf(resource);
    return config && (config.expressions ?? {});
  }

  /** The resource instances that one attribute's value comes from. */
  sourcesOf(resource: ResourceChange, attribute: string): Address[] {
    const config = this.configOf(resource);
    const written = referencesIn(config?.expressions?.[attribute]);
    const walked = written.some((reference) => reference.startsWith("each.value"))
      ? referencesIn(config?.for_each_expression)
      : [];
    const followed = this.follow([...written, ...walked], callsOf(resource.module_address));
    const found = followed.filter((address) => address !== LOCAL);
    if (found.length === 0 && followed.length > 0) return this.behindLocal(resource, attribute);
    // `a[each.key]` shows only as a reference to all of `a`.
    const keyed = written.some((reference) => /^(each\.|count\.index)/.test(reference));
    const sameKey = found.filter((address) => keyed && keyOf(address) === resource.index);
    const narrowed = new Set(sameKey.map(blockOf));
    return [...new Set([...sameKey, ...found.filter((address) => !narrowed.has(blockOf(address)))])];
  }

  /**
   * An unknown link comes from a resource that the plan makes, and that Terraform lists as feeding a change. If just
   * as many of the right type qualify as there are unknown values, those are the ones. Otherwise nobody can tell.
   */
  private behindLocal({ change }: ResourceChange, attribute: string): Address[] {
    const marks = isObject(change.after_unknown) ? change.after_unknown[attribute] : undefined;
    const unknowns = [marks].flat().filter((mark) => mark === true).length;
    const noun = NOUNS[attribute] ?? attribute.replace(/s$/, "");
    this.made ??= madeAndRead(this.plan);
    const candidates = this.made.filter(({ type }) => type.endsWith(`_${noun}`));
    return candidates.length === unknowns ? candidates.map(({ address }) => address) : [];
  }

  private configOf({
    module_address,
    type,
    name,
  }: ResourceChange): NonNullable<ModuleConfig["resources"]>[number] | undefined {
    const module = this.moduleAt(callsOf(module_address));
    if (!module) return undefined;
    if (!this.resources.has(module)) {
      this.resources.set(module, new Map(module.resources?.map((resource) => [resource.address, resource])));
    }
    return this.resources.get(module)?.get(`${type}.${name}`);
  }

  private moduleAt(calls: string[]): ModuleConfig | undefined {
    return calls.reduce((module, call) => module?.module_calls?.[callName(call)]?.module, this.root);
  }

  private follow(references: string[], calls: string[]): Address[] {
    // Terraform lists each reference together with all its prefixes.
    const longest = references.filter(
      (one) => !references.some((other) => other.startsWith(`${one}.`) || other.startsWith(`${one}[`)),
    );
    return longest.flatMap((reference) => {
      const [root, name = "", third, fourth] = asTraversal(reference) ?? [];
      const indexed = reference.startsWith(`${String(root)}.${name}[`);
      if (root === LOCAL) return [LOCAL];
      if (root === "var") {
        const [outer, call] = [calls.slice(0, -1), calls.at(-1)];
        if (call === undefined) return [];
        return this.follow(
          referencesIn(this.moduleAt(outer)?.module_calls?.[callName(call)]?.expressions?.[name]),
          outer,
        );
      }
      if (root === "module") {
        const inner = [...calls, instanceOf(`module.${name}`, indexed ? third : undefined)];
        return this.follow(
          referencesIn(this.moduleAt(inner)?.outputs?.[(indexed ? fourth : third) ?? ""]?.expression),
          inner,
        );
      }
      const block = [...calls, `${String(root)}.${name}`].join(".");
      this.instances ??= groupBy(this.plan.resource_changes ?? [], ({ address }) => blockOf(address));
      const instances = (this.instances.get(block) ?? []).filter(({ change }) => change.after !== null);
      return instances.filter(({ index }) => !indexed || index === third).map(({ address }) => address);
    });
  }
}

function madeAndRead({ relevant_attributes = [], resource_changes = [] }: Plan): ResourceChange[] {
  const read = new Set(relevant_attributes.map(({ resource }) => resource));
  return resource_changes.filter(
    ({ address, change }) =>
      change.actions.includes("create") && (read.has(address) || read.has(blockOf(address))),
  );
}

function callsOf(moduleAddress = ""): string[] {
  return moduleAddress.match(MODULE) ?? [];
}

function callName(call: string): string {
  return blockOf(call).slice("module.".length);
}

function referencesIn(expression: Json | undefined): string[] {
  if (Array.isArray(expression)) return expression.flatMap(referencesIn);
  if (!isObject(expression)) return [];
  // For a config in JSON, a template is listed as a constant too.
  if (Array.isArray(expression.references)) return expression.references as string[];
  return "constant_value" in expression ? [] : Object.values(expression).flatMap(referencesIn);
}
