import { type Address, declarationOf, isOwn, keyOf, localOf, OWN } from "../../core/address";
import { type Change, comes, differs } from "../../core/change";
import type { Edit } from "../../core/step";
import { groupBy } from "../../core/collections";
import { type Json, topOf, unknownsIn } from "../../core/value";
import { bodyOf, ignoredPaths, isResource, splitReference } from "../../terraform/config";
import { codeOf, literalCode, literalJson } from "../../terraform/expression";
import { CannotHold } from "../cannot-hold";
import { type Dependent, dependentsOf } from "../dependents";
import type { Draft } from "../draft";
import { leaveOut } from "../instances";
import type { ModuleDraft } from "../module-draft";
import { freezePath, siblingsOf } from "./freeze";
import type { EditKind } from "./kind";

/** Stands for a value of something that is left out. It must never reach a resource. */
export const PLACEHOLDER = "safe-migrate-placeholder";
/** What a resource's stand-in says truly. Any other value may be a secret. */
const PUBLIC = /^(name|project|region|location|zone|purpose|ip_cidr_range|secondary_ip_range)$/;
const META = ["count", "for_each", "depends_on", "lifecycle", "provisioner", "connection"];

/** Leaves out new resources, and with them whatever is new and needs them. */
export const omit: EditKind<"omit"> = {
  apply(draft, edits, phase) {
    new Omission(draft, phase.edits).run(edits.map(({ at }) => at));
  },
  describe: ({ at }) => ({ says: `do not add ${at} yet` }),
};

class Omission {
  private readonly absent = new Set<Address>();
  private readonly existing: Map<Address, Address[]>;
  private readonly written: Set<string>;
  /** Instances that have turned out to need what is absent. */
  private next: Address[] = [];

  constructor(
    private readonly draft: Draft,
    edits: Edit[],
  ) {
    this.existing = groupBy(draft.input.stored.keys(), declarationOf);
    this.written = new Set(
      edits.flatMap((edit) => (edit.op === "set" ? [`${edit.at} ${topOf(edit.path)}`] : [])),
    );
  }

  run(addresses: Address[]): void {
    const { draft } = this;
    // A twin that this phase has no copy of is absent already.
    this.next = addresses.filter((at) => !isOwn(at) || draft.has(at));
    while (this.next.length > 0) {
      const round = [...new Set(this.next)].filter((at) => !this.absent.has(at));
      this.next = [];
      for (const at of round) this.absent.add(at);
      const standIns = round.map((at) => ({ at: draft.place(at), code: this.standInFor(at) }));
      for (const [declaration, local] of leaveOut(draft, standIns)) {
        const cause = standIns.find(({ at }) => declarationOf(at) === declaration)?.at ?? declaration;
        this.holdDependents(draft.moduleAt(declaration), local, cause, false);
      }
    }
  }

  private standInFor(at: Address): string {
    const { changes } = this.draft.input;
    const { after = {}, type = "" } = changes.at(at) ?? {};
    // What the provider computes shows in no config, so the names come from wherever they can.
    const mentioned = JSON.stringify([...this.draft.moduleAt(this.draft.place(at)).nodes.values()]).matchAll(
      new RegExp(`${localOf(declarationOf(at))}(?:\\[[^\\]]*\\])*\\.(\\w+)`, "g"),
    );
    const names = [
      "id",
      "self_link",
      "name",
      ...Object.keys({ ...changes.ofType(type).find(({ before }) => before)?.before, ...after }),
    ];
    const entries = [...names, ...[...mentioned].map(([, name = ""]) => name)].map((name): [string, Json] => {
      const isKnown = PUBLIC.test(name) && after[name] !== undefined && unknownsIn(after[name]).length === 0;
      return [name, isKnown ? (JSON.parse(JSON.stringify(after[name])) as Json) : PLACEHOLDER];
    });
    return literalCode(Object.fromEntries(entries));
  }

  /** `isLost` says that `start` has no true value at all, so that a plan of the user's config cannot tell who minds. */
  private holdDependents(module: ModuleDraft, start: string, cause: Address, isLost: boolean): void {
    for (const dependent of dependentsOf(module, start, tolerate)) {
      // What depends on a block need not wait for one of its instances.
      const waits = dependent.waits && (isLost || !this.draft.has(cause));
      if (!dependent.module.nodes.has(dependent.id) || (!waits && dependent.attributes.length === 0))
        continue;
      this.draft.attempt(() => {
        this.hold({ ...dependent, waits }, cause, isLost);
      });
    }
  }

  private hold(dependent: Dependent, cause: Address, isLost: boolean): void {
    const { module, id, attributes } = dependent;
    const declaration = module.prefix + id;
    const changes = this.draft.instancesOf(declaration).filter(({ after }) => after);
    if (/^(module|provider)\./.test(id)) {
      if (attributes.length > 0)
        throw new CannotHold(
          cause,
          `${declaration} refers to it`,
          `Deploy the edit with ${declaration} as it is today`,
        );
    } else if (changes.length > 0) this.holdInstances(dependent, changes, isLost);
    else if (!this.existing.has(declaration)) this.drop(dependent, cause);
    else if (isResource(id)) this.keepOther(dependent, this.existing.get(declaration) ?? []);
    else if (attributes.includes("value")) this.keepOutput(id, cause);
  }

