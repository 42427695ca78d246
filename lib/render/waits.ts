/** Stops a phase at plan time while a wait is not over. A sleep inside the apply would hold the lock, and lose state on a kill. */

import { type Address, OWN } from "../core/address";
import { isLedger, ORIGIN } from "../core/ledger";
import { isSoak, type Phase, type Readiness } from "../core/step";
import { type Path, stepsOf } from "../core/value";
import { shellWord } from "../core/words";
import { escape, literalCode } from "../terraform/expression";
import { ALWAYS, type Draft, NEVER } from "./draft";
import { clockCode } from "./guard";
import { holdProviders } from "./stopped";

/** It has an instance only in a plan that it stops, so it is never in the state. */
const GATE = `terraform_data.${OWN}_wait`;

export function checkWaits(draft: Draft, { waits }: Phase, done: Address, claim: Address | undefined): void {
  const deploy = `npx cdktf-safe-migrate deploy ${shellWord(draft.input.stack)}`;
  const again = `Run the same command again then, or let "${deploy}" wait for you.`;
  const ends: string[] = [];
  for (const wait of waits) {
    if (!isSoak(wait)) {
      if (!wait.met || draft.findModule(draft.place(wait.at))) checkReady(draft, wait, done, again);
      continue;
    }
    const end = wait.endsAt
      ? literalCode(wait.endsAt)
      : `timeadd(${clockCode(`${claim ?? done}.input`, wait.clock)}, "${Math.ceil(wait.minutes * 60)}s")`;
    const isOver = `timecmp(plantimestamp(), ${end}) >= 0`;
    const message = `${escape(`Waiting for ${wait.says}, until `)}\${${end}}. ${escape(`${again} ${wait.todo}`)}`;
    if (wait.endsAt) {
      if (ends.push(isOver) === 1) draft.add(GATE, {});
      draft.check(GATE, "precondition", `${NEVER} || ${isOver}`, message);
    } else {
      // The providers cannot wait for the claim: it depends on their resources, and a destroy would find a cycle.
      draft.check(claim ? ORIGIN : done, "precondition", `${ALWAYS} && ${isOver}`, message);
    }
  }
  if (ends.length > 0) closeGate(draft, ends);
}

/** With everything behind the gate, Terraform neither refreshes nor prints a plan before it stops. */
function closeGate(draft: Draft, ends: string[]): void {
  draft.body(GATE).count = `\${${ends.join(" && ")} ? 0 : 1}`;
  holdProviders(draft, `length(${GATE})`);
  for (const id of [...draft.nodes.keys()].filter(isLedger)) draft.follow(id, GATE);
}

function checkReady(draft: Draft, wait: Readiness, done: Address, again: string): void {
  const read = (at: Address, path: Path): string => `try(coalesce(${draft.read(at, ...stepsOf(path))}), "")`;
  const value = read(wait.at, wait.path);
  const condition = wait.equals === undefined ? `${value} != ""` : `${value} == ${literalCode(wait.equals)}`;
  const records = (wait.shows ?? [])
    .filter(({ at }) => draft.has(at))
    .map(({ at, paths }) => `\n${paths.map((path) => `\${${read(at, path)}}`).join(" ")}`);
  const message = `${escape(`Waiting until ${wait.says}. ${again} ${wait.todo}`)}${records.join("")}`;
  draft.check(done, "precondition", condition, message);
}
