/** Plays a draw on a route, as a patient user would, and says how it went. */

import { Cloud } from "../simulator/api";
import { configOf } from "./draws/config";
import { Draw, worldsOf } from "./draws/draw";
import { World } from "./draws/world";
import { InProcess } from "./in-process";
import { CONSENTS, factsOf, isHalfMade, movedIps, unwanted } from "./judge";
import { Code, Consent, Refusal, refusalsIn, Route, Run } from "./route";
import { SIMULATED, StandIn } from "./stand-in";
import { TerraformError } from "./stand-in/functions";

export interface Result {
  /** What the first run made of the edits. */
  verdict: "one apply" | "migrates" | "refused";
  /** Of the first run, or else of the revert or the second edit. */
  refusals: Refusal[];
  /** Whether the failed write or the stop came before the first run had finished. */
  interrupted: boolean;
  failure?: string;
}

/** No migration of the draws has so many phases. */
const PATIENT_RUNS = 30;
/** After that the user does what a wait says to do if it never ends. */
const MOST_RUNS = 2 * PATIENT_RUNS;
/** A check that sends the user to `terraform apply -refresh-only`, or to a command that refreshes. */
const STALE = /as a failed apply leaves it/;

/** The failures that a draw brings about itself. */
const MISHAP = /Simulated failure|was created in the error state/;

class Failure extends Error {}

export async function play(draw: Draw, route: Route, log?: (line: string) => void): Promise<Result> {
  const worlds = worldsOf(draw)!;
  const { google } = route;
  const allow: Consent[] = [];
  const codeOf = (world: World): Code => ({ config: configOf(world), allow, soaks: draw.soaks });
  const result: Result = { verdict: "refused", refusals: [], interrupted: false };
  /** The versions of the code that have run. */
  const history = [worlds[0]];
  const { way = "stacks", replans: stepwise = way === "deploy" } = draw;

  const judge = () => {
    const [harm] = unwanted(google.harm, history, allow).filter((one) => !isHalfMade(one, google));
    const refused = google.refused.find((error) => error !== SIMULATED);
    if (harm) throw new Failure(`harm: ${harm}`);
    if (refused) throw new Failure(`refused write: ${refused}`);
  };
  const wait = () => {
    for (const stall of [false, !!draw.slow]) google.stallCertificates(stall);
    route.wait?.();
  };

  /** A stack that stops at plan time has refused, if it says so, or if the command that it names then does. */
  const command = async (code: Code, applies: number): Promise<Run> => {
    const run = await route.run(code, way, applies);
    const { error = "" } = run;
    const asks = error.includes("cdktf-safe-migrate plan") && !STALE.test(error);
    const refusals = asks ? (await route.run(code, "deploy", 1)).refusals : refusalsIn(error);
    return refusals.length > 0 ? { refusals, phases: 0, finished: false } : run;
  };

  /** Runs one version until it has finished, is refused, or comes to the draw's stop. */
  const deploy = async (world: World, stop?: Draw["stop"]): Promise<Run> => {
    let applies = stop && "applies" in stop ? stop.applies : Infinity;
    let first: Run | undefined;
    let stopped = "the same phase comes up again";
    if (history.at(-1) !== world) history.push(world);
    for (let runs = 0; runs < MOST_RUNS; runs++) {
      // Google takes only a migrated load balancer back to EXTERNAL, and no state or plan shows which those are.
      for (const resource of Object.values(google.cloud.resources)) resource._migrated = true;
      const writes = google.writes.length;
      const run = await command(codeOf(world), draw.replans ? 1 : applies);
      log?.(
        `  ${run.refusals.map(({ rule, says }) => `refused (${rule}): ${says}`).join("\n  ") || (run.error ?? "ok")}`,
      );
      judge();
      const consents = run.refusals.flatMap(({ rule, consentAt }): Consent[] =>
        draw.consents && consentAt && CONSENTS[rule] ? [[consentAt, rule]] : [],
      );
      if (consents.some((one) => allow.some((given) => given.join() === one.join())))
        throw new Failure(`a consent does not lift its refusal: ${run.refusals[0].says}`);
      allow.push(...consents);
      if (runs === PATIENT_RUNS) allow.push(...(run.waivers ?? []));
      if (consents.length > 0) continue;
      if (run.refusals.length > 0 && (first ?? google.writes.length > writes))
        throw new Failure(`refused half way: (${run.refusals[0].rule}) ${run.refusals[0].says}`);
      first ??= run;
      stopped = run.error ?? stopped;
      const outcome = { ...run, phases: first.phases };
      if (run.finished || run.refusals.length > 0) return outcome;
      if (run.error && MISHAP.test(run.error)) {
        if (stop) return outcome;
      } else if (run.error && STALE.test(run.error)) await route.refresh(codeOf(world));
      else if (run.error && !/Waiting (until|for)/.test(run.error))
        throw new Failure(`cannot go on: ${run.error}`);
      else if (stop && "applies" in stop && (!stepwise || --applies === 0)) return outcome;
      else if (run.error ?? google.writes.length === writes) wait();
    }
    throw new Failure(`does not end: ${stopped}`);
  };

  const story = async () => {
    await route.start(codeOf(worlds[0]));
    const start = structuredClone(google.cloud);
    if (draw.edits.length === 0 && !(await route.isSettled(codeOf(worlds[0]), way)))
      throw new Failure("no edit is not left alone");
    if (draw.slow) google.stallCertificates(true);
    if (draw.stop && "write" in draw.stop) route.failWrite(draw.stop.write);
    log?.("edits");
    google.cloud.stockOut = draw.stockOut && !!draw.stop;
    let run = await deploy(worlds[1], draw.stop);
    google.cloud.stockOut = false;
    result.refusals = run.refusals;
    if (run.refusals.length > 0) return;
    result.verdict = run.phases > 1 ? "migrates" : "one apply";
    result.interrupted = !run.finished;
    if (worlds[2]) {
      log?.("next");
      run = await deploy(worlds[2]);
      result.refusals = run.refusals;
    }
    if (!run.finished) {
      // A refused revert or second edit must leave the way forward open.
      log?.("again");
      if (worlds[2]) history.pop();
      run = await deploy(worlds[1]);
      if (!run.finished)
        throw new Failure(`refused half way: (${run.refusals[0].rule}) ${run.refusals[0].says}`);
    }
    const end = history.at(-1)!;
    const [moved] = unwanted(movedIps(start, google.cloud, history), [], allow);
    if (moved) throw new Failure(`harm: ${moved}`);
    if (!(await route.isSettled(codeOf(end), way))) throw new Failure("does not settle");
    const difference = differenceFrom(end, google.cloud);
    if (difference) throw new Failure(`ends elsewhere: ${difference}`);
  };

  try {
    await story();
  } catch (error) {
    result.failure = error instanceof Failure ? error.message : `throws: ${(error as Error).stack}`;
  }
  return result;
}

