/** The two rules that follow from what settings need. */

import { type Change, comes, stays } from "../../core/change";
import type { Changes, Side } from "../../core/changes";
import { type Findings, refusal, type Rule, runsBefore, step, stepOf } from "../../core/findings";
import { textAt } from "../../core/value";
import { stopOf } from "../../core/walk";
import { requestOf } from "../catalog/catalog";
import { asStored } from "../failed-updates";
import { label } from "../label";
import { SQL_INSTANCE } from "../types";
import { type Condition, type Need, NEEDS } from "./needs";
import { holdOf, isEdited, isKnownNow, providerOf } from "./values";

interface Pair {
  readonly need: Need;
  /** What has the feature, and what has to have what it needs. They are one, unless the need has an `of`. */
  readonly user: Change;
  readonly owner: Change;
}

function pairsOf(changes: Changes): Pair[] {
  return NEEDS.flatMap((need) =>
    changes.ofType(need.type).flatMap((user) => {
      const owners = !user.after ? [] : need.of ? changes.targets(user, "after", need.of) : [user];
      return owners
        .filter((owner) => owner.after && (user.action !== "none" || owner.action !== "none"))
        .map((owner) => ({ need, user, owner }));
    }),
  );
}

/** An end state that is invalid across two settings. */
export const unmetNeeds: Rule = {
  id: "google-limits",
  consentable: true,
  *find(changes) {
    for (const { need, user, owner } of changes.fact(pairsOf)) {
      const { feature, needs, exceptNew } = need;
      const isUnmet = (side: Side): boolean => feature.holds(user, side) && !needs.holds(owner, side);
      if (!isUnmet("after") || !isKnownNow(user, feature.path) || !isKnownNow(owner, needs.path)) continue;
      // What Google has already accepted is no reason to refuse.
      if (comes(user) ? exceptNew : isUnmet("before")) continue;
      const elsewhere = owner === user ? "" : ` on ${label(owner)}`;
      yield refusal(
        user.action === "none" ? owner : user,
        `Google would reject ${feature.says} on ${label(user)}, which needs ${needs.says}${elsewhere}.`,
        `Change ${needs.path}${elsewhere} in the same edit, or else ${feature.path}.`,
      );
    }
  },
};

/** What is needed comes first and goes last. Where Terraform or the provider has it the other way, each gets an apply. */
export function* orderOfNeeds(changes: Changes): Findings {
  yield* afterFailure(changes);
  for (const { need, user, owner } of changes.fact(pairsOf)) {
    if (!stays(user) || !stays(owner)) continue;
    const { feature, needs, apart } = need;
    const [used, met] = [feature.holds(user, "after"), needs.holds(owner, "after")];
    if (used !== met || feature.holds(user, "before") === used || needs.holds(owner, "before") === met)
      continue;
    const [first, next] = used ? [needs, feature] : [feature, needs];
    if (user === owner && !(apart && used) && !isSentLater(changes, user, first, next)) continue;
    // Terraform updates a resource after the one that it names.
    if (user !== owner && used) continue;
    const why = `${feature.says.replace(/^./, (letter) => letter.toUpperCase())} needs ${needs.says}, and one apply would not keep to that.`;
    const [early, late] = used ? [owner, user] : [user, owner];
    const start = stopOf(early, first.path, "first");
    const end = stepOf(late, next.path);
    yield step(start, { says: `${used ? "turn on" : "turn off"} ${first.says} of ${label(early)}` });
    const until = [holdOf(late, next.path, first.path)];
    yield step(end, { says: `${used ? "turn on" : "remove"} ${next.says} of ${label(late)}`, why, until });
    yield runsBefore(start, end);
  }
}

/** Those who tried such a pair on an SQL instance in one apply have a state that shows it as done. */
function* afterFailure(changes: Changes): Findings {
  const rows = changes.mayBeStale ? NEEDS.filter(({ type }) => type === SQL_INSTANCE) : [];
  for (const { feature, needs, apart } of rows) {
    for (const change of changes.ofType(SQL_INSTANCE).filter(stays)) {
      const isOff = (side: Side): boolean =>
        textAt(change[side], feature.path) === "false" && !needs.holds(change, side);
      const isDoubtful = apart
        ? feature.holds(change, "before")
        : isOff("before") && isOff("after") && isSentLater(changes, change, feature, needs);
      if (isDoubtful && textAt(change.before, needs.path) !== undefined && !isEdited(change, needs.path))
        yield* asStored(changes, change, needs.path, "hasOneOf");
    }
  }
}

function isSentLater(changes: Changes, change: Change, first: Condition, next: Condition): boolean {
  const [one, other] = [first, next].map(({ path }) =>
    requestOf(change.type, path, providerOf(changes, change)),
  );
  return one !== undefined && other !== undefined && one > other;
}
