/**
 * Lets a phase run only in its turn. A phase renames the last turn's `done` to its own `claim`, and checks that the
 * claim holds what that `done` held. A claim with no `done` behind it would be created from the config, which holds
 * something else. The checks read `input`: `output` is known only after the writes.
 */

import { type Address, OWN } from "../core/address";
import { goes } from "../core/change";
import { digest } from "../core/digest";
import { escape, literalCode, literalJson } from "../terraform/expression";
import {
  CLAIM,
  type Declared,
  DONE,
  FORMAT,
  type Ledger,
  type Origin,
  ORIGIN,
  SETTINGS,
  type TurnRecord,
} from "../core/ledger";
import { LONG_AGO, type Phase } from "../core/step";
import { groupBy, mapValues } from "../core/collections";
import type { Json } from "../core/value";
import type { Draft } from "./draft";
import type { Fingerprint } from "./fingerprint";

/** The newest token once a turn has ended. */
export interface Head {
  readonly address: Address;
  readonly turn: string;
  readonly serial: number;
  /** The older tokens that the state still has. */
  readonly spares: Address[];
}

export interface Turn {
  readonly phase: Phase;
  readonly fingerprint: Fingerprint;
  readonly isLast: boolean;
  readonly previous?: Head;
  /** As the state had it when the phases were planned. */
  readonly ledger: Ledger;
  readonly notes: Pick<TurnRecord, "declared" | "whole">;
}

/** A claim has the `triggers_replace` of the `done` that it was, and must not be replaced for it. */
const FROZEN = { ignore_changes: ["input", "triggers_replace"] };
const SPARE = "_spare";
const INPUTS = `local.${OWN}_inputs`;
const NOTHING = {
  format: FORMAT,
  turn: "none",
  serial: 0,
  clocks: {},
  declared: {},
  modules: {},
  whole: false,
};

/** Adds the guard to a draft that has all its edits. Returns the token that it leaves, and the claim if it makes one. */
export function guard(draft: Draft, turn: Turn): { head: Head; claim?: Address } {
  const { phase, fingerprint, isLast, previous, ledger, notes } = turn;
  const { stack } = draft.input;
  const outOfTurn = `This phase is out of turn: an earlier one has not finished, or another deploy has changed the state since it was synthesized. Run: npx cdktf deploy '${stack}{,-phase-*}'`;
  const frozen = (address: Address, input: Json): void =>
    void draft.add(address, { input, lifecycle: structuredClone(FROZEN) });
  const expectTurn = (address: Address, id: string): void => {
    draft.require(address, "postcondition", `self.input.turn == ${literalCode(id)}`, outOfTurn);
  };
  const finish = (address: Address, input: Json): void => {
    frozen(address, input);
    const earlier = [ORIGIN, SETTINGS, ...fingerprint.blocks, ...phase.steps.map(({ at }) => at)];
    draft.follow(address, ...earlier.filter((at) => draft.has(at)));
    Object.assign(draft.body(address), {
      triggers_replace: inputsOf(draft, fingerprint),
      lifecycle: { ignore_changes: ["input"] },
    });
  };

  const id = digest([previous, fingerprint.text, isLast ? "last" : phase.edits]);
  // A stack whose state cannot be read has to find its `done` from its config alone.
  const done = DONE + (isLast ? fingerprint.text : id);
  if (done === previous?.address && ledger.origin && ledger.head) {
    // Nothing guarded has changed, so the tokens stay as they are and the plan does not show them.
    frozen(ORIGIN, NOTHING);
    expectTurn(ORIGIN, ledger.origin.turn);
    for (const claim of ledger.addresses.filter((address) => address !== done)) frozen(claim, NOTHING);
    if (ledger.hasSettings) frozen(SETTINGS, null);
    finish(done, literalJson({ ...ledger.head.token }));
    return { head: previous };
  }

  const claim = CLAIM + id;
  const origin = literalJson({
    format: FORMAT,
    turn: id,
    running: phase.running,
    updating: updatesOf(draft, phase),
    declared: droppedFrom(ledger.declared, notes.declared),
  });
  frozen(claim, NOTHING);
  draft.add(SETTINGS, { input: literalJson(notes.declared), depends_on: [ORIGIN] });
  // Terraform would replace a tainted token, and the claim would then hold nothing.
  const isTainted = ledger.head?.tainted === true && previous?.address === ledger.head.address;
  if (previous && previous.address !== done && !isTainted) {
    draft.moved.push({ from: previous.address, to: claim });
    expectTurn(claim, previous.turn);
    draft.add(ORIGIN, { input: origin });
  } else {
    // With no token to claim, the first to write the origin wins.
    frozen(ORIGIN, origin);
    // The next turn makes its `done` out of this claim.
    if (isLast) draft.body(claim).triggers_replace = inputsOf(draft, fingerprint);
    expectTurn(ORIGIN, ledger.origin?.turn ?? id);
  }
  const serial = (previous?.serial ?? 0) + 1;
  const clocks = mapValues(phase.clocks, (time, clock) => {
    if (time === "started") return "${timestamp()}";
    return time === "carried" ? `\${${clockCode(`${claim}.input`, clock)}}` : time;
  });
  const escaped = Object.fromEntries(Object.entries(clocks).map(([clock, time]) => [escape(clock), time]));
  finish(done, {
    format: FORMAT,
    turn: id,
    serial,
    clocks: escaped,
    declared: {},
    modules: fingerprint.modules,
    whole: notes.whole,
  });
  const spares = [claim, ...reuseSpares(draft, turn, done)];
  return { head: { address: done, turn: id, serial, spares }, claim };
}

