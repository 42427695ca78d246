import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import type { IConstruct } from "constructs";
import { phaseName, waitsOf } from "../engine/wording";
import { fromStateFile } from "../synth/migration";
import type { Config } from "../terraform/config";
import { framework } from "./framework";
import { SafeMigrations } from "./safe-migrations";
import { settingsOf } from "./synthesizer";

/** One apply of a migration. */
export interface PlannedPhase {
  /** The name of its stack. */
  readonly name: string;
  /** What it does, a sentence for each step. Edits that need no ordering are not listed. */
  readonly steps: string[];
  /** What has to be over before it starts. */
  readonly waits: string[];
  /** Its Terraform JSON, which CDKTF's matchers take. */
  readonly config: string;
}

/** An edit that will not be made. */
export interface PlannedRefusal {
  /** The id of the rule. */
  readonly rule: string;
  /** The resource's Terraform address. */
  readonly at: string;
  /** What would break. */
  readonly breaks: string;
  /** The safe way. */
  readonly instead: string;
}

/** What synth would emit for a stack. */
export interface PlannedMigration {
  /** In order. The last is the stack itself. Empty if there are refusals. */
  readonly phases: PlannedPhase[];
  readonly refusals: PlannedRefusal[];
  readonly warnings: string[];
}

/** For your own unit tests. It reaches no backend and no cloud. */
// eslint-disable-next-line @typescript-eslint/no-extraneous-class -- jsii has no free functions
export class SafeMigrationsTesting {
  /** The phases that take the state in a file from `terraform state pull` to the stack that `scope` is in. */
  static plan(scope: IConstruct, stateFile: string): PlannedMigration {
    const stack = framework.TerraformStack.of(scope);
    SafeMigrations.of(stack);
    stack.prepareStack();
    const config = JSON.parse(framework.Testing.synth(stack)) as Config;
    const outdir = fs.mkdtempSync(path.join(os.tmpdir(), "safe-migrate-"));
    try {
      const name = stack.node.id;
      const folder = path.join(outdir, "stacks", name);
      const settings = settingsOf(stack) ?? { options: {} };
      const { phases, configs, refusals, warnings } = fromStateFile(
        { name, folder, config, settings, neighbours: () => [] },
        stateFile,
      );
      return {
        phases: phases.map((phase, at) => ({
          name: phaseName(name, at, phases.length),
          steps: phase.steps.map(({ says }) => says),
          waits: waitsOf(phase),
          config: JSON.stringify(configs[at]),
        })),
        refusals: refusals.map(({ rule, at, breaks, instead }) => ({ rule, at, breaks, instead })),
        warnings: warnings.map(({ says }) => says),
      };
    } finally {
      fs.rmSync(outdir, { recursive: true, force: true });
    }
  }
}
