/** Verdicts from Terraform's plans. `plan`, `deploy` and `check` have no others. */

import { moduleCallOf } from "../core/address";
import type { Changes, Context } from "../core/changes";
import { readLedger } from "../core/ledger";
import type { Location, State } from "../core/state";
import type { Refusal } from "../core/step";
import { checkApply } from "../engine/check-apply";
import { asWritten, decide, type Verdict } from "../engine/verdict";
import { linked } from "../google/links";
import { type Migration, rendered } from "../render/migration";
import { planTimeChecks } from "../synth/migration";
import { type Digests, withModuleRecord } from "../synth/modules";
import { contextOf, type Stack } from "../synth/stack";
import type { Config } from "../terraform/config";
import type { ConfigSource } from "../terraform/config-source";
import { type Plan, refreshedState, writesOf } from "../terraform/plan-file";
import { planChanges } from "../terraform/plan-source";
import { overlay } from "../terraform/refresh";
import { withSource } from "../terraform/with-source";

/**
 * The way to the user's config. `plan` is a plan of that config, and `state` is what the backend holds. `emitted` is
 * for phases that synth writes out: each confirms at plan time that it has the state and the variables of this plan.
 */
export function migrationOf(
  stack: Stack,
  state: State,
  plan: Plan,
  now: number,
  emitted?: { location: Location; variables: Digests },
): Migration {
  const ledger = readLedger(state);
  const [verdict, source] = withSource(stack, stack.config, overlay(state, plan), plan, (one) =>
    decide(changesIn(plan, contextOf(stack, ledger, state), one), { now, clocks: ledger.clocks }),
  );
  const migration = rendered(
    stack,
    verdict,
    source,
    ledger,
    emitted && planTimeChecks([], new Map(), emitted.location),
  );
  return withModuleRecord(stack, state, migration, {
    unsettled: unsettledModules(verdict, plan),
    expected: emitted?.variables,
  });
}

/** The calls in which the last phase still holds back something that a plain apply would do. */
export function unsettledModules({ phases }: Verdict, plan: Plan): string[] {
  const written = new Set(writesOf(plan).map(({ address }) => address));
  const frozen = phases.at(-1)?.edits.filter(({ op, at }) => op === "freeze" && written.has(at));
  return frozen?.flatMap(({ at }) => moduleCallOf(at) ?? []) ?? [];
}

/** Why the saved `plan` of one phase's `config` must not be applied. */
export function checkPhase(stack: Stack, config: Config, plan: Plan, now: number): Refusal[] {
  const state = refreshedState(plan);
  // Other stacks have a say in where the whole edit ends, and that has been judged.
  const context = { ...contextOf(stack, readLedger(state), state), neighbours: () => [], isPhase: true };
  const [refusals] = withSource(stack, config, state, plan, (one) =>
    checkApply(changesIn(plan, context, one), now),
  );
  return refusals;
}

/** The verdict on any plan. `saved` has the config that a saved plan holds, and a folder to work in. */
export function checkPlan(
  plan: Plan,
  options: Context["options"],
  saved?: Pick<Stack, "folder" | "config">,
): Verdict {
  const state = refreshedState(plan);
  const context = {
    options,
    declaredBefore: readLedger(state).declared,
    neighbours: () => [],
  };
  const judge = (changes: Changes): Verdict => asWritten(decide(changes, { now: Date.now() }));
  if (!saved) return judge(linked(planChanges(plan, state), context));
  return withSource(saved, saved.config, state, plan, (one) => judge(changesIn(plan, context, one)))[0];
}

function changesIn(plan: Plan, context: Context, source: ConfigSource): Changes {
  return linked(
    planChanges(plan, refreshedState(plan), (at) => source.changeAt(at)),
    { ...context, providerVersion: source.providerVersion },
  );
}