  /** Google resources, whose changes say which of their instances need what is absent. */
  private holdInstances(
    { module, id, attributes, waits }: Dependent,
    instances: Change[],
    isLost: boolean,
  ): void {
    const { draft } = this;
    const held = attributes.filter((name) => !META.includes(name));
    for (const change of instances.filter(({ address }) => !this.absent.has(address))) {
      const needing = held.filter(
        (name) => !this.written.has(`${change.address} ${name}`) && (isLost || this.needs(change, name)),
      );
      if (!change.before) {
        if (needing.length > 0 || waits) this.next.push(change.address);
        continue;
      }
      const ignored = ignoredPaths(bodyOf(module.nodes, id) ?? {});
      const busy = siblingsOf(draft, change.address);
      for (const name of needing.filter((one) => !ignored.includes("") && !ignored.includes(one))) {
        // A replacement would be made from the placeholder, so it waits.
        if (comes(change)) draft.extend(change.address, "ignore_changes", "all");
        else freezePath(draft, change, name, isLost ? [] : busy.filter((other) => !this.needs(other, name)));
      }
    }
    this.protect(module, id, held);
  }

  private needs(change: Change, attribute: string): boolean {
    const { changes } = this.draft.input;
    const isUntold = unknownsIn(change.after?.[attribute]).some(
      ({ sources }) => sources.length === 0 || sources.some((source) => this.absent.has(source)),
    );
    const isLinked = changes
      .targets(change, "after", attribute)
      .some(({ address }) => this.absent.has(address));
    return isUntold || (isLinked && (!change.before || differs(change, attribute)));
  }

  /** Another provider's resource keeps what it has, and gets no new instance. */
  private keepOther({ module, id, attributes }: Dependent, instances: Address[]): void {
    const held = attributes.filter((name) => !META.includes(name));
    for (const name of held) module.extend(id, "ignore_changes", name);
    this.protect(module, id, held);
    const body = module.body(id);
    if (attributes.length === 0 || keyOf(instances[0] ?? "") === undefined) return;
    if (body.for_each !== undefined)
      body.for_each = `\${{for k, v in ${codeOf(body.for_each)} : k => v if ${this.draft.isAmong(instances, "k")}}}`;
    else if (body.count !== undefined)
      body.count = `\${length([for k in range(${codeOf(body.count)}) : k if ${this.draft.isAmong(instances, "k")}])}`;
  }

  /** Stops a plan in which a placeholder has got through after all. */
  private protect(module: ModuleDraft, id: string, attributes: string[]): void {
    const ignored = ignoredPaths(bodyOf(module.nodes, id) ?? {});
    for (const name of attributes) {
      const value = bodyOf(module.nodes, id)?.[name];
      if (typeof value !== "string") continue;
      if (ignored.includes("") || ignored.includes(name)) module.body(id)[name] = tolerant(value);
      module.extend(id, "postcondition", {
        condition: `\${!strcontains(jsonencode(self.${name}), "${PLACEHOLDER}")}`,
        error_message: `${name} of ${id} needs something that a later phase creates. Deploy that first, in an edit of its own.`,
      });
    }
  }

  /** Something new that is no Google resource, or a data source, waits as a whole. */
  private drop({ module, id }: Dependent, cause: Address): void {
    module.nodes.delete(id);
    if (id.startsWith("output.")) return;
    const local = `local.${OWN}_${id.replaceAll(".", "_")}`;
    for (const node of [...module.nodes.keys()]) {
      module.rewrite(node, (steps) => (splitReference(steps)[0] === id ? local : undefined));
      module.relist(node, (item, list) =>
        !`${item.replace("[", ".")}.`.startsWith(`${id}.`) ? item : list === "depends_on" ? local : undefined,
      );
    }
    module.nodes.set(local, PLACEHOLDER);
    this.holdDependents(module, local, cause, true);
  }

  /** Other stacks may read the output meanwhile. Its old value is written out unless it is sensitive. */
  private keepOutput(id: string, cause: Address): void {
    const { draft } = this;
    const value = (draft.input.stored.get(id)?.attributes.value ?? null) as Json;
    if (draft.peek(id)?.sensitive || draft.isSecret(id, "value"))
      throw new CannotHold(
        cause,
        `${id} refers to it, and has a value to keep until then`,
        `Deploy the edit without ${id}`,
      );
    Object.assign(draft.body(id), {
      value: literalJson(value),
      depends_on: undefined,
      precondition: undefined,
    });
  }
}

/** A function may reject a placeholder. A collection is left as it is, as `try` would hide what is known of it. */
function tolerate(module: ModuleDraft, id: string): void {
  if (id.startsWith("local.")) module.nodes.set(id, tolerant(module.nodes.get(id) ?? null));
  else module.body(id).value = tolerant(module.body(id).value ?? null);
}

function tolerant(json: Json): Json {
  const isScalar =
    typeof json === "string" &&
    /[([]/.test(json) &&
    !/\bfor\b|[^$]\{|\b(try|merge|concat|values|flatten)\(|\*/.test(json);
  return isScalar ? `\${try(${codeOf(json)}, "${PLACEHOLDER}")}` : json;
}
