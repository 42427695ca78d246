/** Where the configs come from. */

import type { Stack } from "../synth/stack";
import type { Config } from "../terraform/config";
import type { PlaceOf } from "../terraform/places";
import type { Plan } from "../terraform/plan-file";
import { synthesize } from "./cdktf-app";
import type { Inputs } from "./inputs";
import { isPlainFolder, plainStack } from "./plain-folder";

/** The folder in which one run has Terraform work on one stack. */
export interface Layout {
  /** Where Terraform runs. It is this run's own, and secrets are written to it. */
  readonly cwd: string;
  /** Where the user runs Terraform. The selected workspace and a relative local state are those of this folder. */
  readonly home: string;
  /** What `path.cwd` has to be, if not `cwd`. */
  readonly startIn?: string;
  /** The lock file is the user's own, so `init` must not move a provider to another version. */
  readonly keepsVersions?: boolean;
  /** Throws unless `cwd` is still this run's. */
  check(): void;
  /** Called after `terraform init`. Gives the config to judge. */
  initialised(config: Config, readOnly: boolean): Config;
  /** Makes `config` the one that Terraform finds in `cwd`. */
  write(config: Config): void;
  /** Throws if a plan is not what Terraform would have planned at `home`. */
  checkPlan?(plan: Plan): void;
  /** Called after each apply, whether or not it has failed. */
  applied?(): void;
  /** Adds a block to the user's config for good, where that is made of files. Returns the file's name. */
  keep?(hcl: string): string;
  /** If Terraform could not save a state, keeps it where the user can push it, and says how. */
  unsavedState(): string | undefined;
}

export interface LoadedStack extends Stack {
  readonly dependencies: string[];
  /** The app's own warnings. */
  readonly annotations: string[];
  readonly layout: Layout;
  /** Only a plain folder has lines that are the user's own. */
  readonly placeOf?: PlaceOf;
  /** Has the other stacks' states read again. */
  forgetNeighbours?(): void;
}

/** The named stacks, or all of them, each after those that it depends on. */
export async function loadStacks(
  names: string[],
  privateFolder: string,
  inputs: Inputs,
): Promise<LoadedStack[]> {
  if (isPlainFolder(".")) return [plainStack(names, privateFolder, inputs.backendConfig.length > 0)];
  return synthesize(names, privateFolder, inputs);
}
