/** Holds docs/messages.md and the source to each other. */

import { LITERALS } from "./literals";
import { read } from "./pages";

/** Their errors are about a bad option, prop or file, and say what to write. */
const BAD_INPUT = [
  "cli/check",
  "cli/comment",
  "cli/explain",
  "cli/github",
  "cli/options",
  "deploy/cdktf-app",
  "deploy/inputs",
  "deploy/plain-folder",
  "synth/options",
  "synth/stack",
  "terraform/hcl",
  "terraform/json-file",
  "terraform/plan-file",
  "terraform/saved-plan",
  "terraform/state-file",
].map((name) => `lib/${name}.ts`);

/** The code spans in the first column of each table. */
const QUOTED = [...read("docs/messages.md").matchAll(/^\| (`.*?`) +\|/gm)].flatMap(([, cell]) =>
  [...cell.matchAll(/`(.*?)`/g)].map(([, quote]) => quote),
);

function isQuoteOf(quote: string, text: string): boolean {
  const words = quote.split(/<\w+>/).map((part) => part.trim().replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  return new RegExp(words.filter(Boolean).join(".*"), "s").test(text);
}

/** A stop also has a condition, which is Terraform code. */
const isProse = (text: string) => /[a-z] [a-z]/.test(text) && !/\[for /.test(text);

test("each message on the page is in the source", () => {
  expect(QUOTED.length).toBeGreaterThan(50);
  expect(QUOTED.filter((quote) => !LITERALS.some(({ text }) => isQuoteOf(quote, text)))).toEqual([]);
});

test("each error of a run, and each stop of an emitted stack, is on the page", () => {
  const raised = LITERALS.filter(
    ({ file, text, raisedAt }) => raisedAt && !BAD_INPUT.includes(file) && isProse(text),
  );
  const listed = raised.filter(({ text }) => QUOTED.some((quote) => isQuoteOf(quote, text)));
  expect(listed.length).toBeGreaterThan(20);
  const missing = raised.filter(({ raisedAt }) => !listed.some((one) => one.raisedAt === raisedAt));
  expect(missing.map(({ file, text }) => `${file}: ${text}`)).toEqual([]);
});
