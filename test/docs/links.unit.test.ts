import * as fs from "node:fs";
import * as path from "node:path";
import { ROOT } from "../harness/toolchain";
import { FENCE, filesIn, PAGES, read } from "./pages";

const proseOf = (page: string) => read(page).replace(FENCE, "");

/** As GitHub makes them from the headings. */
const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

/** The links of a page to files of the repository, from its root. */
const linksOf = (page: string) =>
  [...proseOf(page).matchAll(/\]\((?!\w+:)([^)]+)\)/g)].map(([, link]) =>
    link.startsWith("#") ? page + link : path.posix.join(path.posix.dirname(page), link),
  );

function isDead(link: string): boolean {
  const [file, anchor] = link.split("#");
  return !fs.existsSync(path.join(ROOT, file)) || (anchor !== undefined && !anchorsOf(file).includes(anchor));
}

test.each(PAGES)("the links, paths and scripts that %s names exist", (page) => {
  const paths = proseOf(page).match(/(?<=`)(bench|docs|examples|lib|proof|test)\/[\w./-]*(?=`)/g) ?? [];
  expect([...linksOf(page), ...paths].filter(isDead)).toEqual([]);
  const { scripts } = JSON.parse(read("package.json"));
  expect((read(page).match(/(?<=npm run )[\w:-]+/g) ?? []).filter((name) => !(name in scripts))).toEqual([]);
});

test("the pages that the source names exist", () => {
  const named = filesIn("lib", ".ts").flatMap(
    (file) => read(file).match(/\bdocs\/[\w-]+\.md(#[\w-]+)?/g) ?? [],
  );
  expect(named.filter(isDead)).toEqual([]);
});

test("the README leads to every page", () => {
  const linked = linksOf("README.md");
  expect(filesIn("docs", ".md").filter((page) => !linked.includes(page))).toEqual([]);
});
