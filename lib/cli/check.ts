import * as fs from "node:fs";
import * as path from "node:path";
import type { Address } from "../core/address";
import { listed } from "../core/words";
import { Failure } from "../core/failure";
import { checkPlan } from "../deploy/judge";
import { chooseBinary } from "../deploy/plain-folder";
import { withPrivateFolder } from "../deploy/private-folder";
import type { Verdict } from "../engine/verdict";
import { dataFolder } from "../terraform/backend";
import { binaryName, firstError, terraform } from "../terraform/binary";
import { parsePlan } from "../terraform/plan-file";
import { configInPlan, isSavedPlan, type SavedConfig } from "../terraform/saved-plan";
import { readFileLimited, readLimited } from "../terraform/size-limit";
import type { ExitCode } from "./exit-code";
import { type Format, printReports } from "./formats";
import { optionsIn } from "./options";
import { exitCodeOf, reportOf } from "./report";

const SHOW_LIMIT_MINUTES = 10;

export async function check(
  file: string,
  { format, allow = [] }: { format: Format; allow?: string[] },
): Promise<ExitCode> {
  const options = optionsIn({ allow });
  const name = file === "-" ? "The input" : file;
  const bytes = await read(file, name);
  const saved = isSavedPlan(bytes) ? configInPlan(bytes, name) : undefined;
  const [plan, verdict] = await withPrivateFolder(async (folder) => {
    const shown = parsePlan(saved ? await show(bytes, file, folder) : bytes, name);
    const source = saved && { folder: path.join(folder, "stacks/plan"), config: saved.config };
    return [
      shown,
      saved ? checkPlan(shown, options, source) : withOneDoubt(checkPlan(shown, options)),
    ] as const;
  });
  const report = reportOf(saved ? withPlaces(verdict, saved) : verdict, plan, {
    stack: file === "-" ? "plan" : file,
    byHand: true,
    asWritten: verdict.phases.length < 2,
    placeOf: saved?.placeOf,
  });
  printReports([report], format);
  return exitCodeOf(report);
}

/** Starts each finding with its file and line, which terminals and editors make a link of. */
function withPlaces(verdict: Verdict, saved: SavedConfig): Verdict {
  const placed = (at: Address, text: string): string => {
    const place = saved.placeOf(verdict.changes.at(at)?.declaredAt ?? at);
    return place === undefined ? text : `${place}: ${text}`;
  };
  return {
    ...verdict,
    phases: verdict.phases.map((phase) => ({
      ...phase,
      steps: phase.steps.map((step) => ({ ...step, says: placed(step.at, step.says) })),
    })),
    refusals: verdict.refusals.map((refusal) => ({ ...refusal, breaks: placed(refusal.at, refusal.breaks) })),
    warnings: verdict.warnings.map((warning) => ({ ...warning, says: placed(warning.at, warning.says) })),
  };
}

/** Only the Terraform that saved a plan can read it, and that needs the folder's providers. */
async function show(bytes: Buffer, file: string, privateFolder: string): Promise<Buffer> {
  const copy = path.join(privateFolder, "plan");
  fs.writeFileSync(copy, bytes);
  const cwd = [path.dirname(file), "."].find((folder) => fs.existsSync(dataFolder(folder))) ?? ".";
  chooseBinary(cwd);
  const result = await terraform(["show", "-json", "-no-color", copy], {
    cwd,
    signal: AbortSignal.timeout(SHOW_LIMIT_MINUTES * 60_000),
  });
  if (result.code === 0) return Buffer.from(result.stdout);
  throw new Failure(
    `${binaryName()} cannot show ${file}: ${firstError(result)} Run this in the folder where the plan was made, or give the output of "terraform show -json".`,
  );
}

/** A plan's JSON looks the same whether a dynamic block lists a subnetwork's ranges or nothing does, and most modules use one. */
function withOneDoubt(verdict: Verdict): Verdict {
  const doubts = verdict.warnings.filter(({ rule }) => rule === "range-list");
  if (!doubts[0]) return verdict;
  const says = `The secondary ranges of ${listed(doubts.map(({ at }) => at))} stay as they are. If you meant to remove the last of them, set send_secondary_ip_range_if_empty = true.`;
  return {
    ...verdict,
    warnings: [...verdict.warnings.filter((one) => !doubts.includes(one)), { ...doubts[0], says }],
  };
}

async function read(file: string, name: string): Promise<Buffer> {
  if (file === "-") return readLimited(process.stdin, name);
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) {
    throw new Failure(
      `${file} ${stats ? "is a folder" : "does not exist"}. Give the file that "terraform plan -out" or "terraform show -json tfplan" wrote.`,
    );
  }
  return stats.isFile() ? readFileLimited(file) : readLimited(fs.createReadStream(file), name);
}
