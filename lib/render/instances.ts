/** Takes single instances out of the block that declares them. */

import { type Address, blockOf, declarationOf, isInKeyedModule, keyOf, moduleOf } from "../core/address";
import { groupBy } from "../core/collections";
import { type Body, bodyOf, splitReference } from "../terraform/config";
import { codeOf, formatTraversal, literalCode, rewriteJson } from "../terraform/expression";
import { CannotHold } from "./cannot-hold";
import type { Draft } from "./draft";
import { type StandIn, standIn } from "./stand-in";

/** The body of a block as it is for one instance, with no `count` or `for_each`. */
export function bodyOfInstance(draft: Draft, address: Address): Body {
  const [module, id] = draft.blockAt(address);
  const { "//": _, for_each, count, ...body } = bodyOf(module.nodes, id) as Body;
  if (for_each !== undefined && JSON.stringify(body).includes('"iterator":"each"'))
    throw new CannotHold(
      address,
      "a dynamic block in it calls its iterator `each`",
      "Give the iterator another name",
    );
  const key = literalCode(keyOf(address) ?? null);
  return rewriteJson(body, ([root, name, ...rest]) => {
    const value = name === "value" ? `[for k, v in ${codeOf(for_each)} : v if k == ${key}][0]` : key;
    const isInstance =
      (root === "each" && for_each !== undefined) || (root === "count" && count !== undefined);
    return isInstance ? formatTraversal(`(${value})`, rest) : undefined;
  }) as Body;
}

const takenOut = new WeakMap<Draft, Set<Address>>();

/** Has the config no longer declare these instances. What refers to one gets its stand-in. Returns the locals that hold those. */
export function leaveOut(draft: Draft, standIns: StandIn[]): Map<Address, string> {
  const absent = takenOut.get(draft) ?? new Set();
  takenOut.set(draft, absent);
  for (const { at } of standIns) absent.add(at);
  const locals = new Map<Address, string>();
  for (const [declaration, group] of groupBy(standIns, ({ at }) => declarationOf(at))) {
    const addresses = group.map(({ at }) => at);
    const others = draft
      .instancesOf(declaration)
      .flatMap(({ address, after }) => (after ? [draft.place(address)] : []))
      .filter((address) => !absent.has(address));
    const [first = ""] = addresses;
    const isWhole = others.length === 0 && keyOf(first) === undefined;
    draft.attempt(() => {
      locals.set(declaration, standIn(draft, group, isWhole));
      const [module, id] = draft.blockAt(first);
      if (isWhole) module.nodes.delete(id);
      else narrow(draft, addresses, others);
    });
  }
  return locals;
}

function narrow(draft: Draft, omitted: Address[], others: Address[]): void {
  const [first = ""] = omitted;
  const [module, id] = draft.blockAt(first);
  const body = module.body(id);
  if (body.for_each !== undefined) {
    body.for_each = `\${{for k, v in ${codeOf(body.for_each)} : k => v if !${draft.isAmong(omitted, "k")}}}`;
    return;
  }
  // Terraform moves the other instances of the module to the index 0 by itself, and back when the `count` goes.
  if (body.count === undefined) {
    for (const node of module.nodes.keys())
      module.rewrite(node, (steps, written) =>
        splitReference(steps)[0] === id ? `one(${id})${written.slice(id.length)}` : undefined,
      );
  }
  const counted = module.body(id);
  for (const [prefix, [gap = ""]] of groupBy(omitted, moduleOf)) {
    const kept = others.filter((address) => moduleOf(address) === prefix);
    if (kept.some((address) => Number(keyOf(address)) >= kept.length))
      throw new CannotHold(
        gap,
        "count cannot skip an index",
        `Deploy ${blockOf(gap)} with no instance after ${gap} added`,
      );
    counted.count = isInKeyedModule(gap)
      ? `\${${draft.isAmong([blockOf(gap)])} ? ${kept.length} : ${codeOf(counted.count ?? 1)}}`
      : kept.length;
  }
}
