import {
  type Address,
  blockOf,
  callsOf,
  declarationOf,
  isInKeyedModule,
  keyOf,
  localOf,
  moduleCallOf,
  prefixOf,
} from "../core/address";
import type { Change } from "../core/change";
import type { Changes } from "../core/changes";
import { isLedger } from "../core/ledger";
import type { Stored } from "../core/state";
import type { Refusal } from "../core/step";
import { groupBy } from "../core/collections";
import type { Json, Path } from "../core/value";
import { bareReferences, type Body, bodyOf, type Config, type Nodes } from "../terraform/config";
import { escape, literalCode, literalJson } from "../terraform/expression";
import { isSensitive } from "../terraform/sensitive";
import { CannotHold, NeedsTheCommand } from "./cannot-hold";
import { ModuleDraft } from "./module-draft";
import { dependencyCode, readCode } from "./wiring";

/** True and false, for a condition that may refer to nothing else. Terraform takes none that refers to nothing. */
export const ALWAYS = 'terraform.workspace != ""';
export const NEVER = 'terraform.workspace == ""';

/** What a phase is drawn from. */
export interface PhaseInput {
  readonly stack: string;
  readonly config: Config;
  /** False if the config does not come from an app that uses the library. */
  readonly adopted?: boolean;
  /** True if the phase goes to a folder that only this run can read, and not to `cdktf.out`. */
  readonly isPrivate?: boolean;
  readonly changes: Changes;
  readonly stored: ReadonlyMap<Address, Stored>;
}

/** A copy of the user's config, with its modules, on its way to becoming a phase. */
export class Draft {
  readonly root: ModuleDraft;
  /** Those of the root module. */
  readonly nodes: Nodes;
  /** Ours. They go in the root module, from where they reach into every other. */
  readonly moved: NonNullable<Config["moved"]> = [];
  readonly imports: NonNullable<Config["import"]>;
  readonly removed: NonNullable<Config["removed"]>;
  /** For an object that this phase declares elsewhere than the rules know it, where that is. */
  private readonly places = new Map<Address, Address>();
  readonly refusals: Refusal[] = [];
  private byDeclaration?: Map<Address, Change[]>;

  constructor(readonly input: PhaseInput) {
    this.root = new ModuleDraft(input.config);
    this.nodes = this.root.nodes;
    this.imports = [...(input.config.import ?? [])];
    this.removed = [...(input.config.removed ?? [])];
  }

