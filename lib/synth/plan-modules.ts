/** Has Terraform plan a stack for synth, by the command line's code. Synth cannot await, so a child process does. */

import { spawnSync } from "node:child_process";
import * as path from "node:path";
import { moduleCallOf } from "../core/address";
import { listed } from "../core/words";
import type { Location, State } from "../core/state";
import { Unknown } from "../core/value";
import type { Neighbour } from "../core/changes";
import { runTheCli } from "../render/assumptions";
import type { Migration } from "../render/migration";
import { fromState } from "./migration";
import { type Digests, editedModules, moduleVariables } from "./modules";
import type { Stack } from "./stack";

const PLANNER = path.join(__dirname, "../deploy/synth-planner.js");
const TIME_LIMIT_MINUTES = 15;

export interface PlanRequest extends Omit<Stack, "neighbours"> {
  readonly neighbours: Neighbour[];
  readonly location: Location;
}

/** What synth writes out. */
export type Phased = Pick<Migration, "phases" | "configs" | "refusals" | "warnings">;

export type PlanAnswer =
  | { readonly problem: string }
  | {
      readonly migration: Phased;
      /** True if it is one apply, in which no module is held. */
      readonly isPlain: boolean;
      readonly variables: Digests;
    };

function planForSynth(stack: Stack, location: Location): PlanAnswer {
  const { name, folder, config, settings } = stack;
  const request: PlanRequest = { name, folder, config, settings, location, neighbours: stack.neighbours() };
  const child = spawnSync(process.execPath, [PLANNER], {
    input: JSON.stringify(request, function (this: Record<string, unknown>, key, value: unknown) {
      const original = this[key];
      return original instanceof Unknown ? { "//unknown": [original.sources, original.unseen] } : value;
    }),
    // A loader such as ts-node would only slow it down.
    env: { ...process.env, NODE_OPTIONS: "" },
    timeout: TIME_LIMIT_MINUTES * 60_000,
    maxBuffer: Infinity,
    encoding: "utf8",
  });
  if (child.status === 0) return JSON.parse(child.stdout) as PlanAnswer;
  return {
    problem:
      child.error?.message.includes("ETIMEDOUT") === true
        ? `The plan took more than ${TIME_LIMIT_MINUTES} minutes.`
        : `${PLANNER} did not run. If the app is bundled, leave this package out of the bundle.`,
  };
}

export function parseRequest(text: string): PlanRequest {
  return JSON.parse(text, (_, value: { "//unknown"?: [string[], boolean] } | null) =>
    value?.["//unknown"] ? new Unknown(...value["//unknown"]) : value,
  ) as PlanRequest;
}

/**
 * `predicted`, unless an edit has reached a module with guarded resources and only a plan can say what that does. A
 * text says why no plan could be had.
 */
export function judgingModules(
  stack: Stack,
  state: State,
  predicted: Migration,
  location?: Location,
): Phased | string {
  const held = [
    ...predicted.refusals.filter(({ rule }) => rule === "cannot-hold"),
    ...predicted.amendments.flatMap(({ fixes }) => fixes ?? []),
  ];
  const calls = [...editedModules(stack, state), ...held.flatMap(({ at }) => moduleCallOf(at) ?? [])];
  if (calls.length === 0) return predicted;
  const answer = location ? planForSynth(stack, location) : { problem: "Synth was given a state file." };
  if ("problem" in answer)
    return `${listed(calls)} may have changed, with guarded resources inside, and synth could not get a plan to judge that by. ${answer.problem.replace(/[^.]$/, "$&.")}\n${runTheCli(stack.name)}`;
  if (!answer.isPlain || predicted.phases.length !== 1) return answer.migration;
  // The prediction has the checks that let variables and drift vary at plan time.
  const feeding = Object.entries(answer.variables).filter(([name]) =>
    moduleVariables(stack, state).includes(name),
  );
  return {
    ...answer.migration,
    configs: fromState(stack, state, { location, variables: Object.fromEntries(feeding) }).configs,
  };
}
