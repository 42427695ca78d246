/** Hands a phase's checked plan from the job that plans to the job that applies, with a person in between. */

import * as fs from "node:fs";
import * as path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Failure } from "../core/failure";
import { isLedger } from "../core/ledger";
import { shellWord } from "../core/words";
import { parseJsonFile } from "../terraform/json-file";
import { type Plan, writesOf } from "../terraform/plan-file";
import { readFileLimited } from "../terraform/size-limit";
import type { Runner, SavedPlan } from "./runner";

/** The plan, and a note of the state that it was made on. */
function filesOf(folder: string, { stack }: Runner): [plan: string, note: string] {
  const base = path.resolve(folder, encodeURIComponent(stack.name));
  return [`${base}.tfplan`, `${base}.json`];
}

/** An earlier plan must not pass for this run's, which may end without one. */
export function clearPlan(folder: string, runner: Runner): void {
  for (const file of filesOf(folder, runner)) fs.rmSync(file, { force: true });
}

export function savePlan(folder: string, runner: Runner, { file }: SavedPlan): void {
  const [plan, note] = filesOf(folder, runner);
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  fs.writeFileSync(plan, fs.readFileSync(file), { mode: 0o600 });
  fs.writeFileSync(note, JSON.stringify(runner.version), { mode: 0o600 });
}

/**
 * Throws unless `fresh` does just what the saved plan does, on the same state. It is the one to apply: it has been
 * checked against the cloud as it is now, and is tied to this run's backend.
 */
export async function checkApproved(folder: string, runner: Runner, fresh: Plan): Promise<void> {
  const [plan, note] = filesOf(folder, runner);
  const { name } = runner.stack;
  const again = `Save a new one with: npx cdktf-safe-migrate plan ${shellWord(name)} --out ${shellWord(folder)}`;
  if (![plan, note].every((file) => fs.existsSync(file)))
    throw new Failure(`${folder} has no plan for ${name}. ${again}`);
  const stale = (why: string): Failure =>
    new Failure(`The saved plan of ${name} is stale, so nothing was run: ${why}. ${again}`);
  const { lineage, serial } = parseJsonFile(readFileLimited(note), note, again);
  if (lineage !== runner.version.lineage) throw stale("it was made on another state");
  if (serial !== runner.version.serial) throw stale("the state has been written since");
  const approved = await runner.show(plan);
  if (!isDeepStrictEqual(essenceOf(approved, fresh), essenceOf(fresh, approved)))
    throw stale("the code, a variable or the cloud has changed since");
}

/**
 * The config counts too, because it decides the values that are not known before the apply. A block that only one of
 * the two plans has is there for its drift, and writes nothing.
 */
function essenceOf(plan: Plan, other: Plan): unknown[] {
  const [own, theirs] = [plan, other].map(({ configuration }) => configuration?.root_module);
  const shared = new Set(theirs?.resources?.map(({ address }) => address));
  const isUsers = ({ address }: { address: string }): boolean => !isLedger(address);
  return [
    writesOf(plan).filter(isUsers),
    plan.output_changes,
    plan.variables,
    own?.resources?.filter((resource) => isUsers(resource) && shared.has(resource.address)),
    Object.entries(own?.module_calls ?? {}).filter(([name]) => theirs?.module_calls?.[name]),
  ];
}
