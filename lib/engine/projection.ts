/** Works out what each phase's apply would do, from its edits alone. */

import { type Address, typeOf } from "../core/address";
import { type Change, comes, copyOf, ownChange } from "../core/change";
import type { Changes } from "../core/changes";
import { groupBy, mapValues } from "../core/collections";
import { type Edit, isSoak, type Phase, Reference, type Step, type Wait, type Written } from "../core/step";
import {
  type Attributes,
  blocksAt,
  isObject,
  isWithin,
  mapLeaves,
  satisfies,
  select,
  stepsOf,
  Unknown,
  type Value,
  valuesAt,
  withValue,
} from "../core/value";

/** An object between two applies. */
interface Standing {
  readonly attributes?: Attributes;
  /** Whether it has been made anew, if it is to be. */
  readonly renewed?: boolean;
}

export function project(edit: Changes, phases: Phase[]): Changes[] {
  const edited = new Set(
    phases.flatMap(({ edits, waits, steps }) => [...edits, ...waits, ...steps]).flatMap(addressOf),
  );
  const moving = [
    ...edit.all.filter(({ action, address }) => action !== "none" || edited.has(address)),
    ...ownChanges(edit, phases),
  ];
  const world = new Map<Address, Standing>(
    moving.map(({ address, before }) => [address, { attributes: before }]),
  );
  return phases.map(({ edits, waits }) => {
    for (const wait of waits) {
      const standing = isSoak(wait) ? undefined : world.get(wait.at);
      if (isSoak(wait) || !standing?.attributes) continue;
      const ready = wait.met
        ? standing.attributes
        : withValue(standing.attributes, wait.path, wait.equals ?? "ready");
      world.set(wait.at, { ...standing, attributes: ready });
    }
    const byAddress = groupBy(edits, ({ at }) => at);
    const applied = new Map<Address, Change | undefined>();
    for (const change of moving) {
      const { address } = change;
      const standing = world.get(address) ?? {};
      const one = inPhase(change, standing, byAddress.get(address) ?? [], edit.at(address) !== undefined);
      applied.set(address, one);
      const renewed = standing.renewed === true || (one !== undefined && comes(one));
      world.set(address, { attributes: one && outcomeOf(edit, change, one), renewed });
    }
    return edit.with(applied);
  });
}

function addressOf(item: Edit | Step | Wait): Address[] {
  return "at" in item ? [item.at] : [];
}

/** The resources that only the phases have. */
function ownChanges(edit: Changes, phases: Phase[]): Change[] {
  const own = new Map<Address, Change>();
  for (const one of phases.flatMap(({ edits }) => edits)) {
    if (edit.at(one.at) || (one.op !== "copy" && one.op !== "declare")) continue;
    const after = one.op === "copy" ? { ...edit.at(one.of)?.after, name: one.name } : one.body;
    const made = ownChange(one.at, typeOf(one.at), after);
    if (one.op === "copy")
      own.set(one.at, copyOf(made, { declaredAt: one.of, unseen: edit.at(one.of)?.unseen ?? [] }));
    else own.set(one.at, one.importId ? copyOf(made, { action: "none", before: after }) : made);
  }
  return [...own.values()];
}

/** `undefined` where there is no object before the apply or after it. */
function inPhase(change: Change, standing: Standing, edits: Edit[], isKnown: boolean): Change | undefined {
  const { attributes: before, renewed = false } = standing;
  const has = (...ops: Edit["op"][]): boolean => edits.some(({ op }) => ops.includes(op));
  const as = (action: Change["action"], after: Attributes | undefined): Change =>
    copyOf(change, {
      action,
      before,
      after,
      replacedBy: action === "replace" ? change.replacedBy : [],
      tainted: !renewed && change.tainted,
    });
  const isDeclared = has("retain", "copy", "declare") || (isKnown && change.after && !has("omit"));
  if (!isDeclared) return before && as("delete", undefined);

  const frozen = edits.flatMap((edit) => (edit.op === "freeze" ? [edit.path] : []));
  const withSets = (attributes: Attributes): Attributes =>
    edits.reduce(
      (all, edit) => (edit.op === "set" ? withValue(all, edit.path, valueOf(edit.value)) : all),
      attributes,
    );
  const wanted = change.after ?? {};
  if (!before) return as("create", withSets(wanted));
  const isHeld = (path: string): boolean => frozen.some((outer) => isWithin(path, outer));
  // Terraform replaces a tainted object whatever is ignored.
  const isDue = change.action === "replace" && !renewed && (change.tainted === true || !isHeld(""));
  if (isDue || (has("replaceWith") && !renewed && change.action !== "replace"))
    return as("replace", withSets(wanted));

  const kept = (all: Attributes, path: string): Attributes =>
    withValue(all, path, select(before, stepsOf(path)));
  const after = withSets(has("retain") || isHeld("") ? before : frozen.reduce(kept, wanted));
  return as(
    after === before || (satisfies(before, after) && satisfies(after, before)) ? "none" : "update",
    after,
  );
}

function valueOf(written: Written | undefined): Value {
  if (written instanceof Reference) return new Unknown([written.address]);
  if (Array.isArray(written)) return written.map(valueOf);
  return isObject(written) ? mapValues(written, valueOf) : (written ?? null);
}

/** An object that stays keeps what Google has computed for it, and loses the links that its config has dropped. */
function outcomeOf(edit: Changes, whole: Change, { action, before, after }: Change): Attributes | undefined {
  if (action !== "update" || !before || !after) return action === "none" ? before : after;
  const dropped = edit.links(whole, "before").filter(({ path }) => valuesAt(after, path).length === 0);
  const paths = new Set(dropped.map(({ path }) => path));
  const gone = new Set(
    dropped.flatMap(({ attribute }) => (valuesAt(after, attribute).length > 0 ? [] : [attribute])),
  );
  const computed = Object.fromEntries(Object.entries(before).filter(([name]) => !gone.has(name)));
  return merged(mapLeaves(computed, (leaf, path) => (paths.has(path) ? null : leaf)) as Attributes, after);
}

function merged(old: Attributes, wanted: Attributes): Attributes {
  const values = mapValues(wanted, (value, name) => {
    // An object that is taken over was planned as a create, which knows nothing of what Google computes.
    if (value === undefined) return old[name];
    const [[block, ...more], [stored]] = [blocksAt(wanted, name), blocksAt(old, name)];
    return Array.isArray(value) && block && stored && more.length === 0 ? [merged(stored, block)] : value;
  });
  return { ...old, ...values };
}
