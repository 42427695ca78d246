import { Failure } from "../core/failure";
import { isSoak } from "../core/step";
import { clearPlan, savePlan } from "../deploy/approved-plans";
import type { Inputs } from "../deploy/inputs";
import { Interrupted } from "../deploy/interrupt";
import { reviewAhead } from "../deploy/pending-outputs";
import type { Runner } from "../deploy/runner";
import { Slots } from "../deploy/slots";
import { shellWord } from "../core/words";
import { aboutIntents } from "../synth/intents";
import type { Plan } from "../terraform/plan-file";
import { eachStack } from "./each-stack";
import type { ExitCode } from "./exit-code";
import { type Format, printReports } from "./formats";
import { exitCodeOf, failedReport, type Report, reportOfReview } from "./report";
import { during } from "./terminal";

export interface PlanOptions {
  readonly format: Format;
  readonly parallelism: number;
  readonly out?: string;
}

export async function plan(
  names: string[],
  inputs: Inputs,
  { format, parallelism, out }: PlanOptions,
): Promise<ExitCode> {
  /** In the order of the stacks, whichever is planned first. */
  const reports = new Map<string, Report | undefined>();
  const outputs = new Map<string, Promise<Plan[]>>();
  const given = [...inputs.variables, ...inputs.backendConfig, ...Object.keys(inputs.options ?? {})];
  const saved = out === undefined ? "" : ` --plan ${shellWord(out)}`;
  const hint = saved + (given.length > 0 ? "  # with the same options" : "");

  const work = async (runner: Runner): Promise<ExitCode> => {
    const { name, dependencies } = runner.stack;
    if (out !== undefined) clearPlan(out, runner);
    const plansBefore = async (): Promise<Plan[]> =>
      (await Promise.all(dependencies.flatMap((other) => outputs.get(other) ?? []))).flat();
    const reviewing = runner.init().then(() => reviewAhead(runner, plansBefore));
    outputs.set(
      name,
      reviewing.then(
        ({ review }) => [{ output_changes: review.plan.output_changes }],
        () => [],
      ),
    );
    const { review, unjudged } = await during(() => `Planning ${name}`, reviewing);
    if (out !== undefined && review.first) savePlan(out, runner, review.first);
    const waits = review.migration.phases.flatMap((phase) => phase.waits);
    const together = new Set([name, ...waits.flatMap((wait) => (isSoak(wait) ? [] : (wait.stack ?? [])))]);
    const next = `npx cdktf-safe-migrate deploy ${[...together].map(shellWord).join(" ")}${hint}`;
    // Settling an intent writes to the state, so that is left to `deploy`.
    const report = reportOfReview(runner, review, { next, warnings: aboutIntents(name, review.state) });
    reports.set(name, { ...report, unjudged: [...report.unjudged, ...unjudged] });
    return exitCodeOf(report);
  };
  // As text, the error on standard error says it all.
  const failed = (stack: string, message: string): void => {
    if (format !== "text") reports.set(stack, failedReport(stack, message));
  };
  const begin = (stacks: string[]): void => {
    for (const stack of stacks) reports.set(stack, undefined);
  };
  const print = (): void => {
    printReports(
      [...reports.values()].filter((report) => report !== undefined),
      format,
    );
  };

  try {
    const code = await eachStack(names, inputs, {
      readOnly: true,
      slots: new Slots(parallelism),
      begin,
      work,
      failed,
    });
    print();
    return code;
  } catch (error) {
    if (!(error instanceof Failure) || error instanceof Interrupted) throw error;
    failed(names.join(" ") || "all stacks", error.message);
    print();
    throw error;
  }
}
