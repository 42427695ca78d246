/** Runs the app that `cdktf.json` names, as `cdktf synth` would, but into a folder of this run's own. */

import * as fs from "node:fs";
import * as path from "node:path";
import { listed } from "../core/words";
import { Failure } from "../core/failure";
import { isObject, type Json, type JsonObject } from "../core/value";
import { HANDOVER_VARIABLE, takeOver } from "../synth/handover";
import { type Entry, Neighbourhood } from "../synth/neighbours";
import type { Placed } from "../synth/states";
import { type Config, reach } from "../terraform/config";
import { parseJsonFile } from "../terraform/json-file";
import { readFileLimited } from "../terraform/size-limit";
import { cdktfLayout } from "./cdktf-layout";
import type { Inputs } from "./inputs";
import { inOrder, needsOf } from "./order";
import { runShell } from "./shell";
import type { LoadedStack } from "./stacks";
import { claimFolder } from "./work-folder";

const MANIFEST = "manifest.json";

interface ManifestEntry extends Entry {
  readonly workingDirectory: string;
  readonly synthesizedStackPath: string;
  readonly annotations: { level: string; constructPath: string; message: string }[];
}

/** The named stacks, or all of them, each after those that it depends on. */
export async function synthesize(names: string[], handover: string, inputs: Inputs): Promise<LoadedStack[]> {
  const project = readProject();
  const outdir = await runApp(project, handover);
  const handed = new Map(entriesIn(outdir).map((entry) => [entry, takeOver(handover, entry.name)]));
  const phases = [...handed.values()].flatMap((one) => one?.emitted?.phases ?? []);
  const entries = [...handed.keys()].filter(({ name }) => !phases.includes(name));
  const unknown = names.find((name) => !entries.some((entry) => entry.name === name));
  if (unknown !== undefined) {
    const known = listed(entries.map(({ name }) => name));
    throw new Failure(`The app has no stack "${unknown}". Name one of ${known}, or none for all.`);
  }
  const configOf = (entry: ManifestEntry): Config => {
    if (!entry.synthesizedStackPath.endsWith(".json"))
      throw new Failure(`Stack ${entry.name} was synthesized as HCL. Remove hclOutput from the app.`);
    return handed.get(entry)?.config ?? readJson(path.join(outdir, entry.synthesizedStackPath));
  };

  const homeOf = (entry: ManifestEntry): string => path.resolve(project.output, entry.workingDirectory);
  const placed = (entry: ManifestEntry): Placed => {
    const settings = handed.get(entry)?.settings ?? { options: {} };
    return { config: configOf(entry), folder: homeOf(entry), settings, backendConfig: inputs.backendConfig };
  };
  const inRun = (name: string): boolean => names.length === 0 || names.includes(name);
  const neighbourhood = new Neighbourhood(() => entries, placed, { inRun });
  const needs = needsOf(entries, (entry) => (inRun(entry.name) ? configOf(entry) : {}));
  return inOrder(entries, needs)
    .filter(({ name }) => inRun(name))
    .map((entry) => {
      const { name, workingDirectory, annotations } = entry;
      // Also by way of a stack that is not part of the run.
      const dependencies = [...reach(needs.get(name) ?? [], (other) => needs.get(other) ?? [])];
      const error = annotations.find(({ level }) => level === "@cdktf/error");
      if (error) throw new Failure(`${error.constructPath}: ${error.message}`);
      const [config, own] = [configOf(entry), handed.get(entry)];
      const home = homeOf(entry);
      const layout = cdktfLayout(name, config, path.resolve(outdir, workingDirectory), home);
      return {
        name,
        folder: layout.cwd,
        layout,
        config,
        settings: own?.settings ?? { options: {} },
        neighbours: () => neighbourhood.around(name),
        forgetNeighbours: () => {
          neighbourhood.forgetStates();
        },
        adopted: own !== undefined,
        dependencies,
        annotations: annotations
          .filter(
            ({ level, message }) => level === "@cdktf/warn" && !own?.emitted?.warnings.includes(message),
          )
          .map(({ constructPath, message }) => `${constructPath}: ${message}`),
      };
    });
}

function readJson(file: string): JsonObject {
  return parseJsonFile(readFileLimited(file), path.basename(file), "Correct it, then run this again.");
}

function entriesIn(outdir: string): ManifestEntry[] {
  const { stacks } = readJson(path.join(outdir, MANIFEST));
  const entries = isObject(stacks) ? Object.values(stacks) : [];
  const isEntry = (entry: Json | undefined): boolean =>
    isObject(entry) &&
    [entry.name, entry.workingDirectory, entry.synthesizedStackPath].every(
      (one) => typeof one === "string",
    ) &&
    [entry.dependencies, entry.annotations].every((one) => Array.isArray(one));
  if (entries.length === 0 || !entries.every(isEntry))
    throw new Failure(`The app's ${MANIFEST} lists no stacks. Add a TerraformStack before app.synth().`);
  return entries as unknown as ManifestEntry[];
}

interface CdktfJson {
  readonly app: string;
  readonly output: string;
  readonly context: JsonObject;
}

function readProject(): CdktfJson {
  if (!fs.existsSync("cdktf.json"))
    throw new Failure(
      "There is no cdktf.json here, and no .tf file. Run this in the folder of a CDKTF project or of a root module.",
    );
  const { app, output, context, terraformModules } = readJson("cdktf.json");
  if (typeof app !== "string" || app.trim() === "" || app.includes("\0"))
    throw new Failure('cdktf.json has no "app". Set it to the command that runs your app.');
  const isLocal = (module: Json): boolean =>
    /^"\.\.?\//.test(JSON.stringify((isObject(module) ? module.source : module) ?? null));
  const given = process.env.CDKTF_CONTEXT_JSON;
  return {
    app,
    output: typeof output === "string" && output !== "" ? output : "cdktf.out",
    // As under `cdktf`, the file wins.
    context: {
      ...(given ? parseJsonFile(Buffer.from(given), "CDKTF_CONTEXT_JSON", "Correct it, or unset it.") : {}),
      ...(isObject(context) ? context : {}),
      cdktfRelativeModules: [terraformModules ?? []].flat().filter(isLocal),
    },
  };
}

/** Returns the folder that the app has written to. */
async function runApp({ app, output, context }: CdktfJson, handover: string): Promise<string> {
  // As deep as the usual one, for an app that works out relative paths.
  const own = claimFolder(path.resolve(output, `../.${path.basename(output)}.safe-migrate`)).path;
  fs.writeFileSync(path.join(own, ".gitignore"), "*\n");
  const env = {
    // Under `cdktf` the app does not see variables, and it has to give the same stacks here.
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("TF_VAR_"))),
    CDKTF_OUTDIR: path.relative(".", own),
    CDKTF_CONTEXT_JSON: JSON.stringify(context),
    CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS: "true",
    SYNTH_HCL_OUTPUT: "false",
    [HANDOVER_VARIABLE]: handover,
  };
  const writtenAt = (folder: string): number | undefined =>
    fs.statSync(path.join(folder, MANIFEST), { throwIfNoEntry: false })?.mtimeMs;
  const earlier = writtenAt(output);
  if (!(await runShell(app, env))) throw new Failure(`The app failed: ${app}`);
  if (writtenAt(own) !== undefined) return own;
  // An app that names the usual folder in its code has done an ordinary synth.
  if (writtenAt(output) !== earlier) return output;
  throw new Failure(
    `The app wrote no ${MANIFEST}. It has to call app.synth(), and leave outdir to cdktf.json.`,
  );
}
