/** Joins CDKTF's synth. It uses neither Aspects nor `instanceof`, which do not carry over to CDKTF's forks. */

import * as fs from "node:fs";
import * as path from "node:path";
import type { App, ISynthesisSession, StackManifest, TerraformStack } from "cdktf";
import { type Emitted, emit, stopHcl } from "../synth/emit";
import { CONFIG_FILE, readConfig } from "../synth/folders";
import { Neighbourhood } from "../synth/neighbours";
import type { Settings, Stack } from "../synth/stack";
import type { Placed } from "../synth/states";
import { framework } from "./framework";

const SETTINGS = Symbol.for("cdktf-safe-migrate/settings");
const QUEUE = Symbol.for("cdktf-safe-migrate/queue");

type Protected = TerraformStack & { [SETTINGS]?: () => Settings };
type Manifest = ISynthesisSession["manifest"] & { [QUEUE]?: Queue };

/** What one manifest's stacks wait for. */
interface Queue {
  neighbourhood?: Neighbourhood<StackManifest>;
  readonly protectedStacks: Set<Protected>;
  /** The stacks that CDKTF has written in this synth, by name. Those in HCL have no value. */
  readonly written: Map<string, Stack | undefined>;
}

export function settingsOf(stack: Protected): Settings | undefined {
  return stack[SETTINGS]?.();
}

export function hook(stack: Protected, settings: () => Settings): void {
  stack[SETTINGS] = settings;
  const inner = stack.synthesizer;
  stack.synthesizer = {
    synthesize(session) {
      inner.synthesize(session);
      take(stack, session.manifest);
    },
  };
  // The wrapper does not run if an Aspect calls us, or if the app sets a synthesizer of its own later.
  const { manifest } = stack.node.root as Partial<App>;
  if (manifest) queueOf(manifest).protectedStacks.add(stack);
}

/** Takes a stack's config off the disk, so that nothing unguarded is left behind if a later stack throws. */
function take(stack: Protected, manifest: Manifest): void {
  const { written } = queueOf(manifest);
  const entry = manifest.forStack(stack);
  const { name } = entry;
  const fileOf = (one: StackManifest): string => path.resolve(manifest.outdir, one.synthesizedStackPath);
  const [folder, file] = [path.resolve(manifest.outdir, entry.workingDirectory), fileOf(entry)];
  if (path.basename(file) !== CONFIG_FILE) {
    annotate(entry, stopHcl(name, folder));
    written.set(name, undefined);
    return;
  }
  const neighbours = (): ReturnType<Stack["neighbours"]> => neighbourhoodOf(manifest).around(name);
  const settings = settingsOf(stack) ?? { options: {} };
  written.set(name, { name, folder, config: readConfig(file), settings, neighbours });
  fs.rmSync(file);
}

function neighbourhoodOf(manifest: Manifest): Neighbourhood<StackManifest> {
  const queue = queueOf(manifest);
  const stackOf = (entry: StackManifest): Placed | undefined => {
    const file = path.resolve(manifest.outdir, entry.synthesizedStackPath);
    const plain = (): Placed => ({
      config: readConfig(file),
      folder: path.dirname(file),
      settings: { options: {} },
    });
    return (
      queue.written.get(entry.name) ?? (file.endsWith(".json") && fs.existsSync(file) ? plain() : undefined)
    );
  };
  const reading = { underTest: isUnderTest(manifest) };
  return (queue.neighbourhood ??= new Neighbourhood(() => Object.values(manifest.stacks), stackOf, reading));
}

/** The manifest is written after the last stack, so that is the moment to read all the states side by side. */
function queueOf(manifest: Manifest): Queue {
  if (manifest[QUEUE]) return manifest[QUEUE];
  const { protectedStacks, written } = (manifest[QUEUE] = {
    protectedStacks: new Set<Protected>(),
    written: new Map<string, Stack | undefined>(),
  });
  const write = manifest.writeToFile.bind(manifest);
  manifest.writeToFile = () => {
    for (const stack of protectedStacks) {
      if (stack.node.id in manifest.stacks && !written.has(stack.node.id)) take(stack, manifest);
    }
    const stacks = [...written.values()].filter((stack) => stack !== undefined);
    const own = Object.entries(manifest.stacks).map(([name, entry]) => [name, { ...entry }] as const);
    const emitted = emit(stacks, {
      taken: new Set(Object.keys(manifest.stacks)),
      underTest: isUnderTest(manifest),
    });
    for (const [at, { name }] of stacks.entries()) record(manifest, name, emitted[at] as Emitted);
    write();
    // An app may synthesize twice, and must not then take these phases for stacks of its own.
    for (const name of emitted.flatMap(({ phases }) => phases)) Reflect.deleteProperty(manifest.stacks, name);
    Object.assign(manifest.stacks, Object.fromEntries(own));
    written.clear();
    queueOf(manifest).neighbourhood = undefined;
  };
  return manifest[QUEUE];
}

/** `cdktf` sets CDKTF_OUTDIR, so a deploy that a test starts is not taken for a unit test. */
function isUnderTest({ version }: Manifest): boolean {
  const { JEST_WORKER_ID, VITEST, NODE_TEST_CONTEXT, CDKTF_OUTDIR } = process.env;
  const inRunner =
    (JEST_WORKER_ID ?? VITEST ?? NODE_TEST_CONTEXT) !== undefined ||
    typeof Reflect.get(globalThis, "describe") === "function";
  return version === "stubbed" || (inRunner && CDKTF_OUTDIR === undefined);
}

function record(manifest: Manifest, stack: string, emitted: Emitted): void {
  const entry = manifest.stacks[stack] as StackManifest;
  let { dependencies } = entry;
  for (const name of emitted.phases) {
    const workingDirectory = path.join(path.dirname(entry.workingDirectory), name);
    manifest.stacks[name] = {
      name,
      constructPath: name,
      workingDirectory,
      synthesizedStackPath: path.join(workingDirectory, CONFIG_FILE),
      stackMetadataPath: path.join(workingDirectory, path.basename(entry.stackMetadataPath)),
      annotations: [],
      dependencies,
    };
    dependencies = [name];
  }
  Object.assign(entry, { dependencies: [...new Set([...entry.dependencies, ...dependencies])] });
  annotate(entry, emitted);
}

/** An error annotation would stop every stack of the app, so a refusal is a warning here and a failing check there. */
function annotate(entry: StackManifest, { summary, warnings }: Emitted): void {
  const notes = [
    ...(summary ? [{ level: framework.AnnotationMetadataEntryType.INFO, message: summary }] : []),
    ...warnings.map((message) => ({ level: framework.AnnotationMetadataEntryType.WARN, message })),
  ];
  for (const { level, message } of notes) {
    entry.annotations.push({ constructPath: entry.constructPath, level, message });
    // `cdktf` prints annotations. An app that is run by itself has nobody to do that.
    if (process.env.CDKTF_OUTDIR === undefined && !message.includes("in a unit test")) console.error(message);
  }
}