/** How a cloud differs from the one that plain Terraform makes of the code from nothing. */
function differenceFrom(world: World, cloud: Cloud): string | undefined {
  const terraform = new StandIn(0);
  const error = applyPlainly(terraform, world);
  if (error) throw new Error(`The draw is not valid at Google: ${error}`);
  const [has, wants] = [cloud, terraform.google.cloud].map(factsOf);
  const missing = wants.find((fact) => !has.includes(fact));
  return has.find((fact) => !wants.includes(fact)) ?? (missing && `not so that ${missing}`);
}

/** The control: whether plain Terraform gets through the edits unharmed, in each of several orders. */
export async function isHarmless(draw: Draw): Promise<boolean> {
  const [before, after] = worldsOf(draw)!;
  for (let order = 0; order < 6; order++) {
    const route = new InProcess(order);
    await route.start({ config: configOf(before), allow: [] });
    const start = structuredClone(route.google.cloud);
    route.google.stallCertificates(true);
    if (applyPlainly(route.terraform, after)) return false;
    const { cloud, harm } = route.google;
    const harms = [...unwanted(harm, [before, after], []), ...movedIps(start, cloud, [before, after])];
    route.google.stallCertificates(false);
    if (harms.length > 0 || differenceFrom(after, cloud)) return false;
  }
  return true;
}

function applyPlainly(terraform: StandIn, world: World): string | undefined {
  try {
    return void terraform.apply(terraform.plan(configOf(world)));
  } catch (error) {
    if (error instanceof TerraformError) return error.message;
    throw error;
  }
}
