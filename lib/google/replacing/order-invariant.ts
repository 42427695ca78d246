import { type Change, comes, goes, stays } from "../../core/change";
import type { Changes } from "../../core/changes";
import { type Invariant, type Objection, refusal, type Remark } from "../../core/findings";
import { textAt, unknownsIn } from "../../core/value";
import { listed } from "../../core/words";
import { CHAIN_TYPES } from "../catalog/catalog";
import { label, replacementCause } from "../label";
import { mismatchedServices } from "../load-balancing/schemes";
import { SUBNETWORK } from "../types";
import { NAMED_TYPES, nameHolders } from "./identity";
import { KEPT_IN_USE, linksTo, stillNames } from "./users";

/** Nothing is deleted while it is in use, no name is taken twice, and what is deleted to be made again can be made. */
export const orderInvariant: Invariant = {
  id: "no-safe-order",
  consentable: false,
  *check(apply) {
    for (const old of apply.ofType(...KEPT_IN_USE).filter(goes)) yield* inUse(apply, old);
    for (const change of apply.ofType(...NAMED_TYPES).filter(comes)) yield* nameTaken(apply, change);
    for (const change of apply.all.filter(({ action }) => action === "replace"))
      yield* cannotBeMade(apply, change);
  },
};

function* inUse(apply: Changes, old: Change): Iterable<Objection> {
  const isReplaced = old.action === "replace";
  // Whether a subnetwork may be replaced under its users is the user's to decide.
  if (isReplaced && (old.type === SUBNETWORK || old.createsFirst)) return;
  const links = linksTo(apply, old).filter(({ from }) => stays(from));
  const [link] = links;
  if (!link) return;
  const users = listed(links.map(({ from }) => label(from)));
  if (isReplaced) {
    const breaks = `${replacementCause(old)} would delete ${label(old)}, which Google refuses while ${users} uses it.`;
    const instead = old.tainted
      ? `Run "terraform untaint" on the address that "terraform show" marks as tainted. To make it anew, give it a new name.`
      : "Declare the new one as a second resource with a new name, point the users at it, and drop the old one, all in one edit.";
    yield { ...refusal(old, breaks, instead), rule: "replace-in-use" };
  } else {
    const user = link.from.declaredAt ?? link.from.address;
    const instead = stillNames(apply, link)
      ? `Keep it, or change ${link.attribute} of ${user} in the same edit.`
      : `Change ${link.attribute} of ${user} in one apply, and delete it in the next.`;
    const breaks = `${users} still uses ${label(old)}, so Google would refuse to delete it.`;
    yield { ...refusal(old, breaks, instead), rule: "detach-before-delete" };
  }
}

function* nameTaken(apply: Changes, change: Change): Iterable<Remark> {
  // A create that fails on an object that stays does no harm, and may be meant for another provider's project.
  const holder = nameHolders(apply, change).find((other) =>
    other === change ? change.createsFirst : goes(other) || goes(change),
  );
  if (!holder) return;
  yield refusal(
    change,
    `Google would refuse to create ${label(change, textAt(change.after, "name"))} while ${holder.address} has that name.`,
    "Give it another name, or delete the old one in an edit of its own.",
  );
}

function* cannotBeMade(apply: Changes, change: Change): Iterable<Remark> {
  const after = `Terraform would delete ${label(change)}, and could not make it again`;
  const isGone = (address: string): boolean => apply.at(address)?.action === "delete";
  const missing = [
    ...apply.links(change, "after").flatMap(({ to }) => (to.after ? [] : [to.address])),
    ...unknownsIn(change.after).flatMap(({ sources }) => sources.filter(isGone)),
  ];
  if (missing.length > 0 && CHAIN_TYPES.includes(change.type))
    yield refusal(
      change,
      `${after}: it names ${listed(missing)}, which is deleted.`,
      "Keep that, or name another.",
    );
  const services = mismatchedServices(apply, change);
  if (services.length > 0) {
    yield refusal(
      change,
      `${after}: its load_balancing_scheme would not be that of ${listed(services.map((one) => label(one)))}.`,
      "Give the rule and its backend services the same scheme.",
    );
  }
}
