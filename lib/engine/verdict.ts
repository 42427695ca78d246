/** The engine: changes → normalise → rules → steps → schedule → invariants → consent. It names no resource type. */

import type { Changes, Time } from "../core/changes";
import type { Invariant, Normaliser, Rule } from "../core/findings";
import type { Amendment, Assumption, Phase, Refusal, Warning } from "../core/step";
import { planChecks } from "../google/plan-checks";
import { INVARIANTS, NORMALISERS, RULES } from "../google/rules";
import { applyConsents } from "./consent";
import { addDependencies } from "./dependencies";
import { repeatFailedUpdates } from "./failed-update";
import { type Found, foundBy, ofKind } from "./found";
import { idleOptions } from "./idle-options";
import { normalise } from "./normalise";
import { project } from "./projection";
import { schedule } from "./schedule";
import { StepGraph } from "./step-graph";

/** How to get from a state to a config, or why not. */
export interface Verdict {
  /** One or more, unless there are refusals. */
  readonly phases: Phase[];
  readonly refusals: Refusal[];
  readonly warnings: Warning[];
  readonly amendments: Amendment[];
  readonly assumptions: Assumption[];
  /** As they are once the amendments hold. */
  readonly changes: Changes;
}

export interface Knowledge {
  /** In the order that they run. */
  readonly normalisers: readonly Normaliser[];
  /** In any order. */
  readonly rules: readonly Rule[];
  readonly invariants: readonly Invariant[];
}

export const GOOGLE: Knowledge = { normalisers: NORMALISERS, rules: RULES, invariants: INVARIANTS };

export function decide(given: Changes, time: Time, { normalisers, rules, invariants } = GOOGLE): Verdict {
  const { changes, found: normalised } = normalise(given.withContext({ time }), normalisers);
  const proposed: Found[] = [
    ...normalised,
    // Where two rules word one step, the same one wins whatever their order.
    ...rules
      .toSorted((a, b) => a.id.localeCompare(b.id))
      .flatMap((rule) => foundBy(rule, rule.find(changes))),
  ];
  const amendments = ofKind(proposed, "amendment").map(({ by, at, edits, fixes }) => ({
    edits,
    fixes: fixes && { rule: by.id, at: changes.at(at)?.declaredAt ?? at, ...fixes },
  }));

  const graph = new StepGraph(changes, proposed);
  addDependencies(graph);
  repeatFailedUpdates(graph);
  graph.nest();
  const { phases, conflicts } = schedule(graph, amendments, time);

  const judged = project(changes, phases).flatMap((apply) =>
    invariants.flatMap((invariant) => foundBy(invariant, invariant.check(apply, changes))),
  );
  const { refusals, warnings, assumptions, needed } = applyConsents(
    changes,
    [...proposed, ...judged],
    conflicts,
  );
  // What a refused edit will need is known only once it has been put right.
  const idle = refusals.length > 0 ? [] : idleOptions(changes, phases, needed);
  const allowed = refusals.length > 0 ? [] : phases;
  return {
    phases: allowed,
    refusals,
    warnings: [...warnings, ...idle],
    amendments,
    assumptions: [...assumptions, ...planChecks(changes, allowed, [...normalisers, ...rules])],
    changes,
  };
}

export function refused(verdict: Verdict, ...refusals: Refusal[]): Verdict {
  return { ...verdict, phases: [], refusals: [...verdict.refusals, ...refusals] };
}

/** The verdict on a config that will be applied as it is written: what we would have put right is then a refusal. */
export function asWritten(verdict: Verdict): Verdict {
  const fixes = verdict.amendments.flatMap(({ fixes }) => fixes ?? []);
  return fixes.length > 0 && verdict.phases.length === 1 ? refused(verdict, ...fixes) : verdict;
}
