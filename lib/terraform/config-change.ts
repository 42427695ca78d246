import { type Address, typeOf } from "../core/address";
import type { Action, Change } from "../core/change";
import { type Body, declaresPath, ignoredPaths, singleBlock } from "./config";
import type { Stored } from "../core/state";
import { mapValues } from "../core/collections";
import {
  type Attributes,
  isObject,
  isWithin,
  type Path,
  satisfies,
  Unknown,
  unknownsIn,
  type Value,
  valuesAt,
} from "../core/value";
import { writerOf } from "../google/catalog/catalog";
import { removesSetting } from "../google/catalog/removal";
import { replacingPaths } from "../google/catalog/replacement";
import { BACKEND_SERVICE, GLOBAL_FORWARDING_RULE } from "../google/types";
import { isFrom, type ProviderVersion } from "../google/versions";

const META = [
  "//",
  "count",
  "for_each",
  "depends_on",
  "provider",
  "lifecycle",
  "provisioner",
  "connection",
  "timeouts",
];

/** What the provider assumes for a `load_balancing_scheme` that is left out. Version 8 changes it. */
function defaultsOf(type: string, version: ProviderVersion | undefined, isNew: boolean): Attributes {
  if (type !== GLOBAL_FORWARDING_RULE && type !== BACKEND_SERVICE) return {};
  if (version === undefined) return isNew ? {} : { load_balancing_scheme: new Unknown([], true) };
  return { load_balancing_scheme: isFrom(version, "8") ? "EXTERNAL_MANAGED" : "EXTERNAL" };
}

interface Outcome {
  readonly action: Action;
  readonly after: Attributes;
  readonly replacedBy: Path[];
  readonly unseen: Path[];
}

export interface Declaration {
  readonly address: Address;
  readonly body: Body;
  readonly stored?: Stored;
  /** An `import` block names it, and the state does not have it yet. */
  readonly imported: boolean;
  /** Absent if only `init` can tell. */
  readonly providerVersion?: ProviderVersion;
  resolve(body: Body): Attributes;
}

/** A resource that the config declares, compared with the state when a rule first looks at it. */
export class ConfigChange implements Change {
  readonly address: Address;
  readonly type: string;
  private known?: Outcome;

  constructor(private readonly declaration: Declaration) {
    this.address = declaration.address;
    this.type = typeOf(this.address);
  }

  get before(): Attributes | undefined {
    return this.declaration.stored?.attributes ?? (this.declaration.imported ? this.after : undefined);
  }

  get action(): Action {
    return this.outcome.action;
  }

  get after(): Attributes {
    return this.outcome.after;
  }

  get replacedBy(): Path[] {
    return this.outcome.replacedBy;
  }

  get unseen(): Path[] {
    return this.outcome.unseen;
  }

  get createsFirst(): boolean {
    return singleBlock(this.declaration.body.lifecycle)?.create_before_destroy === true;
  }

  get tainted(): boolean {
    return this.declaration.stored?.tainted ?? false;
  }

  get hasDeposed(): boolean | undefined {
    return this.declaration.stored?.hasDeposed;
  }

  get dependedOn(): readonly Address[] {
    return this.declaration.stored?.dependencies ?? [];
  }

  declares(path: Path): boolean {
    const { body } = this.declaration;
    return declaresPath(body, path) || ignoredPaths(body).some((ignored) => isWithin(path, ignored));
  }

  written(attribute: string): Value | undefined {
    return this.after[attribute];
  }

  private get outcome(): Outcome {
    if (!this.known) {
      // Terraform reports a cycle. Here it only has to end.
      this.known = { action: "none", after: {}, replacedBy: [], unseen: [] };
      this.known = this.compare();
    }
    return this.known;
  }

  private compare(): Outcome {
    const { body, stored, imported, providerVersion } = this.declaration;
    const own = Object.fromEntries(Object.entries(body).filter(([name]) => !META.includes(name)));
    const declared = {
      ...defaultsOf(this.type, providerVersion, !stored),
      ...(withoutNulls(this.declaration.resolve(own)) as Attributes),
    };
    // Only a plan reads an object that is still to be imported, so none of it can be compared.
    if (imported) return { action: "none", after: declared, replacedBy: [], unseen: [""] };
    if (!stored) return { action: "create", after: declared, replacedBy: [], unseen: [] };

    const before = stored.attributes;
    const unseen: Path[] = [];
    const assumed = assumeUnchanged(declared, before, "", unseen) as Attributes;
    const ignored = ignoredPaths(body);
    const after = ignored.reduce((attributes, path) => carryOver(attributes, before, path), assumed);
    const seen = { unseen: unseen.filter((path) => !ignored.some((outer) => isWithin(path, outer))) };
    const version = providerVersion ?? writerOf(this.type, before);
    const replacedBy = replacingPaths(this.type, before, after, version);
    if (stored.tainted || replacedBy.length > 0)
      return { ...seen, action: "replace", after: assumed, replacedBy };
    const same = satisfies(before, after) && !removesSetting(this.type, before, after, version);
    return { ...seen, action: same ? "none" : "update", after, replacedBy };
  }
}

/** To write null is to leave an attribute out. */
function withoutNulls(value: Value): Value {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([name, item]) =>
      item === null || item === undefined ? [] : [[name, withoutNulls(item)]],
    ),
  );
}

/** Puts the state's value in place of each one that only a plan can see, and notes where. */
function assumeUnchanged(declared: Value, stored: Value | undefined, path: Path, unseen: Path[]): Value {
  if (!unknownsIn(declared).some((unknown) => unknown.unseen)) return declared;
  if (Array.isArray(declared)) {
    const items = Array.isArray(stored) ? stored : [];
    const spare = items.filter((item) => !declared.some((other) => satisfies(item, other)));
    return declared.map((item) => {
      if (unknownsIn(item).length === 0) return item;
      // The state orders a set in its own way, so look for the member that the known parts fit.
      const [match] = spare.splice(
        Math.max(
          0,
          spare.findIndex((other) => satisfies(other, knownPart(item))),
        ),
        1,
      );
      return assumeUnchanged(item, match, path, unseen);
    });
  }
  if (isObject(declared)) {
    const attributes = isObject(stored) ? stored : {};
    return mapValues(declared, (item, name) =>
      assumeUnchanged(item ?? null, attributes[name], path ? `${path}.${name}` : name, unseen),
    );
  }
  unseen.push(path);
  return stored === undefined ? declared : stored;
}

function knownPart(value: Value): Value {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([, item]) => !(item instanceof Unknown)));
}

/** `after` with the state's value at `path`, as `ignore_changes` has it. */
function carryOver(after: Attributes, before: Attributes, path: Path): Attributes {
  if (path === "") return before;
  const [name = "", ...rest] = path.split(".");
  if (rest.length === 0) return { ...after, [name]: before[name] };
  const [[inner], [stored]] = [valuesAt(after, name), valuesAt(before, name)];
  if (!isObject(inner) || !isObject(stored)) return after;
  const carried = carryOver(inner, stored, rest.join("."));
  return { ...after, [name]: Array.isArray(after[name]) ? [carried] : carried };
}
