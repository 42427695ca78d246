/**
 * The blocks of the docs that come from a case's recording. A page asks for one with a comment, such as
 * `<!-- example: a range is replaced -->`, and the code blocks that follow it are written anew.
 */

import "./as-a-log";
import { type Report, reportOf, type ReportOptions } from "../../lib/cli/report";
import { overviewText, reportText } from "../../lib/cli/text";
import type { Verdict } from "../../lib/engine/verdict";
import type { Plan } from "../../lib/terraform/plan-file";
import { caseNamed } from "../cases";
import { Case } from "../cases/case";
import { ControlOutcome, savedRecording } from "../harness/recording";
import { asRecorded, inputsOf, judge, Way } from "../harness/replay";
import { editOf } from "./edit";
import { read } from "./pages";

/** `explain` prints the blocks as they are, so they have to fit a terminal. */
const WIDTH = 78;

const ASKED = /^<!-- (example|plan|check): (.*) -->\n(\n```\w+\n[^]*?^```\n)*/gm;

const block = (language: string, lines: string[]) => `\n\`\`\`${language}\n${lines.join("\n")}\n\`\`\`\n`;

function wrapped(line: string): string[] {
  const indent = /^ */.exec(line)![0];
  const [first, ...rest] = line
    .trim()
    .match(new RegExp(`\\S.{0,${WIDTH - indent.length - 3}}(?= |$)|\\S+`, "g")) ?? [""];
  return [indent + first, ...rest.map((text) => `${indent}  ${text}`)];
}

function replayed<T>(one: Case, way: Way, work: (verdict: Verdict, plan: Plan) => T): T {
  const recording = savedRecording(one)!;
  const inputs = inputsOf(one, recording);
  // Cases turn the soaks off, and a reader gets the defaults.
  for (const options of Object.values(inputs.stack.settings.options)) delete options.soakMinutes;
  return asRecorded(recording, () => work(judge(way, inputs), inputs.plan));
}

const reportFor = (one: Case, way: Way, options: Partial<ReportOptions> = {}) =>
  replayed(one, way, (verdict, plan) => reportOf(verdict, plan, { stack: "prod", ...options }));

/** A report without what the entry around it has said: the reasons, and how to consent. */
function abridged(report: Report): string[] {
  const phases = report.phases.map((phase) => ({
    ...phase,
    steps: phase.steps.map(({ why, ...step }) => step),
  }));
  const refusals = report.refusals.slice(0, 1).map(({ consent, ...refusal }) => refusal);
  return overviewText({ ...report, phases, refusals })
    .flatMap((text) => text.split("\n"))
    .filter((line) => line !== "" && !line.includes("cdktf-safe-migrate explain"));
}

function plainResult({ harm, errors, leaves, unsettled }: ControlOutcome): string {
  // What follows Google's text is its reason code, and where Terraform found the resource.
  const error = /Error \d+: .*?(?=, \w+ (with |Error: |$)| with google_| Details:|$)/.exec(errors)?.[0];
  const wrong = harm[0] ?? error ?? errors;
  if (wrong) return wrong.replace(/projects\/[\w/-]+\//g, "").trim();
  if (leaves) return "succeeds, and the edit has no effect";
  return unsettled ? "succeeds, and the next plan is not empty" : "succeeds";
}

const WRITERS: Record<string, (one: Case) => string> = {
  example(one) {
    const ours = abridged(reportFor(one, "plan"));
    const plain = `Plain Terraform: ${plainResult(savedRecording(one)!.control)}`;
    return (
      block("diff", [`# ${one.name}`, ...editOf(one)]) + block("text", [plain, "", ...ours].flatMap(wrapped))
    );
  },
  plan(one) {
    const report = reportFor(one, "plan", { next: "npx cdktf-safe-migrate deploy prod" });
    return block("console", ["$ npx cdktf-safe-migrate plan", reportText(report)]);
  },
  check(one) {
    const report = reportFor(one, "check", { stack: "plan", byHand: true });
    return block("text", overviewText(report));
  },
};

/** The page, with its generated blocks made anew. */
export function regenerated(page: string): string {
  return read(page).replace(
    ASKED,
    (_, kind: string, name: string) => `<!-- ${kind}: ${name} -->\n${WRITERS[kind](caseNamed(name))}`,
  );
}

/** The ids of the rules that have a hand in a case's verdict. */
export function rulesAtWork(name: string): string[] {
  return replayed(caseNamed(name), "plan", ({ refusals, phases, amendments }) => {
    const steps = phases.flatMap((phase) => phase.steps);
    const fixes = amendments.flatMap((amendment) => amendment.fixes ?? []);
    return [...refusals, ...steps, ...fixes].map(({ rule }) => rule);
  });
}
