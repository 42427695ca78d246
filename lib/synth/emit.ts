/** What synth does once CDKTF has written the stacks: read their states, and write their phases. */

import * as fs from "node:fs";
import * as path from "node:path";
import { linked } from "../google/links";
import type { Config } from "../terraform/config";
import { unknownsIn } from "../core/value";
import type { PhaseInput } from "../render/draft";
import { runTheCli } from "../render/assumptions";
import { renderBlind, renderStopped } from "../render/stopped";
import type { Reading } from "../terraform/backend";
import {
  CONFIG_FILE,
  dropPhase,
  erroredState,
  HCL_FILE,
  HCL_STOP,
  phaseFolders,
  sharingState,
  workFolders,
  writeConfig,
  writePhase,
} from "./folders";
import { HANDOVER_VARIABLE, handOver } from "./handover";
import { HELD_MODULES } from "./held-modules";
import { aboutIntents, notingIntents } from "./intents";
import { fromState } from "./migration";
import { withUnreadRecord } from "./modules";
import { judgingModules } from "./plan-modules";
import type { Stack } from "./stack";
import { statesOf } from "./states";
import type { Verdict } from "../engine/verdict";
import { phaseName, refusalText, summaryOf } from "../engine/wording";

export interface Emitted {
  /** The names of the stacks that come before the user's own, in order. */
  readonly phases: string[];
  readonly summary?: string;
  readonly warnings: string[];
}

export interface EmitOptions {
  /** The names of all the app's stacks. */
  readonly taken: ReadonlySet<string>;
  /** A user's unit test, which must not reach a backend. */
  readonly underTest: boolean;
}

export function emit(stacks: Stack[], options: EmitOptions): Emitted[] {
  const { [HANDOVER_VARIABLE]: handover, CDKTF_OUTDIR: outdir = "" } = process.env;
  // The command line judges for itself, and nobody else reads the folder that it has given the app.
  const isPrivate = ({ folder }: Stack): boolean => path.relative(outdir, path.join(folder, "../..")) === "";
  const emitted =
    handover && stacks.every(isPrivate)
      ? stacks.map(() => ({ phases: [], warnings: [] }))
      : emitPhases(stacks, options);
  for (const [at, { name, config, settings }] of stacks.entries())
    if (handover) handOver(handover, name, { config, settings, emitted: emitted[at] });
  return emitted;
}

function emitPhases(stacks: Stack[], { taken, underTest }: EmitOptions): Emitted[] {
  const readings = statesOf(stacks, underTest);
  return stacks.map((stack, at) => {
    const { folder } = stack;
    dropHcl(folder);
    fs.rmSync(path.join(folder, HELD_MODULES), { recursive: true, force: true });
    const old = phaseFolders(folder).filter((one) => !taken.has(path.basename(one)));
    const errored = erroredState(folder, [...old, ...workFolders(folder)]);
    const reading = readings[at] as Reading;
    const emitted = errored
      ? writeStopped(stack, [errored])
      : "problem" in reading
        ? blind(stack, reading.problem)
        : phased(stack, reading, taken);
    for (const one of old) if (!emitted.phases.includes(path.basename(one))) dropPhase(one);
    return emitted;
  });
}

function inputOf({ name, config }: Pick<Stack, "name" | "config">): PhaseInput {
  return {
    stack: name,
    config,
    stored: new Map(),
    changes: linked([], { options: {}, declaredBefore: {}, neighbours: () => [] }),
  };
}

/** Leaves a config whose plan stops with each message. */
export function writeStopped(
  stack: Pick<Stack, "name" | "folder" | "config">,
  messages: string[],
  verdict?: Verdict,
): Emitted {
  const input = inputOf(stack);
  const changes = verdict?.changes ?? input.changes;
  writeConfig(stack.folder, renderStopped({ ...input, changes }, messages, verdict?.assumptions));
  return { phases: [], warnings: messages };
}

function blind(stack: Stack, problem: string): Emitted {
  const fix = `Synth again where the state can be read, give SafeMigrations.of(stack) a backendConfig or a stateFile, or run "npx cdktf-safe-migrate deploy ${stack.name}".`;
  const unread = `The state of ${stack.name} was not read. ${problem.replace(/[^.]$/, "$&.")}`;
  const message = `${unread} Nothing proves that its guarded resources are as last deployed. ${fix}`;
  writeConfig(stack.folder, withUnreadRecord(stack, renderBlind(inputOf(stack), message), message));
  return {
    phases: [],
    warnings: [
      `${unread}\nThe stack applies only if none of its guarded resources has changed since the last deploy.\n${fix}`,
    ],
  };
}

function phased(
  stack: Stack,
  { state, location }: Exclude<Reading, { problem: string }>,
  taken: ReadonlySet<string>,
): Emitted {
  const { name, folder } = stack;
  const predicted = notingIntents(fromState(stack, state, { location }), state);
  const judged = judgingModules(stack, state, predicted, location);
  if (typeof judged === "string") return writeStopped(stack, [judged]);
  const { phases, configs, refusals, warnings } = judged;
  const said = [...aboutIntents(name, state), ...warnings.map(({ says }) => says)];
  if (refusals.length > 0) {
    const unseen =
      judged === predicted &&
      predicted.changes.all.some(
        (change) => change.unseen.length > 0 || unknownsIn(change.after).some((one) => one.unseen),
      );
    const hint = unseen ? `\nSynth cannot see every value in this stack. ${runTheCli(name)}` : "";
    return {
      phases: [],
      warnings: [
        ...writeStopped(
          stack,
          refusals.map((refusal) => refusalText(refusal) + hint),
          predicted,
        ).warnings,
        ...said,
      ],
    };
  }
  const names = configs.slice(0, -1).map((_, index) => phaseName(name, index, configs.length));
  const clash = names.find((one) => taken.has(one));
  if (clash)
    return writeStopped(stack, [
      `${name} needs a phase named ${clash}, and the app has a stack of that name. Rename that stack, or run "npx cdktf-safe-migrate deploy ${name}".`,
    ]);

  writeConfig(folder, configs.at(-1) as Config);
  for (const [index, phase] of names.entries()) {
    const phaseFolder = path.join(path.dirname(folder), phase);
    writePhase(phaseFolder, folder, sharingState(configs[index] as Config, folder, phaseFolder));
  }
  return { phases: names, summary: summaryOf(name, phases), warnings: said };
}

/** CDKTF's HCL cannot be edited into phases. It stays as it is, beside a file that stops its plan. */
export function stopHcl(name: string, folder: string): Emitted {
  const message = `${name} was synthesized as HCL, which cdktf-safe-migrate cannot split into phases. Synth without --hcl. To take the HCL elsewhere, delete ${HCL_STOP} and gate its plans with "npx cdktf-safe-migrate check".`;
  const { resource } = renderStopped(inputOf({ name, config: {} }), [message]);
  // CDKTF leaves the other format's file in place, and Terraform would read both.
  fs.rmSync(path.join(folder, CONFIG_FILE), { force: true });
  fs.writeFileSync(path.join(folder, HCL_STOP), JSON.stringify({ resource }, undefined, 2));
  const errored = erroredState(folder, phaseFolders(folder));
  return { phases: [], warnings: errored ? [message, errored] : [message] };
}

function dropHcl(folder: string): void {
  if (!fs.existsSync(path.join(folder, HCL_STOP))) return;
  for (const file of [HCL_FILE, HCL_STOP]) fs.rmSync(path.join(folder, file), { force: true });
}
