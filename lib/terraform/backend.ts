/** Finds and reads a stack's state. */

import * as fs from "node:fs";
import * as path from "node:path";
import { type Config, singleBlock } from "./config";
import { Failure } from "../core/failure";
import type { Location, State } from "../core/state";
import { isObject, type JsonObject } from "../core/value";
import { firstError, type Invocation, type Result, terraform } from "./binary";
import { isSecretName } from "./sensitive";
import { readFileLimited } from "./size-limit";
import { parseBackendState } from "./state-file";

export interface StateRequest {
  /** The `terraform` block, cut down to its `backend` or `cloud`, and its `encryption`. */
  readonly block: JsonObject;
  /** The variables that OpenTofu lets that block read. */
  readonly variables?: JsonObject;
  /** The stack's folder, which relative paths start from. */
  readonly folder: string;
  /** As `terraform init -backend-config` takes them. */
  readonly backendConfig: string[];
  readonly workspace?: string;
  readonly timeoutSeconds: number;
}

export type Reading = { readonly state: State; readonly location?: Location } | { readonly problem: string };

export function backendBlockOf(config: Config): JsonObject {
  const { backend, cloud, encryption } = config.terraform ?? {};
  return cloud ? { cloud, encryption } : { backend, encryption };
}

/** Whether only OpenTofu can read the state. */
function isEncrypted(block: JsonObject): boolean {
  return block.encryption !== undefined || Boolean(process.env.TF_ENCRYPTION);
}

