/** Gives an emitted phase its own copies of the modules that it holds, which any `terraform init` will find. */

import * as fs from "node:fs";
import * as path from "node:path";
import { mapValues } from "../core/collections";
import type { Config } from "../terraform/config";
import { filesOf, filesOfPhase, writeFiles } from "../terraform/module-folder";
import { asIfIn, childKey, heldModules, installedModules } from "../terraform/module-tree";

/** In the stack's folder, and so in each phase's. */
export const HELD_MODULES = "safe-migrate-modules";

/** `installed` is a folder as deep as the stack's, where `init` has run. Returns the phase's root module. */
export function withHeldModules(
  config: Config,
  phase: number,
  installed: string,
  stackFolder: string,
): Config {
  const [modules, held] = [installedModules(installed), new Map(heldModules(config))];
  const copyOf = (key: string): string => (key === "" ? "." : `${HELD_MODULES}/phase-${phase}/${key}`);

  /** Where a module's other files are, from the stack's folder. A download is copied there, as `init` no longer makes it. */
  const originalOf = (key: string): string => {
    const { Dir = "" } = modules.get(key) ?? {};
    const [, download, inside = ""] = /^\.terraform\/modules\/([^/]+)(.*)/.exec(Dir) ?? [];
    if (download === undefined) return Dir;
    const copy = `${HELD_MODULES}/downloads/${download}`;
    if (!fs.existsSync(path.join(stackFolder, copy))) {
      const from = fs.realpathSync(path.join(installed, ".terraform/modules", download));
      const filter = (file: string): boolean => !/^\.(git|terraform)$|\.tfstate/.test(path.basename(file));
      fs.cpSync(from, path.join(stackFolder, copy), { recursive: true, verbatimSymlinks: true, filter });
    }
    return copy + inside;
  };

  const calling = ({ children, ...own }: Config, key: string): Config => {
    if (!own.module) return own;
    const module = mapValues(own.module, (call, name) => {
      const child = childKey(key, name);
      const isRelative = key !== "" && /^\.\.?\//.test(modules.get(child)?.Source ?? "");
      if (!held.has(child) && !isRelative) return call;
      const target = held.has(child) ? copyOf(child) : originalOf(child);
      const source = path
        .relative(path.resolve(stackFolder, copyOf(key)), path.resolve(stackFolder, target))
        .replaceAll(path.sep, "/");
      return { ...call, source: source.startsWith("../") ? source : `./${source}`, version: undefined };
    });
    return { ...own, module };
  };

  for (const [key, module] of held) {
    const files = filesOfPhase(
      filesOf(path.resolve(installed, modules.get(key)?.Dir ?? "")),
      calling(module, key),
    );
    const isBound = files.some(({ text }) => text.includes("path.module"));
    writeFiles(
      path.join(stackFolder, copyOf(key)),
      isBound ? files.map((file) => asIfIn(originalOf(key), file)) : files,
    );
  }
  return calling(config, "");
}
