/** What the proof says before it starts, and of what it finds. */

import { addressOf } from "../test/harness/app-spec";
import { prefixOf } from "./names";
import type { Options } from "./options";
import type { Finding, Trial, Verdict } from "./trial";

const WORDS: Record<Verdict, string> = { holds: "holds", differs: "DIFFERS", unsettled: "UNSETTLED" };

export function cleanUpCommand(project: string, run: string): string {
  return `npm run proof -- --project ${project} --clean-up ${run}`;
}

export function announcement({ project, region }: Options, run: string, trials: Trial[]): string {
  return [
    `This will try the following in the Google Cloud project ${project}, in ${region} and globally:`,
    ...trials.map(({ kind, name }) => `  ${kind}: ${name}`),
    "",
    "It creates these objects, one trial at a time, and removes each trial's before the next:",
    "  in all  at once",
    ...inventory(trials),
    "It also reserves the IPs of some of these rules, and deploy makes a temporary copy of what it replaces.",
    "",
    "This costs money: Google bills forwarding rules and external IPs for as long as they exist.",
    "Some rules have public IPs, with no backends behind them.",
    `Every name starts with ${prefixOf(run)}, and nothing else is changed or deleted.`,
    "Ctrl-C stops the run, and removes what it has made. If it is killed, run:",
    `  ${cleanUpCommand(project, run)}`,
  ].join("\n");
}

function inventory(trials: Trial[]): string[] {
  const typesOf = ({ makes }: Trial): string[] =>
    makes.flatMap((resources) =>
      Object.values(resources).map((resource) => addressOf("", resource).slice(0, -1)),
    );
  const made = trials.map(typesOf);
  return [...new Set(made.flat())].sort().map((type) => {
    const counts = made.map((types) => types.filter((one) => one === type).length);
    const total = counts.reduce((sum, count) => sum + count);
    return `  ${String(total).padStart(6)}  ${String(Math.max(...counts)).padStart(7)}  ${type}`;
  });
}

export function findingText({ verdict, lines }: Finding): string {
  return [...lines, `=> ${WORDS[verdict]}`].map((line) => `  ${line}`).join("\n");
}

/** Repeats each finding that needs reading, with Google's answers. */
export function summary(trials: Trial[], findings: Map<Trial, Finding>): string {
  const count = (verdict: Verdict): number =>
    [...findings.values()].filter((one) => one.verdict === verdict).length;
  const entries = [...findings].flatMap(([{ kind, name }, { verdict, lines }]) => [
    `  ${WORDS[verdict].padEnd(9)}  ${kind}: ${name}`,
    ...(verdict === "holds" ? [] : lines.map((line) => `${" ".repeat(15)}${line}`)),
  ]);
  const totals = `Holds: ${count("holds")}. Differs: ${count("differs")}. Unsettled: ${count("unsettled")}. Not run: ${trials.length - findings.size}.`;
  return ["Report", ...entries, totals].join("\n");
}