/** Gives `terraform init` its `-backend-config` by the environment. Any user of the machine can read arguments. */
export function backendEnv(settings: string[]): NodeJS.ProcessEnv {
  const words = settings.map((setting) => `'-backend-config=${setting.replaceAll("'", `'"'"'`)}'`);
  return { TF_CLI_ARGS_init: [process.env.TF_CLI_ARGS_init ?? "", ...words].join(" ").trim() };
}

/** The credentials among some `name=value` settings. Terraform marks none of a backend's. */
export function secretSettings(settings: string[]): string[] {
  return settings.flatMap((setting) => {
    const [, name = "", value = ""] = /^([^=]*)=([^]*)$/.exec(setting) ?? [];
    const inside = [...value.matchAll(/\/\/[^/@:]*:([^/@]+)@|password=([^\s&]+)/g)];
    return isSecretName(name) ? [value] : inside.map(([, inUrl, named]) => inUrl ?? named ?? "");
  });
}

export function backendOf(block: JsonObject): { type: string; settings: JsonObject } {
  if (block.cloud) return { type: "cloud", settings: {} };
  const [type = "local", settings] = Object.entries(singleBlock(block.backend) ?? {})[0] ?? [];
  return { type, settings: singleBlock(settings) ?? {} };
}

/** The workspace that Terraform would use in a folder, if it is not the default. */
export function selectedWorkspace(folder: string): string | undefined {
  const file = path.join(dataFolder(folder), "environment");
  if (process.env.TF_WORKSPACE) return process.env.TF_WORKSPACE;
  return fs.existsSync(file) ? fs.readFileSync(file, "utf8").trim() : undefined;
}

export function dataFolder(folder: string): string {
  return path.resolve(folder, process.env.TF_DATA_DIR ?? ".terraform");
}

/** In the data folder, where `terraform init` notes the backend. */
export const BACKEND_RECORD = "terraform.tfstate";

/** The backend that `terraform init` set up, with every `-backend-config` applied. */
export function initialisedBackend(data: string): { type: string; settings: JsonObject } | undefined {
  const file = path.join(data, BACKEND_RECORD);
  if (!fs.existsSync(file)) return undefined;
  const { backend } = JSON.parse(fs.readFileSync(file, "utf8")) as JsonObject;
  if (!isObject(backend) || typeof backend.type !== "string") return undefined;
  return { type: backend.type, settings: singleBlock(backend.config) ?? {} };
}

/** Reads a local state with no help from Terraform. Gives `undefined` where Terraform has to find it. */
export function readDirectly(request: StateRequest): Reading | undefined {
  const location = plainLocal(request);
  if (!location || isEncrypted(request.block)) return undefined;
  try {
    const file = localFile(location, request.folder);
    return { state: parseBackendState(localBytes(file), file), location };
  } catch (error) {
    return { problem: (error as Error).message };
  }
}

/** Whether the state would be a local file, and there is none. */
export function lacksLocalState(request: StateRequest): boolean {
  const location = plainLocal(request);
  return location !== undefined && !fs.existsSync(localFile(location, request.folder));
}

function plainLocal(request: StateRequest): Location | undefined {
  const { type, settings } = backendOf(request.block);
  const { TF_CLI_ARGS = "", TF_CLI_ARGS_init = "" } = process.env;
  const overridden =
    request.backendConfig.length > 0 || `${TF_CLI_ARGS} ${TF_CLI_ARGS_init}`.includes("-backend-config");
  return type !== "local" || overridden ? undefined : { type, settings, workspace: request.workspace };
}

/** The two settings of a local backend, as absolute paths. */
function localPaths(settings: JsonObject, folder: string): { path: string; workspace_dir: string } {
  const setting = (name: string, fallback: string): string =>
    path.resolve(folder, typeof settings[name] === "string" ? settings[name] : fallback);
  return {
    path: setting("path", "terraform.tfstate"),
    workspace_dir: setting("workspace_dir", "terraform.tfstate.d"),
  };
}

function localFile({ settings, workspace = "default" }: Location, folder: string): string {
  const paths = localPaths(settings, folder);
  return workspace === "default"
    ? paths.path
    : path.join(paths.workspace_dir, workspace, "terraform.tfstate");
}

function localBytes(file: string): Buffer {
  return fs.existsSync(file) ? readFileLimited(file) : Buffer.alloc(0);
}

/** Reads a state through Terraform, in the empty folder `scratch`. */
export async function readThroughTerraform(
  request: StateRequest,
  scratch: string,
  stop: AbortController,
): Promise<Reading> {
  const { block, variables, backendConfig, workspace, timeoutSeconds } = request;
  const [data, noPlugins] = [path.join(scratch, ".terraform"), path.join(scratch, "no-plugins")];
  fs.mkdirSync(noPlugins);
  fs.writeFileSync(
    path.join(scratch, "backend.tf.json"),
    JSON.stringify({ terraform: block, variable: variables }),
  );
  const { signal } = stop;
  const timer = setTimeout(() => {
    stop.abort();
  }, timeoutSeconds * 1000);
  const invocation: Invocation = {
    cwd: scratch,
    // A log would mix the backend's requests into the errors that we quote.
    env: {
      TF_DATA_DIR: data,
      TF_WORKSPACE: workspace,
      TF_LOG: undefined,
      TF_LOG_CORE: undefined,
      TF_LOG_PATH: undefined,
    },
    detached: process.platform !== "win32",
    signal,
  };
  try {
    // Left to itself, init would download every provider in the state. With no plugins to be found it fails
    // instead, but only after it has set up the backend.
    const init = (settings: string[], ...options: string[]): Promise<Result> =>
      terraform(["init", "-input=false", "-no-color", `-plugin-dir=${noPlugins}`, ...options], {
        ...invocation,
        env: { ...invocation.env, ...backendEnv(settings) },
      });
    const result = await init(backendConfig);
    const backend = initialisedBackend(data);
    if (!backend) return { problem: firstError(result) };
    const location = { ...backend, workspace };
    // OpenTofu has to decrypt a local state, and would look for a relative one in the scratch folder.
    const absolute = Object.entries(localPaths(backend.settings, request.folder));
    if (backend.type === "local" && isEncrypted(block))
      await init(
        absolute.map(([name, file]) => `${name}=${file}`),
        "-reconfigure",
      );
    const bytes = await stateBytes(location, block, invocation, request.folder);
    return { state: parseBackendState(bytes, "The state"), location };
  } catch (error) {
    if (signal.aborted) return { problem: `The backend did not answer within ${timeoutSeconds} s.` };
    return { problem: (error as Error).message };
  } finally {
    clearTimeout(timer);
  }
}

/** The state of an initialised backend. A relative local one is looked for from `folder`. */
export async function stateBytes(
  location: Location,
  block: JsonObject,
  invocation: Invocation,
  folder = invocation.cwd,
): Promise<Buffer> {
  if (location.type === "local" && !isEncrypted(block)) return localBytes(localFile(location, folder));
  const pull = await terraform(["state", "pull", "-no-color"], invocation);
  if (pull.code !== 0) throw new Failure(firstError(pull));
  return Buffer.from(pull.stdout.trim());
}
