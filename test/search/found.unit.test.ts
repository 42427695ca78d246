/** The smallest draw of each fault that the search has found, with the verdict that it gets now, and perhaps `by` which rules. */

import * as fs from "node:fs";
import * as path from "node:path";
import { playInProcess } from "./search";

const lines = fs.readFileSync(path.join(__dirname, "found.jsonl"), "utf8").trim().split("\n");

test.each(lines)("%s", async (line) => {
  const { verdict, by, ...draw } = JSON.parse(line);
  const result = await playInProcess(draw);
  expect({ verdict: result.verdict, failure: result.failure }).toEqual({ verdict });
  if (by) expect([...new Set(result.refusals.map(({ rule }) => rule))].sort()).toEqual(by);
});
