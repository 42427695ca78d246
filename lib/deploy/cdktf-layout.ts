/** Runs a CDKTF stack in a folder beside `cdktf.out/stacks`, so that `../` paths lead where they do from there. */

import * as fs from "node:fs";
import * as path from "node:path";
import {
  copyStackFiles,
  ERRORED_STATE,
  erroredState,
  LOCK_FILE,
  phaseFolders,
  workFolders,
  sharingState,
  workFolder,
  writeConfig,
} from "../synth/folders";
import { writeStopped } from "../synth/emit";
import type { Config } from "../terraform/config";
import { withModules, writeModules } from "../terraform/module-tree";
import { LAST_INIT } from "./last-init";
import type { Layout } from "./stacks";
import { claimFolder } from "./work-folder";

/** Downloads, and what must not be lost. The record of the backend is not among them: it may hold credentials. */
const KEPT = [".terraform/providers", ".terraform/modules", LAST_INIT, LOCK_FILE, ERRORED_STATE];

/** `synthesized` is where the app has just written the stack, and `home` where `cdktf` would have it. */
export function cdktfLayout(name: string, config: Config, synthesized: string, home: string): Layout {
  const folder = claimFolder(workFolder(home), KEPT);
  const cwd = folder.path;
  // The user may keep variable files, overrides and the lock file in the stack's folder.
  if (fs.existsSync(home)) copyStackFiles(home, cwd, ["assets"]);
  copyStackFiles(synthesized, cwd);
  return {
    cwd,
    home,
    check() {
      folder.check();
    },
    initialised(loaded, readOnly) {
      const lock = path.join(cwd, LOCK_FILE);
      if (!readOnly && fs.existsSync(lock) && fs.existsSync(home))
        fs.copyFileSync(lock, path.join(home, LOCK_FILE));
      return withModules(loaded, cwd);
    },
    write(phase) {
      writeConfig(cwd, sharingState(writeModules(phase, cwd), home, cwd));
    },
    unsavedState() {
      const isNew = fs.existsSync(path.join(cwd, ERRORED_STATE));
      const message = erroredState(home, [...workFolders(home), ...phaseFolders(home)]);
      // The push needs this run's backend block, and the folder may have none, or another environment's.
      if (message && isNew) writeStopped({ name, folder: home, config }, [message]);
      return message;
    },
  };
}
