/** Makes the references to a block find something else in the place of some of its instances. */

import { type Address, blockOf, isInKeyedModule, keyOf, nameOf, OWN } from "../core/address";
import { bodyOf, splitReference } from "../terraform/config";
import { asTraversal, literalCode, type Traversal } from "../terraform/expression";
import type { Draft } from "./draft";

export interface StandIn {
  readonly at: Address;
  /** What takes the instance's place, for its own module. It must not fail in that module's other instances. */
  readonly code: string;
}

/**
 * A reference may be a splat, have a computed key or pass the whole block on, so it is pointed at a local that has the
 * block's shape. Returns that local. `isWhole` says that the block will be gone; `accepts` picks the
 * references, and leaves the order of the blocks alone.
 */
export function standIn(
  draft: Draft,
  standIns: StandIn[],
  isWhole: boolean,
  accepts?: (node: string, rest: Traversal) => boolean,
): string {
  const [{ at } = { at: "" }] = standIns;
  const [module, id] = draft.blockAt(at);
  const stem = `local.${OWN}_${id.replace(".", "_")}_`;
  let number = 0;
  while (module.nodes.has(stem + String(number))) number++;
  const local = stem + String(number);
  const counted = keyOf(at) === undefined && bodyOf(module.nodes, id)?.count !== undefined;
  const readers = new Set<string>();
  for (const node of module.mentioning(nameOf(id)).filter((one) => one !== id)) {
    module.rewrite(node, (steps, written) => {
      const [named, rest] = splitReference(steps);
      if (named !== id || accepts?.(node, rest) === false) return undefined;
      readers.add(node);
      return counted ? `[${local}]${written.slice(id.length)}` : local + written.slice(id.length);
    });
    if (accepts) continue;
    module.relist(node, (item, list) => {
      const [named, [key]] = splitReference(asTraversal(item) ?? []);
      if (named !== id) return item;
      readers.add(node);
      if (list === "depends_on") return local;
      // Only a resource can trigger a replacement.
      return isWhole || standIns.some((one) => key !== undefined && keyOf(one.at) === key) ? undefined : item;
    });
  }
  const block = isWhole ? "null" : counted ? `one(${id})` : id;
  if (readers.size > 0) module.nodes.set(local, `\${${shapeCode(draft, block, standIns)}}`);
  return local;
}

/** Neither `try` nor `? :` will do: one makes a partly unknown object wholly unknown, the other needs equal types. */
function shapeCode(draft: Draft, block: string, standIns: StandIn[]): string {
  const only = (at: Address, code: string, otherwise: string): string =>
    isInKeyedModule(at) ? `[${otherwise}, ${code}][${draft.isAmong([blockOf(at)])} ? 1 : 0]` : code;
  const kind = typeof keyOf(standIns[0]?.at ?? "");
  if (kind === "undefined") return standIns.reduce((rest, { at, code }) => only(at, code, rest), block);
  const entries = standIns.map(({ at, code }) => {
    const key = kind === "number" ? String(keyOf(at)).padStart(9, "0") : (keyOf(at) ?? "");
    return only(at, `{(${literalCode(key)}) = ${code}}`, "{}");
  });
  return kind === "number"
    ? `values(merge({for k, v in ${block} : format("%09d", k) => v}, ${entries.join(", ")}))`
    : `merge(${block}, ${entries.join(", ")})`;
}
