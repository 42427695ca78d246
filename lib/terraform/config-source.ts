import {
  type Address,
  blockOf,
  callsOf,
  type InstanceKey,
  instanceOf,
  keyOf,
  localOf,
  moduleCallOf,
  prefixOf,
} from "../core/address";
import type { Change } from "../core/change";
import { isLedger } from "../core/ledger";
import type { State, Stored } from "../core/state";
import { groupBy } from "../core/collections";
import type { Attributes } from "../core/value";
import type { Calculator } from "./calculator";
import { bodyOf, type Config, isResource, nodesOf } from "./config";
import { ConfigChange } from "./config-change";
import { type Known, ModuleInstance } from "./module-instance";
import { providerVersionOf } from "./provider-version";
import { applyMoves } from "./moves";
import { UNSEEN } from "./resolver";

/** What a plan of the config adds to it. */
export interface Planned {
  readonly variables: Attributes;
  readonly values: Map<Address, () => Attributes>;
}

/** The changes that a config and a state show, with no call to Google. */
export class ConfigSource implements Known {
  /** By the address that each object has once the config's moves are applied. */
  readonly stored: Map<Address, Stored>;
  private readonly root: ModuleInstance;
  private readonly declared = new Map<Address, Change>();
  private readonly imported: Set<Address>;
  readonly providerVersion?: string;
  private instances?: Map<Address, Address[]>;

  constructor(
    config: Config,
    state: State,
    readonly calculator: Pick<Calculator, "ask">,
    private readonly planned?: Planned,
    locked?: string,
  ) {
    const moved = applyMoves(state, config, nodesOf(config)).filter(({ address }) => !isLedger(address));
    this.stored = new Map(moved.map((stored) => [stored.address, stored]));
    this.root = new ModuleInstance(config, "", this, (name) => {
      const value = planned?.variables[name];
      return value === undefined ? UNSEEN : value;
    });
    this.imported = new Set(config.import?.map(({ to }) => to));
    this.providerVersion = providerVersionOf(config, locked);
  }

  /** The Google resources. Those of other providers matter only where one of these reads them. */
  changes(): Change[] {
    const declared = this.googleBlocks().flatMap((block) =>
      [...this.root.expansionOf(block).scopes.keys()].flatMap(
        (key) => this.changeAt(instanceOf(block, key)) ?? [],
      ),
    );
    const addresses = new Set(declared.map(({ address }) => address));
    const others = [...this.stored.values()].filter(
      ({ address, type }) => type.startsWith("google_") && !addresses.has(address),
    );
    // What a module declares shows only in a plan.
    const inModule = (address: Address): boolean => this.root.nodes.has(moduleCallOf(address) ?? "");
    return [...declared, ...others.map((stored) => undeclared(stored, inModule(stored.address)))];
  }

  /** The blocks whose instances only a plan can tell, with the keys that the state has. */
  unseenBlocks(): Map<Address, (InstanceKey | undefined)[]> {
    const unseen = this.googleBlocks().filter((block) => this.root.expansionOf(block).unseen);
    return new Map(unseen.map((block) => [block, [...this.root.expansionOf(block).scopes.keys()]]));
  }

  /** What the config says of a resource, in whichever module that has been installed. */
  changeAt(address: Address): Change | undefined {
    if (!this.declared.has(address)) {
      const module = callsOf(address).reduce<ModuleInstance | undefined>(
        (parent, { name, key }) => parent?.child(name, key),
        this.root,
      );
      const body = module && bodyOf(module.nodes, localOf(address));
      if (!module || !body) return undefined;
      const scope = module.expansionOf(blockOf(localOf(address))).scopes.get(keyOf(address));
      if (!scope) return undefined;
      const stored = this.stored.get(address);
      const change = new ConfigChange({
        address,
        body,
        stored,
        imported: !stored && this.imported.has(address),
        providerVersion: this.providerVersion,
        resolve: (own) => module.resolver.attributes(own, scope),
      });
      this.declared.set(address, change);
    }
    return this.declared.get(address);
  }

  plannedAt(address: Address): Attributes | undefined {
    return this.planned?.values.get(address)?.();
  }

  keysOf(block: Address): (InstanceKey | undefined)[] {
    this.instances ??= groupBy(
      new Set([...(this.planned?.values ?? this.stored).keys()].flatMap(withCalls)),
      blockOf,
    );
    return (this.instances.get(block) ?? []).map(keyOf);
  }

  private googleBlocks(): Address[] {
    return [...this.root.nodes.keys()].filter((id) => id.startsWith("google_") && isResource(id));
  }
}

/** An address, and those of the module instances that it is in. */
function withCalls(address: Address): Address[] {
  return [address, ...callsOf(address).map((_, at, calls) => prefixOf(calls.slice(0, at + 1)).slice(0, -1))];
}

function undeclared({ address, type, attributes, dependencies, tainted }: Stored, stays: boolean): Change {
  return {
    address,
    type,
    action: stays ? "none" : "delete",
    before: attributes,
    after: stays ? attributes : undefined,
    replacedBy: [],
    createsFirst: false,
    tainted,
    unseen: stays ? [""] : [],
    dependedOn: dependencies,
    declares: () => stays,
    written: () => undefined,
  };
}
