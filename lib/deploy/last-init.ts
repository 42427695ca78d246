/** Spares a run the `terraform init` that the last run in its folder has made, which asks the registry and hashes each provider. */

import * as fs from "node:fs";
import * as path from "node:path";
import { digest } from "../core/digest";
import { CONFIG_FILE } from "../synth/folders";
import { BACKEND_RECORD, backendBlockOf, initialisedBackend } from "../terraform/backend";
import { binaryName } from "../terraform/binary";
import type { Config } from "../terraform/config";
import { isConfigFile } from "../terraform/module-folder";

/** A digest of what `init` was given, and the record of the backend that it wrote. */
export const LAST_INIT = ".terraform/safe-migrate-init";

/** A backend with any other setting may hold credentials, and is not kept. */
const OPEN_SETTINGS = ["path", "workspace_dir", "bucket", "prefix", "impersonate_service_account"];

/** All that decides which state `init` sets up. */
export interface InitInputs {
  readonly cwd: string;
  readonly config: Config;
  readonly backendConfig: string[];
  readonly workspace: string | undefined;
}

/** None where there is more to it: we read modules before Terraform could say that one is out of date. */
function keyOf({ cwd, config, backendConfig, workspace }: InitInputs): string | undefined {
  const block = backendBlockOf(config);
  const isPlain =
    (config.module ?? block.encryption ?? process.env.TF_CLI_ARGS ?? process.env.TF_CLI_ARGS_init) ===
      undefined &&
    fs.readdirSync(cwd).filter(isConfigFile).join() === CONFIG_FILE &&
    backendConfig.every((setting) => OPEN_SETTINGS.some((name) => setting.startsWith(`${name}=`)));
  return isPlain ? digest([binaryName(), block, backendConfig, workspace], 64) : undefined;
}

export function noteInit(inputs: InitInputs): void {
  const [data, key] = [path.join(inputs.cwd, ".terraform"), keyOf(inputs)];
  const backend = initialisedBackend(data);
  const isOpen = ([name, value]: [string, unknown]): boolean =>
    value === null || OPEN_SETTINGS.includes(name);
  if (key === undefined || !backend || !Object.entries(backend.settings).every(isOpen)) return;
  fs.writeFileSync(
    path.join(inputs.cwd, LAST_INIT),
    key + fs.readFileSync(path.join(data, BACKEND_RECORD), "utf8"),
  );
}

/** Sets the backend up as the last `init` did, if that had the same inputs. Terraform still checks the providers. */
export function reuseInit(inputs: InitInputs): boolean {
  const [file, key] = [path.join(inputs.cwd, LAST_INIT), keyOf(inputs)];
  const noted = fs.existsSync(file) ? fs.readFileSync(file, "utf8") : "";
  if (key === undefined || !noted.startsWith(key)) return false;
  fs.writeFileSync(path.join(inputs.cwd, ".terraform", BACKEND_RECORD), noted.slice(key.length));
  return true;
}

/** Whether Terraform has stopped for a provider that `init` would install. */
export function asksForInit({ message }: Error): boolean {
  return /lock file|plugin|required provider|\binit\b/i.test(message);
}
