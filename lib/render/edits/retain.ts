import {
  type Address,
  blockOf,
  declarationOf,
  instanceOf,
  isInKeyedModule,
  isInModule,
  isOwn,
  keyOf,
  localOf,
  moduleOf,
  OWN,
  typeOf,
} from "../../core/address";
import { digest } from "../../core/digest";
import { type Json, textAt } from "../../core/value";
import type { Body } from "../../terraform/config";
import { literalCode, literalJson } from "../../terraform/expression";
import { CannotHold } from "../cannot-hold";
import type { Draft } from "../draft";
import { ignoredAs, pathsBesides } from "./freeze";
import { type EditKind, type EditOf, oneByOne } from "./kind";

export const retain: EditKind<"retain"> = {
  apply(draft, edits, phase) {
    oneByOne(keepDeclared)(draft, edits, phase);
    oneByOne(keepLinks)(draft, edits, phase);
  },
  describe: ({ at }) => ({ says: `keep ${at} as it is today` }),
};

/**
 * Keeps a deleted resource declared, with every change ignored. If its object has vanished, Terraform would make
 * a new one from the placeholders. The name would then be the placeholder's, which stops the plan.
 */
function keepDeclared(draft: Draft, { at, placeholders, except = [] }: EditOf<"retain">): void {
  if (!placeholders)
    throw new CannotHold(
      at,
      `a deleted ${typeOf(at)} cannot be kept declared`,
      `Deploy the edit with ${at} still declared`,
    );
  const place = canStay(draft, at) ? at : parkingOf(draft, at);
  if (place !== at) draft.move(at, place);

  const before = draft.input.changes.at(at)?.before;
  const where = ["project", "region", "location", "zone"].flatMap((name) => {
    const value = textAt(before, name);
    return value === undefined ? [] : [[name, draft.isSecret(at, name) ? "placeholder" : literalJson(value)]];
  });
  const ignore_changes = except.length > 0 ? pathsBesides(before, except).map(ignoredAs) : "all";
  draft.add(place, {
    ...structuredClone(placeholders),
    ...(Object.fromEntries(where) as Body),
    name: "placeholder",
    provider: providerOf(draft, at, place),
    lifecycle: { ignore_changes },
  });
  draft.require(
    at,
    "postcondition",
    draft.isSecret(at, "name")
      ? 'self.name != "placeholder"'
      : `self.name == ${literalCode(textAt(before, "name") ?? "")}`,
    `${at} is no longer in Google Cloud, so this phase is out of date. Run: npx cdktf-safe-migrate deploy ${draft.input.stack}`,
  );
}

/** One instance cannot stay behind in its block, where references to the whole block would still find it. */
function canStay(draft: Draft, at: Address): boolean {
  if (!draft.findModule(at) || draft.has(at)) return false;
  if (!isInKeyedModule(at)) return keyOf(at) === undefined || (isOwn(at) && keyOf(at) === 0);
  const isCalled = draft.input.changes.all.some(
    ({ address, after }) => after && address.startsWith(moduleOf(at)),
  );
  return isOwn(at) && keyOf(at) === 0 && isCalled;
}

/** In the root module, which is there even if the resource's own module has gone. */
function parkingOf(draft: Draft, at: Address): Address {
  // Consents are found again by these digests, since the address no longer names the module.
  const forms = isInModule(at) ? new Set([at, blockOf(at), declarationOf(at)]) : [at];
  let block = `${blockOf(localOf(at))}_${OWN}_kept_${[...forms].map((one) => digest(one, 6)).join("_")}`;
  // After a revert, the object that was parked first may still be there.
  const isTaken = (): boolean => [block, instanceOf(block, 0)].some((one) => draft.input.stored.has(one));
  while (isTaken()) block += "_again";
  // Between two addresses with no key, `moved` would take the whole block, with its new instances.
  return keyOf(at) === undefined ? instanceOf(block, 0) : block;
}

/** The state has the root's name for a provider. A module has its own, which the block that ours stands beside shows. */
function providerOf(draft: Draft, at: Address, place: Address): Json | undefined {
  const stored = draft.input.stored.get(at)?.provider;
  if (!isInModule(place)) return stored;
  const beside = draft.peek(moduleOf(at) + (localOf(at).split(`_${OWN}`)[0] ?? ""));
  return beside ? beside.provider : stored?.split(".")[0];
}

/** With no references left in the config, only these tell Terraform in which order to delete later. */
function keepLinks(draft: Draft, { at }: EditOf<"retain">): void {
  const { changes } = draft.input;
  const change = changes.at(at);
  if (!change) return;
  for (const { from, to } of [...changes.links(change, "before"), ...changes.usersOf(change, "before")]) {
    if (draft.has(from.address) && draft.has(to.address)) draft.follow(from.address, to.address);
  }
}
