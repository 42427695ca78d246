/** Holds a phase's plan to the user's own. This is what makes a converted module or a stand-in trustworthy. */

import { isDeepStrictEqual } from "node:util";
import { type Address, isOwn } from "../core/address";
import { listed } from "../core/words";
import type { Phase, Refusal } from "../core/step";
import { groupBy } from "../core/collections";
import { isBlank, isObject, topOf } from "../core/value";
import { PLACEHOLDER } from "../render/edits/omit";
import { type Plan, type ResourceChange, writesOf } from "../terraform/plan-file";

/** What the plan of a phase would do that is neither in the user's plan nor one of the phase's own edits. */
export function straysOf(
  own: Plan,
  planned: Plan,
  { edits, steps }: Pick<Phase, "edits" | "steps">,
): Refusal[] {
  const wanted = new Map(writesOf(own).map((resource) => [identityOf(resource), resource]));
  const editsAt = groupBy(edits, ({ at }) => keyless(at));
  const stepped = new Set(steps.map(({ at }) => keyless(at)));

  const replaced = new Set(
    steps.filter(({ does }) => does.startsWith("replace")).map(({ at }) => keyless(at)),
  );

  const strayIn = (resource: ResourceChange): string | undefined => {
    const { address, previous_address = address, change } = resource;
    const leaked = changedIn(resource).filter((name) =>
      JSON.stringify(change.after?.[name] ?? null).includes(PLACEHOLDER),
    );
    if (leaked.length > 0) return `write ${listed(leaked)} of ${address} before what it needs exists`;
    if (isOwn(address) || isOwn(previous_address) || change.actions[0] === "no-op") return undefined;
    const [theirs, made] = [wanted.get(identityOf(resource)), editsAt.get(keyless(address)) ?? []];
    // A step may be a replacement that the provider would have overlooked.
    if (made.some(({ op }) => op === "replaceWith") || replaced.has(keyless(address))) return undefined;
    const extra = ["delete", "create"].find(
      (one) => change.actions.includes(one) && !theirs?.change.actions.includes(one),
    );
    if (extra) return `${change.actions.length > 1 ? "replace" : extra} ${address}`;
    // The new object of a replacement shares nothing with the old one, so the user's plan bounds no update of that.
    if (change.actions[0] !== "update" || theirs?.change.actions.includes("delete")) return undefined;
    const allowed = [
      ...(theirs ? changedIn(theirs, true) : []),
      ...made.flatMap((edit) => ("path" in edit ? [topOf(edit.path)] : [])),
    ];
    // One setting may have the provider empty another.
    const isOurs = made.length > 0 || stepped.has(keyless(address));
    const names = changedIn(resource).filter(
      (name) => !allowed.includes(name) && !(isOurs && isBlank(change.after?.[name])),
    );
    return names.length > 0 ? `change ${listed(names)} of ${address}` : undefined;
  };

  return writesOf(planned).flatMap((resource) => {
    const stray = strayIn(resource);
    if (stray === undefined) return [];
    const breaks = `The next phase would ${stray}, which a plan of your own config would not.`;
    const instead = `If the cloud has just changed, run the same command again. Otherwise split the edit by hand: "cdktf-safe-migrate check" on your plan says what goes in each apply.`;
    return [{ rule: "stray-change", at: resource.address, breaks, instead }];
  });
}

/** A phase may give a block a `count` of one or none. */
function keyless(address: Address): Address {
  return address.replace(/\[0\]$/, "");
}

function identityOf({ address, deposed = "" }: ResourceChange): string {
  return `${keyless(address)} ${deposed}`;
}

/** The attributes that get another value. Those that are not known yet count only if `withUnknown`. */
function changedIn(
  { change: { before, after, after_unknown } }: ResourceChange,
  withUnknown = false,
): string[] {
  const unknown = isObject(after_unknown) ? after_unknown : {};
  return Object.keys({ ...before, ...after, ...unknown }).filter((name) => {
    if (unknown[name] === true) return withUnknown;
    const isPartly = withUnknown && JSON.stringify(unknown[name] ?? null).includes("true");
    const [old, wanted] = [before?.[name], after?.[name]];
    return isPartly || !(isDeepStrictEqual(old, wanted) || (isBlank(old) && isBlank(wanted)));
  });
}
