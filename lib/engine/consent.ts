/** Lifts the refusals that the user has consented to. */

import type { Changes } from "../core/changes";
import { isAllowed } from "../core/findings";
import type { Assumption, Refusal, Warning } from "../core/step";
import { type Found, ofKind } from "./found";
import type { Conflict } from "./schedule";

export interface Consented {
  readonly refusals: Refusal[];
  readonly warnings: Warning[];
  readonly assumptions: Assumption[];
  /** The address and the rule of each consent that has lifted a refusal. */
  readonly needed: Set<string>;
}

export function applyConsents(changes: Changes, found: Found[], conflicts: Conflict[]): Consented {
  const declared = (at: string): string => changes.at(at)?.declaredAt ?? at;
  const needed = new Set<string>();
  const refusals: Refusal[] = [];
  const assumptions = ofKind(found, "assumption").map(({ assumption }) => assumption);
  for (const objection of ofKind(found, "refusal")) {
    const {
      by,
      at,
      rule = by.id,
      breaks,
      instead,
      consents = by.consentable ? [{ at, rule }] : [],
    } = objection;
    const given = consents.filter((consent) => isAllowed(changes, consent));
    for (const consent of given)
      for (const address of changes.configuredAs(consent.at)) needed.add(`${address} ${consent.rule}`);
    // Phases that break a circle at some point are bound to be out of order.
    const follows = conflicts.length > 0 && "check" in by && consents.length === 0;
    if (given.length > 0 || follows) continue;
    const refusal = { rule, at: declared(at), breaks, instead, consentable: consents.length > 0 };
    if (!objection.unless) refusals.push(refusal);
    for (const condition of objection.unless ?? [])
      assumptions.push({ at: condition.at, that: "passes", condition, refusal });
  }
  // A rule that refuses one of the steps for good says more than that they have no order.
  const explained = new Set(refusals.flatMap(({ at, consentable }) => (consentable ? [] : [at])));
  for (const { refusal, steps } of conflicts)
    if (!steps.some(({ at }) => explained.has(declared(at)))) refusals.push(refusal);

  const warnings = ofKind(found, "warning").map(({ by, at, says }) => ({
    rule: by.id,
    at: declared(at),
    says,
  }));
  return {
    refusals: distinct(refusals),
    warnings: distinct(warnings),
    assumptions: distinct(assumptions),
    needed,
  };
}

/** An invariant may find the same in several phases. */
function distinct<T>(items: T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}
