/** The Markdown files of the repository, and their parts. */

import * as fs from "node:fs";
import * as path from "node:path";
import { ROOT } from "../harness/toolchain";

export const read = (file: string) => fs.readFileSync(path.join(ROOT, file), "utf8");

/** The files under a folder whose names end so, by their paths from the root. */
export const filesIn = (folder: string, ending: string) =>
  fs
    .readdirSync(path.join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(ending))
    .map((file) => path.posix.join(folder, file))
    .sort();

export const PAGES = ["README.md", "CHANGELOG.md", "examples/README.md", ...filesIn("docs", ".md")];

export const FENCE = /^```(\w*)\n([^]*?)^```$/gm;

/** The code blocks of a page that are in one language. */
export const samplesIn = (page: string, language: string) =>
  [...read(page).matchAll(FENCE)].filter(([, one]) => one === language).map(([, , code]) => code);
