import { type Address, blockOf, declarationOf, OWN } from "./address";
import { type Change, mergedOptions, type Options } from "./change";
import { groupBy } from "./collections";
import { digest } from "./digest";
import {
  type Attributes,
  forEachLeaf,
  lastName,
  type Path,
  textAt,
  topOf,
  Unknown,
  type Value,
} from "./value";

export type Side = "before" | "after";

/** One resource naming another. */
export interface Link {
  readonly from: Change;
  /** The top-level attribute that holds the name. */
  readonly attribute: string;
  readonly path: Path;
  readonly to: Change;
}

/** Another stack of the same app. */
export interface Neighbour {
  readonly stack: string;
  readonly dependsOnUs: boolean;
  /** Whether the same command deploys it, so that a phase can wait for it. */
  readonly isInRun: boolean;
  /** As its config has them. */
  readonly resources: { readonly address: Address; readonly type: string; readonly attributes: Attributes }[];
  /** As its state has them. */
  readonly holds: Neighbour["resources"];
}

export interface Time {
  readonly now: number;
  /** The clocks in the state. Absent where we keep none, so that time is the user's to keep. */
  readonly clocks?: Record<string, string>;
}

/** What rules may know besides the resources. */
export interface Context {
  /** By the address of a block or of an instance. */
  readonly options: Record<Address, Options | undefined>;
  /** The optional settings that each block declared in the last deploy. */
  readonly declaredBefore: Record<Address, Path[] | undefined>;
  /** What a failed phase was updating, where the state has not been refreshed since. */
  readonly unfinished?: Record<Address, Path[] | undefined>;
  /** The objects that the state has with `create_before_destroy`, whatever the config says now. */
  readonly storedFlags?: ReadonlySet<Address>;
  /** The name of the stack. */
  readonly stack?: string;
  /** These are the changes of one phase. Where the whole edit ends has been judged already. */
  readonly isPhase?: boolean;
  /** Such as "7.33.0", if it is known. */
  readonly providerVersion?: string;
  /** The engine adds this. */
  readonly time?: Time;
  neighbours(): Neighbour[];
}

/** How a provider's resources name each other. */
export interface Naming {
  /** False for an attribute in which a resource names itself, or holds free text. */
  mayLink(attribute: string): boolean;
  /** Whether `text`, found at `path` in the attributes `from`, names `target`, whose name it ends in. */
  names(text: string, path: Path, from: Attributes, target: Change, known: Attributes): boolean;
}

const OWN_ADDRESS = new RegExp(`^(.*)_${OWN}_(?:kept_(\\w+)|next_|twin)`);

/** Most attributes are the same objects in every stage and phase. */
const MENTIONS = new WeakMap<Attributes, Set<string>>();

function mentionsIn(attributes: Attributes): Set<string> {
  const known = MENTIONS.get(attributes);
  if (known) return known;
  const found = new Set<string>();
  forEachLeaf(attributes, (leaf) => {
    if (leaf instanceof Unknown) for (const source of leaf.sources) found.add(source);
    else if (typeof leaf === "string" && leaf !== "") found.add(lastName(leaf));
  });
  MENTIONS.set(attributes, found);
  return found;
}

/** Every Google resource of a stack, unchanged ones too. Links are worked out only when a rule asks for them. */
export class Changes {
  private readonly byAddress: Map<Address, Change>;
  private readonly byType: Map<string, Change[]>;
  private readonly byName: Partial<Record<Side, Map<string | undefined, Change[]>>> = {};
  private readonly mentions: Partial<Record<Side, Map<string, Change[]>>> = {};
  private readonly users = { before: new Map<Change, Link[]>(), after: new Map<Change, Link[]>() };
  private readonly outgoing = {
    before: new Map<Change, Map<Change, Link[]>>(),
    after: new Map<Change, Map<Change, Link[]>>(),
  };
  private readonly facts = new Map<unknown, unknown>();

  constructor(
    readonly all: readonly Change[],
    readonly context: Context,
    private readonly naming: Naming,
  ) {
    this.byAddress = new Map(all.map((change) => [change.address, change]));
    this.byType = groupBy(all, (change) => change.type);
  }

  at(address: Address): Change | undefined {
    return this.byAddress.get(address);
  }

  ofType(...types: readonly string[]): Change[] {
    return types.flatMap((type) => this.byType.get(type) ?? []);
  }

  /** The same resources, with some replaced, added, or dropped by mapping their address to `undefined`. */
  with(replacements: ReadonlyMap<Address, Change | undefined>): Changes {
    if (replacements.size === 0) return this;
    const merged = new Map([...this.byAddress, ...replacements]);
    const all = [...merged.values()].filter((change) => change !== undefined);
    return new Changes(all, this.context, this.naming);
  }

  withContext(fields: Partial<Context>): Changes {
    return new Changes(this.all, { ...this.context, ...fields }, this.naming);
  }

