/** Turns phases into configs. */

import { type Address, blockOf, type InstanceKey, isInModule, typeOf } from "../core/address";
import { type Config, declaresPath, nodesOf } from "../terraform/config";
import { literalCode } from "../terraform/expression";
import { type Ledger, mergeDeclared, ORIGIN } from "../core/ledger";
import type { Location } from "../core/state";
import type { Assumption, Phase, Refusal } from "../core/step";
import { groupBy } from "../core/collections";
import type { Path } from "../core/value";
import { TRACKED_PATHS } from "../google";
import { checkAssumptions, runTheCli } from "./assumptions";
import { Draft, type PhaseInput } from "./draft";
import { applyEdits } from "./edits/all";
import { fingerprintOf, GUARDED } from "./fingerprint";
import { guard, type Head } from "./guard";
import { checkLocation, checkOrigin } from "./location";
import { checkWaits } from "./waits";

/** What a stack has to confirm at plan time because nobody will check its plan. */
export interface PlanTimeChecks {
  readonly assumptions: Assumption[];
  /** The blocks whose instances were taken from the state. */
  readonly blocks: Map<Address, (InstanceKey | undefined)[]>;
  readonly location?: Location;
  /** Terraform's data folder, from the stack's. */
  readonly dataFolder: string;
}

export interface Rendering {
  /** One for each phase. */
  readonly configs: Config[];
  /** The holds that Terraform's language cannot express. With any of these, no config may be applied. */
  readonly refusals: Refusal[];
}

export function renderPhases(
  input: PhaseInput,
  phases: Phase[],
  ledger: Ledger,
  checks?: PlanTimeChecks,
): Rendering {
  const nodes = nodesOf(input.config);
  const fingerprint = fingerprintOf(input.config, nodes);
  const declared = declaredBy(input, ledger);
  let previous: Head | undefined = ledger.head && {
    address: ledger.head.address,
    turn: ledger.head.token.turn,
    serial: ledger.head.token.serial,
    spares: ledger.addresses.filter((address) => address !== ledger.head?.address),
  };

  const drafts = phases.map((phase, index) => {
    const isLast = index === phases.length - 1;
    const draft = new Draft(input);
    applyEdits(draft, phase);
    // Without the library nothing would declare the guard afterwards, so the last phase takes it away.
    if (isLast && input.adopted === false) return draft;
    const held = new Set(phase.edits.flatMap((edit) => ("path" in edit ? [`${edit.at} ${edit.path}`] : [])));

    // What the user has dropped stays on record until its removal is done.
    const notes = {
      declared: isLast ? declared : mergeDeclared(ledger.declared, declared),
      whole: isLast && !phase.edits.some(({ op }) => op === "declare"),
    };
    const isFirstTurn = previous === undefined;
    const { head, claim } = guard(draft, { phase, fingerprint, isLast, previous, ledger, notes });
    previous = head;
    const assumptions = checks?.assumptions.filter(({ atStart }) => !atStart || index === 0);
    if (assumptions) checkAssumptions(draft, assumptions, held);
    draft.attempt(() => {
      checkWaits(draft, phase, head.address, claim);
    });
    if (checks) checkInstances(draft, head.address, checks.blocks);
    if (checks && ledger.originId) checkOrigin(draft, ledger.originId);
    if (checks?.location && isFirstTurn) checkLocation(draft, ORIGIN, checks.location, checks.dataFolder);
    return draft;
  });
  const refusals = new Map(
    drafts.flatMap((draft) => draft.refusals).map((refusal) => [refusal.breaks, refusal]),
  );
  return { configs: drafts.map((draft) => draft.finish()), refusals: [...refusals.values()] };
}

/** The optional settings that each block declares. A module that has not been read keeps its record. */
function declaredBy({ config, changes }: PhaseInput, ledger: Ledger): Record<Address, Path[]> {
  const declared = new Map(Object.entries(ledger.declared).filter(([at]) => isInModule(at)));
  for (const [block, node] of nodesOf(config))
    declared.set(block, TRACKED_PATHS[typeOf(block)]?.filter((path) => declaresPath(node, path)) ?? []);
  const inModules = changes
    .ofType(...Object.keys(TRACKED_PATHS))
    .filter(({ address, after }) => after && isInModule(address));
  for (const [block, instances] of groupBy(config.children ? inModules : [], ({ address }) =>
    blockOf(address),
  ))
    declared.set(
      block,
      TRACKED_PATHS[typeOf(block)]?.filter((path) => instances.every((one) => one.declares(path))) ?? [],
    );
  return Object.fromEntries([...declared].filter(([, paths]) => paths.length > 0));
}

/** A variable that drops a key deletes a resource, and no check on that resource runs for a delete. */
function checkInstances(draft: Draft, at: Address, blocks: PlanTimeChecks["blocks"]): void {
  for (const [block, keys] of blocks) {
    if (keys.length === 0 || !GUARDED.includes(typeOf(block)) || !draft.has(block)) continue;
    // With no key, it is OpenTofu's `enabled` that synth cannot see.
    const condition = keys.includes(undefined)
      ? `${block} != null`
      : `alltrue([for key in ${literalCode(keys as InstanceKey[])} : contains([for k, v in ${block} : k], key)])`;
    draft.require(
      at,
      "precondition",
      condition,
      `This plan would delete an instance of ${blockOf(block)}, whose count or for_each synth cannot see. ${runTheCli(draft.input.stack)}`,
    );
  }
}
