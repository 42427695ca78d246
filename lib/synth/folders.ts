/** The files of phase stacks. */

import * as fs from "node:fs";
import * as path from "node:path";
import { OWN } from "../core/address";
import { ownFolder } from "../terraform/scratch";
import type { Config } from "../terraform/config";
import {
  BACKEND_RECORD,
  backendBlockOf,
  backendOf,
  dataFolder,
  selectedWorkspace,
} from "../terraform/backend";

export const CONFIG_FILE = "cdk.tf.json";
export const HCL_FILE = "cdk.tf";
/** Stops the plan of a stack that was synthesized as HCL. */
export const HCL_STOP = `${OWN}.tf.json`;
export const LOCK_FILE = ".terraform.lock.hcl";
/** Where Terraform saves a state that it could not write to the backend. */
export const ERRORED_STATE = "errored.tfstate";

export function writeConfig(folder: string, config: Config): void {
  fs.writeFileSync(path.join(folder, CONFIG_FILE), JSON.stringify(config, undefined, 2));
}

export function readConfig(file: string): Config {
  return JSON.parse(fs.readFileSync(file, "utf8")) as Config;
}

/** What belongs to the one folder that it is in: its config, its state, and what Terraform keeps there. */
function isLocal(name: string, folder: string): boolean {
  const [data] = path.relative(folder, dataFolder(folder)).split(path.sep);
  return [".terraform", data, CONFIG_FILE, HCL_FILE, HCL_STOP].includes(name) || /\.tfstate/.test(name);
}

/** Copies what a stack's config needs beside it: assets, variable files and the lock file. */
export function copyStackFiles(from: string, to: string, except: string[] = []): void {
  for (const name of fs.readdirSync(from).filter((one) => !isLocal(one, from) && !except.includes(one))) {
    const filter = (file: string): boolean => name === "assets" || !holdsState(file);
    fs.cpSync(path.join(from, name), path.join(to, name), { recursive: true, filter });
  }
}

/** A state, a saved plan and a plan's JSON all hold secrets, and can have any name. */
function holdsState(file: string): boolean {
  if (!fs.lstatSync(file).isFile()) return false;
  const [head, descriptor] = [Buffer.alloc(100), fs.openSync(file, "r")];
  fs.readSync(descriptor, head);
  fs.closeSync(descriptor);
  return /^PK.{28}tfplan|^\{\s*"(format_)?version":[^,]*,\s*"terraform_version"/s.test(
    head.toString("latin1"),
  );
}

/** A relative local state would be another file in each folder. */
export function sharingState(config: Config, stackFolder: string, folder: string): Config {
  const { type, settings } = backendOf(backendBlockOf(config));
  if (type !== "local") return config;
  const shared = (name: string, fallback: string): string => {
    const given = typeof settings[name] === "string" ? settings[name] : fallback;
    return path.isAbsolute(given) ? given : path.relative(folder, path.resolve(stackFolder, given));
  };
  const local = {
    ...settings,
    path: shared("path", "terraform.tfstate"),
    workspace_dir: shared("workspace_dir", "terraform.tfstate.d"),
  };
  return { ...config, terraform: { ...config.terraform, backend: { local } } };
}

export function writePhase(folder: string, stackFolder: string, config: Config): void {
  fs.mkdirSync(folder, { recursive: true });
  for (const name of fs.readdirSync(folder)) {
    if (!isLocal(name, folder) && name !== LOCK_FILE) fs.rmSync(path.join(folder, name), { recursive: true });
  }
  copyStackFiles(stackFolder, folder);
  if (dataFolder(folder) !== dataFolder(stackFolder)) followStack(folder, stackFolder, config);
  writeConfig(folder, config);
}

/** `cdktf` removes a folder that has left the manifest, and fails if that is gone. It sets this variable for the app. */
export function dropPhase(folder: string): void {
  fs.rmSync(folder, { recursive: true });
  if (process.env.CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS) fs.mkdirSync(folder);
}

/** Drops what Terraform remembers of a phase's last backend and workspace, where the stack's are now others. */
function followStack(folder: string, stackFolder: string, config: Config): void {
  const [file, data] = [path.join(folder, CONFIG_FILE), dataFolder(folder)];
  const backend = (one: Config): string => JSON.stringify(backendBlockOf(one));
  // The same stack name may stand for another state than last time, and `init` would then want to migrate it.
  if (fs.existsSync(file) && backend(readConfig(file)) !== backend(config)) {
    fs.rmSync(path.join(data, BACKEND_RECORD), { force: true });
  }
  const [selected, selection] = [selectedWorkspace(stackFolder), path.join(data, "environment")];
  fs.rmSync(selection, { force: true });
  if (selected === undefined || process.env.TF_WORKSPACE) return;
  fs.mkdirSync(data, { recursive: true });
  fs.writeFileSync(selection, selected);
}

/** The folders that are named `prefix` and a number. */
function numbered(prefix: string): string[] {
  const [parent, start] = [path.dirname(prefix), path.basename(prefix)];
  return (fs.existsSync(parent) ? fs.readdirSync(parent) : [])
    .filter((name) => name.startsWith(start) && /^\d+$/.test(name.slice(start.length)))
    .map((name) => path.join(parent, name));
}

/** The phase folders that earlier synths left for a stack. */
export function phaseFolders(stackFolder: string): string[] {
  return numbered(`${stackFolder}-phase-`);
}

/** Where the command line runs Terraform for a stack, unless another run is there. `cdktf` leaves this folder alone. */
export function workFolder(stackFolder: string): string {
  return path.join(ownFolder(stackFolder), path.basename(stackFolder));
}

export function workFolders(stackFolder: string): string[] {
  return [workFolder(stackFolder), ...numbered(`${workFolder(stackFolder)}~`)];
}

/**
 * The stack's unsaved state, if there is one. One from a phase is first moved to the stack's own folder, because
 * `cdktf` deletes a folder that has left the manifest.
 */
export function erroredState(stackFolder: string, others: string[]): string | undefined {
  const kept = path.join(stackFolder, ERRORED_STATE);
  for (const file of others
    .map((folder) => path.join(folder, ERRORED_STATE))
    .filter((one) => fs.existsSync(one))) {
    fs.mkdirSync(stackFolder, { recursive: true });
    fs.renameSync(
      file,
      fs.existsSync(kept)
        ? path.join(stackFolder, `${path.basename(path.dirname(file))}.${ERRORED_STATE}`)
        : kept,
    );
  }
  if (!fs.existsSync(kept)) return undefined;
  return `Terraform could not save its last state, which is in ${kept}. In that folder, run "terraform init", with the same backend settings and workspace, and "terraform state push ${ERRORED_STATE}", then delete the file.`;
}
