/** Prints a rule's entry from the manual, which the package carries. */

import * as fs from "node:fs";
import * as path from "node:path";
import { Failure } from "../core/failure";
import { colors, print, wrap } from "./terminal";

const DOCS = path.join(__dirname, "../../docs");

/** The second has the refusals that belong to no rule. */
const PAGES = ["rules.md", "messages.md"];

const ENTRY = /^### `([\w-]+)`\n\n([^]*?)(?=\n##+ |$(?![^]))/gm;
const BLOCK = /^```\w*\n[^]*?\n```$|^.+(?:\n(?!- ).+)*/gm;
const LINK = /\[([^\]]*)\]\(([^)#]*)[^)]*\)/g;

export function explain(rule: string): void {
  const manual = PAGES.map((page) => fs.readFileSync(path.join(DOCS, page), "utf8").replaceAll("\r\n", "\n"));
  const entries = new Map([...manual.join("\n## \n").matchAll(ENTRY)].map(([, id, text]) => [id, text]));
  const entry = entries.get(rule);
  if (entry === undefined)
    throw new Failure(`There is no rule "${rule}". The rules are ${[...entries.keys()].sort().join(", ")}.`);
  const blocks = entry.replace(/^<!--.*-->$/gm, "").match(BLOCK) ?? [];
  const linked = new Set([...entry.matchAll(LINK)].flatMap(([, , page]) => (page ? [page] : [])));
  const seeAlso = [...linked].map((page) => `See also: ${path.relative("", path.join(DOCS, page))}`);
  print([colors.bold(rule), ...blocks.map(blockText), seeAlso.join("\n")].join("\n\n").trimEnd());
}

function blockText(block: string): string {
  if (block.startsWith("```")) return block.split("\n").slice(1, -1).map(codeText).join("\n");
  if (block.startsWith("|")) return tableText(block);
  const text = wrap(plain(block.replace(/^- /, "")), "", "  ");
  return block.startsWith("- **") ? text.replace(/^.*?:/, colors.bold) : text;
}

function codeText(line: string): string {
  const paint = { "+": colors.green, "-": colors.red, "#": colors.dim }[line.charAt(0)] ?? String;
  return line && `  ${paint(line)}`;
}

/** A row at a time, since a table is wider than a terminal. */
function tableText(table: string): string {
  const [head = [], , ...rows] = table.split("\n").map((row) => row.split("|").slice(1, -1).map(plain));
  const cellText = (cell: string, at: number): string =>
    wrap(`${head[at] ?? ""}: ${cell}`, at === 0 ? "  · " : "    ", "      ");
  return rows.flatMap((cells) => cells.map(cellText)).join("\n");
}

function plain(markdown: string): string {
  return markdown
    .replace(LINK, "$1")
    .replace(/\*\*|`/g, "")
    .replace(/\s+/g, " ")
    .trim();
}