/**
 * Keeps the older tokens from showing as "to destroy", where that can be done. One becomes the new `done`, which is
 * then an update. Returns those that stay. None stays at a claim's address, or that turn could run again.
 */
function reuseSpares(draft: Draft, { phase, previous }: Turn, done: Address): Address[] {
  const spares = previous?.spares ?? [];
  // Terraform orders an update against the deletes of what it depended on, which can end in a cycle. And an update
  // would start a clock again each time that its phase is applied.
  const canReuse = !draft.input.changes.all.some(goes) && !Object.values(phase.clocks).includes("started");
  const reused = spares.includes(done) ? done : canReuse ? spares[0] : undefined;
  if (reused !== undefined) {
    if (reused !== done) draft.moved.push({ from: reused, to: done });
    draft.body(done).lifecycle = undefined;
  }
  // A phase that stops at a wait would print the delete.
  const kept = canReuse || phase.waits.length > 0 ? spares.filter((spare) => spare !== reused) : [];
  return kept.map((spare) => {
    const to = spare.endsWith(SPARE) ? spare : spare + SPARE;
    if (to !== spare) draft.moved.push({ from: spare, to });
    draft.add(to, { input: NOTHING, lifecycle: structuredClone(FROZEN) });
    return to;
  });
}

function droppedFrom(old: Declared, current: Declared): Declared {
  const dropped = mapValues(old, (paths, block) => paths.filter((path) => !current[block]?.includes(path)));
  return Object.fromEntries(Object.entries(dropped).filter(([, paths]) => paths.length > 0));
}

function updatesOf({ input }: Draft, { steps, edits }: Phase): Origin["updating"] {
  const sets = groupBy(
    edits.filter((edit) => edit.op === "set"),
    ({ at }) => at,
  );
  const updated = steps.flatMap(({ at }) => input.changes.at(at) ?? []).filter(({ before }) => before);
  return Object.fromEntries(
    updated.map(({ address }) => [address, sets.get(address)?.map(({ path }) => path) ?? []]),
  );
}

/** A failed check prints its own code, so the code of the inputs goes in a local. */
function inputsOf(draft: Draft, { inputs }: Fingerprint): string | undefined {
  if (inputs) draft.nodes.set(INPUTS, `\${${inputs}}`);
  return inputs && `\${${INPUTS}}`;
}

/** The time on a clock. A claim that is out of turn has none, and fails for that reason alone. */
export function clockCode(input: string, clock: string): string {
  return `try(${input}.clocks[${literalCode(clock)}], "${LONG_AGO}")`;
}

/** For a stack whose state could not be read: passes only if the last deploy had the same guarded config and inputs. */
export function guardBlind(draft: Draft, fingerprint: Fingerprint, message: string): void {
  const done = DONE + fingerprint.text;
  draft.add(ORIGIN, { input: NOTHING, lifecycle: structuredClone(FROZEN) });
  draft.add(SETTINGS, { lifecycle: structuredClone(FROZEN) });
  draft.add(done, { input: NOTHING, lifecycle: { ignore_changes: "all" } });
  const hasInputs = inputsOf(draft, fingerprint) !== undefined;
  // The origin's id salts the inputs. A new one is unknown, and would put the check off until after the writes.
  if (hasInputs) draft.require(ORIGIN, "postcondition", `self.input.turn != "${NOTHING.turn}"`, message);
  const conditions = [
    `self.input.format == ${FORMAT}`,
    "self.input.whole",
    // A turn that has failed may have left an older token at this address.
    `self.input.turn == ${ORIGIN}.input.turn`,
    ...(hasInputs ? [`self.triggers_replace == ${INPUTS}`] : []),
  ];
  draft.require(done, "postcondition", conditions.join(" && "), message);
}