  /** Whether these come from the state as it was last saved, which may lag behind the cloud. */
  get mayBeStale(): boolean {
    return this.context.unfinished !== undefined;
  }

  /** Whether the last run failed while it was updating a resource, so that the state may show that update as done. */
  mayHaveFailed({ address }: Change): boolean {
    return this.context.unfinished?.[address] !== undefined;
  }

  /** The optional settings that a resource's block declared in the last deploy. */
  declaredBefore({ address, declaredAt }: Change): Path[] {
    return this.context.declaredBefore[blockOf(declaredAt ?? address)] ?? [];
  }

  /** Works out something that several rules need, once. */
  fact<T>(of: (changes: Changes) => T): T {
    if (!this.facts.has(of)) this.facts.set(of, of(this));
    return this.facts.get(of) as T;
  }

  /** The addresses that have options for an object, the most general first. It may be parked at one of ours. */
  configuredAs(address: Address): Address[] {
    const declared = this.at(address)?.declaredAt ?? address;
    const [, block = blockOf(declared), parked] = OWN_ADDRESS.exec(declared) ?? [];
    const { options } = this.context;
    // The address of a twin does not say which instance it stands in for, nor does that of a successor in a plan.
    const isAny = this.context.isPhase === true || declared.includes(`${OWN}_twin`);
    const isOriginal = (one: Address): boolean =>
      parked ? parked.split("_").includes(digest(one, 6)) : isAny && blockOf(one) === block;
    const original = block === blockOf(declared) ? [] : Object.keys(options).filter(isOriginal);
    const all = new Set([declarationOf(block), block, ...original, declared, address]);
    return [...all].filter((one) => options[one]);
  }

  optionsOf({ address }: Change): Options {
    return this.configuredAs(address).reduce<Options>(
      (all, one) => mergedOptions(all, this.context.options[one] ?? {}),
      {},
    );
  }

  soakMinutes(change: Change): number | undefined {
    return this.optionsOf(change).soakMinutes;
  }

  /** The resources that `from` names, in all its attributes or in one. */
  links(from: Change, side: Side, attribute?: string): Link[] {
    const links: Link[] = [];
    const attributes = from[side] ?? {};
    for (const name of attribute === undefined ? Object.keys(attributes) : [attribute]) {
      if (!this.naming.mayLink(name)) continue;
      const visit = (leaf: Value, path: Path): void => {
        for (const to of this.named(leaf, path, from, side))
          links.push({ from, attribute: topOf(path), path, to });
      };
      forEachLeaf(attributes[name], visit, name);
    }
    return links;
  }

  /** The resources that one attribute of `from` names. */
  targets(from: Change, side: Side, attribute: string): Change[] {
    return [...new Set(this.links(from, side, attribute).map(({ to }) => to))];
  }

  /** The resources that one value in `from` names. */
  named(leaf: Value, path: Path, from: Change, side: Side): Change[] {
    if (leaf instanceof Unknown) {
      return leaf.sources.flatMap((source) => this.at(source) ?? []);
    }
    if (typeof leaf !== "string" || leaf === "") return [];
    const candidates = this.nameIndex(side).get(lastName(leaf)) ?? [];
    const found = candidates.filter(
      (to) => to !== from && this.naming.names(leaf, path, from[side] ?? {}, to, to[side] ?? to.before ?? {}),
    );
    // Where a new resource takes a deleted one's name, the new config means the new one.
    return found.some((to) => to[side]) ? found.filter((to) => to[side]) : found;
  }

  /** The links that lead to `to`. */
  usersOf(to: Change, side: Side): Link[] {
    let links = this.users[side].get(to);
    if (!links) {
      const index = (this.mentions[side] ??= this.mentionIndex(side));
      const keys = [to.address, textAt(to[side], "name") ?? textAt(to.before, "name") ?? ""];
      const candidates = new Set(keys.flatMap((key) => index.get(key) ?? []));
      links = [...candidates].flatMap((from) => this.linksFrom(from, side).get(to) ?? []);
      this.users[side].set(to, links);
    }
    return links;
  }

  private linksFrom(from: Change, side: Side): Map<Change, Link[]> {
    const known = this.outgoing[side].get(from) ?? groupBy(this.links(from, side), ({ to }) => to);
    this.outgoing[side].set(from, known);
    return known;
  }

  /** For each name and address, the resources that may link to it. */
  private mentionIndex(side: Side): Map<string, Change[]> {
    const index = new Map<string, Change[]>();
    for (const from of this.all) {
      for (const mention of mentionsIn(from[side] ?? {})) {
        if (!index.get(mention)?.push(from)) index.set(mention, [from]);
      }
    }
    return index;
  }

  private nameIndex(side: Side): Map<string | undefined, Change[]> {
    return (this.byName[side] ??= groupBy(
      this.all.filter((change) => side === "after" || change.before),
      (change) => textAt(change[side], "name") ?? textAt(change.before, "name"),
    ));
  }
}
