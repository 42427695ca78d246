/** A verdict as `--format json` prints it. The other formats are drawn from this, so none can show a secret. */

import type { Review } from "../deploy/review";
import type { Runner } from "../deploy/runner";
import { unjudged } from "../engine/unjudged";
import type { Verdict } from "../engine/verdict";
import { shellWord } from "../core/words";
import { consentTo, waitsOf } from "../engine/wording";
import type { PlaceOf } from "../terraform/places";
import type { Plan } from "../terraform/plan-file";
import { Secrets } from "../terraform/sensitive";
import { type Advice, adviceFor } from "./advice";
import { amendedPlan } from "./amended-plan";
import { diffOf, type ResourceDiff } from "./diff";
import { EXIT, type ExitCode } from "./exit-code";
import { withoutSecrets } from "./secrets";

export interface PhaseReport {
  readonly waits: string[];
  readonly steps: {
    rule: string;
    at: string;
    /** `file:line`, where that is known. */
    place?: string;
    /** What the step does to the resource, for programs. */
    does: string;
    says: string;
    why?: string;
    interrupts?: string;
    irreversible?: string;
  }[];
  /** From `check`: how this apply's config differs from the final one. */
  readonly config?: Advice[];
}

export interface Report {
  readonly stack: string;
  readonly verdict: "unchanged" | "safe" | "phases" | "refused" | "failed";
  /** Why it has failed. */
  readonly error?: string;
  readonly phases: PhaseReport[];
  readonly refusals: {
    rule: string;
    at: string;
    place?: string;
    breaks: string;
    instead: string;
    consent?: string;
  }[];
  /** Harm that the phases prevent by departing from the config. */
  readonly prevented: string[];
  readonly warnings: string[];
  /** The deletes and replacements of types that the catalog lacks. */
  readonly unjudged: string[];
  readonly changes: ResourceDiff[];
  readonly next?: string;
}

export interface ReportOptions {
  readonly stack: string;
  /** The user writes the phases, and needs to be told what goes in each. */
  readonly byHand?: boolean;
  /** A consent can be given only as an option. */
  readonly withoutLibrary?: boolean;
  /** Nothing will amend the config, so the plan is what would happen. */
  readonly asWritten?: boolean;
  readonly next?: string;
  readonly warnings?: string[];
  /** Those of the plan, unless more are known. */
  readonly secrets?: Secrets;
  readonly placeOf?: PlaceOf;
}

export function reportOf(
  verdict: Verdict,
  plan: Plan,
  {
    stack,
    byHand,
    withoutLibrary,
    asWritten,
    next,
    warnings = [],
    placeOf,
    secrets = new Secrets().addPlan(plan),
  }: ReportOptions,
): Report {
  const { phases, refusals, amendments } = verdict;
  const changes = diffOf(asWritten ? plan : amendedPlan(plan, verdict));
  const fixes = amendments.flatMap((amendment) => amendment.fixes ?? []);
  const idle = changes.length === 0;
  const outcome =
    refusals.length > 0 ? "refused" : phases.length > 1 ? "phases" : idle ? "unchanged" : "safe";
  const goesAhead = outcome === "safe" || outcome === "phases";
  const quiet = new Set(
    amendments.flatMap(({ edits, fixes: fix }) =>
      !fix && edits.every(({ op }) => op === "freeze") ? edits : [],
    ),
  );
  return withoutSecrets<Report>(secrets, {
    stack,
    verdict: outcome,
    phases: phases.map((phase) => ({
      waits: waitsOf(phase),
      steps: phase.steps.map(({ rule, at, does, says, why, interrupts, irreversible }) => ({
        rule,
        at,
        place: placeOf?.(at),
        does,
        says,
        why,
        interrupts,
        irreversible,
      })),
      config: byHand && phases.length > 1 ? adviceFor(phase, quiet) : undefined,
    })),
    refusals: refusals.map((refusal) => {
      const { rule, at, breaks, instead, consentable } = refusal;
      const option = `To go ahead anyway, pass: --allow ${shellWord(`${at}=${rule}`)}`;
      return {
        rule,
        at,
        place: placeOf?.(at),
        breaks,
        instead,
        consent: (byHand ?? withoutLibrary) && consentable ? option : consentTo(refusal),
      };
    }),
    prevented: goesAhead ? fixes.map(({ breaks }) => breaks) : [],
    warnings: [...warnings, ...verdict.warnings.map(({ says }) => says)],
    unjudged: goesAhead ? unjudged(changes) : [],
    changes,
    next: goesAhead ? next : undefined,
  });
}

/** The report of `plan`, which `deploy` begins with too. */
export function reportOfReview(
  { stack, secrets }: Runner,
  { migration, plan }: Review,
  { next, warnings = [] }: Pick<ReportOptions, "next" | "warnings"> = {},
): Report {
  const { name, annotations } = stack;
  return reportOf(migration, plan, {
    stack: name,
    withoutLibrary: stack.adopted === false,
    next,
    warnings: [...annotations, ...warnings],
    placeOf: stack.placeOf,
    secrets,
  });
}

export function failedReport(stack: string, error: string): Report {
  return {
    stack,
    verdict: "failed",
    error,
    phases: [],
    refusals: [],
    prevented: [],
    warnings: [],
    unjudged: [],
    changes: [],
  };
}

export function exitCodeOf({ verdict }: Report): ExitCode {
  return verdict === "refused" ? EXIT.refused : verdict === "phases" ? EXIT.phases : EXIT.ok;
}

export function headline({ stack, verdict, phases }: Report): string {
  const said = {
    unchanged: "nothing to change",
    safe: "no known hazard in one apply",
    phases: `needs ${phases.length} applies`,
    refused: "refused",
    failed: "could not be planned",
  };
  return `${stack}: ${said[verdict]}`;
}

/** What to write for one apply, if the user writes it. */
export function shownAdvice({ config }: PhaseReport): Advice[] {
  return config?.length === 0 ? [{ says: "your config as it is" }] : (config ?? []);
}

/** The steps worth showing. In a single apply those are only the ones with something to announce. */
export function shownPhases({ phases }: Report): PhaseReport[] {
  if (phases.length > 1) return phases;
  const steps = phases
    .flatMap((phase) => phase.steps)
    .filter(({ interrupts, irreversible }) => interrupts ?? irreversible);
  return steps.length > 0 ? [{ waits: [], steps }] : [];
}
