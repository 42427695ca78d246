/**
 * Runs a plain folder in a mirror of it that is made of links. The folders above it are mirrored too, so that
 * `../modules`, `file()` and `path.module` mean there what they do at home. Only the config is a copy.
 */

import * as fs from "node:fs";
import * as path from "node:path";
import { OWN } from "../core/address";
import { Failure } from "../core/failure";
import { listed } from "../core/words";
import { ERRORED_STATE, erroredState, LOCK_FILE, sharingState } from "../synth/folders";
import {
  BACKEND_RECORD,
  backendBlockOf,
  backendOf,
  dataFolder,
  initialisedBackend,
} from "../terraform/backend";
import type { Config } from "../terraform/config";
import type { ModuleFile } from "../terraform/module-file";
import { filesOfPhase, isConfigFile, writeFiles } from "../terraform/module-folder";
import { withModules, writeModules } from "../terraform/module-tree";
import { type Plan, writesOf } from "../terraform/plan-file";
import type { Layout } from "./stacks";

/** What the user's config has to go on declaring, such as a reserved IP. */
export const KEPT_FILE = "safe-migrate.tf";

export function plainLayout(
  home: string,
  files: ModuleFile[],
  privateFolder: string,
  hasBackendConfig: boolean,
): Layout {
  const cwd = mirror(home, path.join(privateFolder, "mirror"));
  if (fs.existsSync(path.join(home, LOCK_FILE)))
    fs.writeFileSync(path.join(cwd, LOCK_FILE), fs.readFileSync(path.join(home, LOCK_FILE)));
  const [theirs, ours] = [dataFolder(home), path.join(cwd, ".terraform")];
  borrowDownloads(theirs, ours);
  // What the user gave `terraform init -backend-config` is in no other place.
  const given =
    hasBackendConfig ||
    /-backend-config/.test(`${process.env.TF_CLI_ARGS ?? ""} ${process.env.TF_CLI_ARGS_init ?? ""}`);
  const backend = given ? undefined : initialisedBackend(theirs);
  if (backend && backend.type !== "local")
    fs.writeFileSync(path.join(ours, BACKEND_RECORD), fs.readFileSync(path.join(theirs, BACKEND_RECORD)));

  /** A local state stays where it is. */
  const localBackend = (config: Config): ModuleFile[] => {
    const { type, settings } = backendOf(backendBlockOf(config));
    if (type !== "local") return [];
    const local = backend?.type === "local" ? backend.settings : settings;
    const { terraform } = sharingState({ terraform: { backend: { local } } }, home, cwd);
    return [{ name: `zz_${OWN}_override.tf.json`, text: JSON.stringify({ terraform }) }];
  };

  return {
    cwd,
    home,
    startIn: home,
    keepsVersions: true,
    check() {
      if (!fs.existsSync(ours))
        throw new Failure(
          `Something has removed ${cwd}, which this run works in, so nothing more was run. Run the same command again.`,
        );
    },
    initialised: (config) => withModules(config, cwd),
    write(config) {
      writeFiles(cwd, [...filesOfPhase(files, writeModules(config, cwd)), ...localBackend(config)]);
    },
    checkPlan(plan) {
      const misled = valuesHolding(path.basename(privateFolder), plan);
      if (misled.length > 0)
        throw new Failure(
          `abspath() gives ${listed(misled)} a path in our private mirror of this folder, which goes when the command ends. Write "\${path.cwd}/\${path.module}" for abspath(path.module), or leave the path relative.`,
        );
    },
    applied() {
      // Resources such as `local_file` write beside the config.
      for (const entry of fs.readdirSync(cwd, { withFileTypes: true })) {
        if (entry.isSymbolicLink() || isOurs(entry.name) || entry.name.startsWith("zz-safe-migrate-"))
          continue;
        fs.cpSync(path.join(cwd, entry.name), path.join(home, entry.name), { recursive: true });
        fs.rmSync(path.join(cwd, entry.name), { recursive: true });
        fs.symlinkSync(path.join(home, entry.name), path.join(cwd, entry.name));
      }
    },
    keep(hcl) {
      const file = path.join(home, KEPT_FILE);
      const heading = "# Added by cdktf-safe-migrate. Remove a block here when you remove what uses it.\n";
      fs.appendFileSync(file, `${fs.existsSync(file) ? "" : heading}\n${hcl}\n`);
      return KEPT_FILE;
    },
    unsavedState() {
      // The private folder may be on another disk, and a rename does not cross those.
      const unsaved = path.join(cwd, ERRORED_STATE);
      if (fs.existsSync(unsaved)) {
        fs.copyFileSync(unsaved, path.join(home, ERRORED_STATE));
        fs.rmSync(unsaved);
      }
      return erroredState(home, []);
    },
  };
}

/** The resources and outputs to which a plan writes `text`. */
function valuesHolding(text: string, plan: Plan): string[] {
  const values = [
    ...writesOf(plan).map(({ address, change }) => [address, change.after] as const),
    ...Object.entries(plan.output_changes ?? {}).map(
      ([name, { after }]) => [`output.${name}`, after] as const,
    ),
  ];
  return values.filter(([, value = null]) => JSON.stringify(value).includes(text)).map(([at]) => at);
}

/** What the mirror of the folder itself has its own of. */
function isOurs(name: string): boolean {
  return (
    isConfigFile(name) ||
    [".terraform", LOCK_FILE, ERRORED_STATE, "terraform.tfstate", "terraform.tfstate.d"].includes(name)
  );
}

/** Returns the mirror of `home` under `top`. */
function mirror(home: string, top: string): string {
  const { root } = path.parse(home);
  const names = path.relative(root, home).split(path.sep).filter(Boolean);
  names.forEach((name, depth) => {
    const above = names.slice(0, depth);
    linkAll(path.join(root, ...above), path.join(top, ...above), (one) => one !== name);
  });
  linkAll(home, path.join(top, ...names), (name) => !isOurs(name));
  return path.join(top, ...names);
}

function linkAll(from: string, to: string, wanted: (name: string) => boolean): void {
  fs.mkdirSync(to, { recursive: true });
  for (const name of namesIn(from).filter(wanted)) fs.symlinkSync(path.join(from, name), path.join(to, name));
}

function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch {
    // It is not there, or is one that we may pass through and not list.
    return [];
  }
}

/** The user's `init` has chosen the modules' versions. A new download takes the place of a link, and goes through none. */
function borrowDownloads(theirs: string, ours: string): void {
  const manifest = "modules/modules.json";
  linkAll(
    path.join(theirs, "modules"),
    path.join(ours, "modules"),
    (name) => name !== path.basename(manifest),
  );
  if (fs.existsSync(path.join(theirs, manifest)))
    fs.writeFileSync(path.join(ours, manifest), fs.readFileSync(path.join(theirs, manifest)));
  // A provider's files are under its host, namespace, name, version and platform.
  const descend = (folder: string, levels: number): void => {
    if (levels === 1)
      linkAll(path.join(theirs, folder), path.join(ours, folder), (name) => !name.endsWith(".lock"));
    else for (const name of namesIn(path.join(theirs, folder))) descend(path.join(folder, name), levels - 1);
  };
  descend("providers", 5);
}