  /** Goes on after a hold that cannot be expressed, so that one run finds them all. */
  attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof CannotHold)) throw error;
      this.refusals.push(error.refusal);
    }
  }

  place(address: Address): Address {
    return this.places.get(address) ?? address;
  }

  /** Has Terraform move an object in the state. Edits of `from` then go to the block at `to`. */
  move(from: Address, to: Address): void {
    // Terraform takes one move to an address. The user's has been made by now, or has nothing left to move.
    callsOf(to).forEach((_, at, calls) => {
      const prefix = prefixOf(calls.slice(0, at + 1));
      this.findModule(prefix)?.dropMoveTo(to.slice(prefix.length));
    });
    this.root.dropMoveTo(to);
    this.moved.push({ from, to });
    this.places.set(from, to);
    this.byDeclaration = undefined;
  }

  /** The module that an address is in, if the config calls it and it has been read. */
  findModule(address: Address): ModuleDraft | undefined {
    return callsOf(address).reduce<ModuleDraft | undefined>(
      (module, { name }) => module?.child(name),
      this.root,
    );
  }

  moduleAt(address: Address): ModuleDraft {
    const module = this.findModule(address);
    if (module) return module;
    throw new NeedsTheCommand(address, "it is inside a module that synth has not read", this.input.stack);
  }

  /** The block at this very address, wherever the phase has placed its object. */
  blockAt(address: Address): [module: ModuleDraft, id: string] {
    const [module, id] = [this.moduleAt(address), blockOf(localOf(address))];
    if (!bodyOf(module.nodes, id)) throw new CannotHold(address, "the config does not declare it");
    return [module, id];
  }

  has(address: Address): boolean {
    return this.peek(address) !== undefined;
  }

  /** The block of an instance, to be read only. */
  peek(address: Address): Body | undefined {
    const place = this.place(address);
    const module = this.findModule(place);
    return module && bodyOf(module.nodes, localOf(place));
  }

  /** The block of an instance, ready to be changed. */
  body(address: Address): Body {
    const [module, id] = this.blockAt(this.place(address));
    return module.body(id);
  }

  /** Adds a block for one object. At the index 0 it gets a `count`, which keeps it to its instance of the module. */
  add(address: Address, body: Body): Body {
    if (keyOf(address) === 0)
      body.count ??= isInKeyedModule(address) ? `\${${this.isAmong([blockOf(address)])} ? 1 : 0}` : 1;
    return this.moduleAt(address).add(blockOf(localOf(address)), body);
  }

  /** The changes of all the instances that the block at an address declares, in every instance of its module. */
  instancesOf(address: Address): Change[] {
    this.byDeclaration ??= groupBy(this.input.changes.all, (change) =>
      declarationOf(this.place(change.address)),
    );
    return this.byDeclaration.get(declarationOf(address)) ?? [];
  }

  /** Adds to one of the lists in a block's `lifecycle`. */
  extend(address: Address, list: string, item: Json): void {
    const [module, id] = this.blockAt(this.place(address));
    module.extend(id, list, item);
  }

  check(address: Address, when: "precondition" | "postcondition", condition: string, message: string): void {
    this.extend(address, when, { condition: `\${${condition}}`, error_message: message });
  }

  /** A check whose message is plain text. */
  require(address: Address, when: "precondition" | "postcondition", condition: string, text: string): void {
    this.check(address, when, condition, escape(text));
  }

  /** Whether Terraform has marked what the state holds at a path as sensitive. */
  isSecret(address: Address, path: Path): boolean {
    return isSensitive(this.input.stored.get(address), path);
  }

  /** A value that comes from this path of an object, as Terraform JSON. A secret keeps its mark, and stays out of `cdktf.out`. */
  literal(address: Address, path: Path, value: Json): Json {
    if (value === null || !this.isSecret(address, path)) return literalJson(value);
    if (this.input.isPrivate) return `\${sensitive(${literalCode(value)})}`;
    throw new NeedsTheCommand(
      address,
      `its ${path} is sensitive, and synth writes no secret`,
      this.input.stack,
    );
  }

  /** Has Terraform write each of `earlier` before `address`. */
  follow(address: Address, ...earlier: Address[]): void {
    const from = this.place(address);
    const dependencies = earlier
      .map((first) => this.place(first))
      .filter((to) => declarationOf(to) !== declarationOf(from))
      // Nothing waits for the guard, so it can wait for a whole module, which then stays as it is.
      .map((to) => (isLedger(from) && moduleCallOf(to)) || dependencyCode(this, from, to));
    if (dependencies.length === 0) return;
    const body = this.body(address);
    body.depends_on = [...new Set([...bareReferences(body.depends_on), ...dependencies])];
  }

  /** The code of a condition that is true for these instances of a block, and no other. With no key: for their modules. */
  isAmong(addresses: Address[], key?: string): string {
    const [first = ""] = addresses;
    const own =
      keyOf(first) === undefined
        ? []
        : [key ?? (typeof keyOf(first) === "number" ? "count.index" : "each.key")];
    const outer = isInKeyedModule(first) ? this.moduleAt(first).keysCode() : undefined;
    if (outer === undefined) {
      const keys = addresses.flatMap((address) => keyOf(address) ?? []);
      return own.length > 0 ? `contains(${literalCode(keys)}, ${own.join()})` : "true";
    }
    const wanted = addresses.map((address) => {
      const keys = [...callsOf(address).map((call) => call.key), keyOf(address)];
      return `jsonencode(${literalCode(keys.filter((one) => one !== undefined))})`;
    });
    return `contains([${wanted.join(", ")}], jsonencode(concat(${outer}, [${own.join()}])))`;
  }

  /** The code, for the root module, that reads an attribute of an instance in any module. */
  read(address: Address, ...steps: (string | number)[]): string {
    return readCode(this, "", this.place(address), steps);
  }

  finish(): Config {
    const config = this.root.finish();
    // CDKTF writes a `required_version` only if the user overrides one in.
    const own = config.terraform?.required_version;
    const required_version = `${typeof own === "string" ? `${own}, ` : ""}>= 1.5.0`;
    const some = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);
    return {
      ...config,
      moved: some([...(config.moved ?? []), ...this.moved]),
      import: some(this.imports),
      removed: some(this.removed),
      terraform: { ...config.terraform, required_version },
    };
  }
}
