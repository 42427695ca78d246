/** Takes code through the library's planner and the stand-in for Terraform. */

import { checkPhase, migrationOf } from "../../lib/deploy/judge";
import { fromState } from "../../lib/synth/migration";
import { Calculator } from "../../lib/terraform/calculator";
import { parseBackendState } from "../../lib/terraform/state-file";
import { optionsOf } from "../harness/app-spec";
import { Code, Route, Run, specOf, Way } from "./route";
import { StandIn } from "./stand-in";
import { valueOf } from "./stand-in/config";
import { fail, TerraformError } from "./stand-in/functions";
import { PROJECT, REGION } from "./stand-in/provider/kind";
import { pull, show } from "./stand-in/show";
import { copyOf } from "./stand-in/values";

// The stand-in is `terraform console` too.
Calculator.prototype.ask = (code, values) => {
  try {
    return valueOf(`\${${code}}`, { var: { ARGUMENTS: JSON.stringify(values) } });
  } catch (error) {
    if (error instanceof TerraformError) return undefined;
    throw error;
  }
};

const FRAME = {
  terraform: { required_providers: { google: { source: "google", version: "6.49.2" } } },
  provider: { google: [{ project: PROJECT, region: REGION }] },
};

const stackOf = (code: Code) => ({
  name: "prod",
  folder: "",
  config: { ...FRAME, ...copyOf(code.config) },
  settings: { options: optionsOf(specOf(code)) },
  neighbours: () => [],
});

/** The last start, which the next few draws share. */
let lastStart: { key: string; saved: string } | undefined;

export class InProcess implements Route {
  readonly terraform: StandIn;
  /** How far its clock is ahead. */
  waitedMs = 0;

  constructor(
    order: number,
    private readonly log?: (line: string) => void,
  ) {
    this.terraform = new StandIn(order, log);
  }

  get google() {
    return this.terraform.google;
  }

  async start(code: Code): Promise<void> {
    const key = JSON.stringify(code);
    if (lastStart?.key !== key) {
      const first = new InProcess(0);
      const { refusals, error } = await first.run(code, "stacks", Infinity);
      if (error ?? refusals[0]) throw new Error(`The start cannot be deployed: ${error ?? refusals[0].says}`);
      first.google.forget();
      lastStart = { key, saved: JSON.stringify([first.google.cloud, first.terraform.state]) };
    }
    [this.google.cloud, this.terraform.state] = JSON.parse(lastStart.saved);
  }

  /** As `deploy` judges each phase afresh, a run of that way is one turn of its loop. */
  async run(code: Code, way: Way, applies: number): Promise<Run> {
    const run: Run = { refusals: [], phases: 0, finished: false };
    const { now } = Date;
    Date.now = () => now() + this.waitedMs;
    try {
      const { refusals, configs, phases } = this.judge(code, way);
      run.refusals = refusals.map(({ rule, at, breaks, instead, consentable }) => ({
        rule,
        says: `${breaks} ${instead}`,
        consentAt: consentable ? at : undefined,
      }));
      run.phases = configs.length;
      run.waivers = phases
        .flatMap(({ waits }) => waits)
        .flatMap(({ todo }) => [...todo.matchAll(/consent to "(.+?)" on (\S+)/g)])
        .map(([, rule, at]) => [at, rule]);
      for (const [at, { steps }] of phases.entries())
        this.log?.(`  phase ${at + 1}: ${steps.map(({ says }) => says).join("; ")}`);
      const chosen = configs.slice(0, way === "deploy" ? 1 : applies);
      for (const [at, config] of chosen.entries()) {
        this.log?.(`  apply ${at + 1}${process.env.SEARCH_CONFIGS ? ` ${JSON.stringify(config)}` : ""}`);
        const plan = this.terraform.plan(config);
        const [refusal] = way === "deploy" ? checkPhase(stackOf(code), config, show(plan), Date.now()) : [];
        if (refusal) fail(`deploy refuses its own phase (${refusal.rule}): ${refusal.breaks}`);
        this.terraform.apply(plan);
      }
      return { ...run, finished: refusals.length === 0 && chosen.length === configs.length };
    } catch (error) {
      if (error instanceof TerraformError) return { ...run, error: error.message };
      throw error;
    } finally {
      Date.now = now;
    }
  }

  wait(): void {
    this.waitedMs += 2 * 3_600_000;
  }

  failWrite(number: number): void {
    this.terraform.writesToFailure = number;
  }

  async refresh(): Promise<void> {
    this.terraform.refresh();
  }

  async isSettled(code: Code, way: Way): Promise<boolean> {
    const { configs } = this.judge(code, way);
    if (configs.length !== 1) return false;
    const { changes, deletes } = this.terraform.plan(configs[0]);
    const left = [...deletes, ...changes.filter(({ action }) => action !== "none")];
    this.log?.(`  still to change: ${left.map(({ address }) => address).join(", ")}`);
    return left.length === 0;
  }

  private judge(code: Code, way: Way) {
    const state = parseBackendState(Buffer.from(JSON.stringify(pull(this.terraform.state))), "The state");
    if (way === "stacks") return fromState(stackOf(code), state, {});
    return migrationOf(stackOf(code), state, show(this.terraform.plan(code.config)), Date.now());
  }
}
