/**
 * Lets a phase run only in its turn. A phase renames the last turn's `done` to its own `claim`, and checks that the
 * claim holds what that `done` held. A claim with no `done` behind it would be created from the config, which holds
 * something else. The checks read `input`: `output` is known only after the writes.
 */

import { type Address, OWN } from "../core/address";
import { digest } from "../core/digest";
import { escape, literalCode, literalJson } from "../terraform/expression";
import { CLAIM, DONE, FORMAT, type Ledger, type Origin, ORIGIN, type TurnRecord } from "../core/ledger";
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
  const { stack } = draft.subject;
  const outOfTurn = `This phase is out of turn: an earlier one has not finished, or another deploy has changed the state since it was synthesized. Run: npx cdktf deploy '${stack}{,-phase-*}'`;
  const frozen = (address: Address, input: Json): void =>
    void draft.add(address, { input, lifecycle: structuredClone(FROZEN) });
  const expectTurn = (address: Address, id: string): void => {
    draft.require(address, "postcondition", `self.input.turn == ${literalCode(id)}`, outOfTurn);
  };
  const finish = (address: Address, input: Json): void => {
    frozen(address, input);
    const earlier = [ORIGIN, ...fingerprint.blocks, ...phase.steps.map(({ at }) => at)];
    draft.follow(address, ...earlier.filter((at) => draft.has(at)));
    Object.assign(draft.body(address), {
      triggers_replace: fingerprint.inputs && `\${${inputsIn(draft, fingerprint.inputs)}}`,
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
    finish(done, literalJson({ ...ledger.head.token }));
    return { head: previous };
  }

  const claim = CLAIM + id;
  const origin = literalJson({
    format: FORMAT,
    turn: id,
    running: phase.running,
    updating: updatesOf(draft, phase),
    declared: notes.declared,
  });
  frozen(claim, NOTHING);
  // Terraform would replace a tainted token, and the claim would then hold nothing.
  const isTainted = ledger.head?.tainted === true && previous?.address === ledger.head.address;
  if (previous && previous.address !== done && !isTainted) {
    draft.moved.push({ from: previous.address, to: claim });
    expectTurn(claim, previous.turn);
    draft.add(ORIGIN, { input: origin });
  } else {
    // With no token to claim, the first to write the origin wins.
    frozen(ORIGIN, origin);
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
    declared: literalJson(notes.declared),
    modules: fingerprint.modules,
    whole: notes.whole,
  });
  return { head: { address: done, turn: id, serial }, claim };
}

function updatesOf({ subject }: Draft, { steps, edits }: Phase): Origin["updating"] {
  const sets = groupBy(
    edits.filter((edit) => edit.op === "set"),
    ({ at }) => at,
  );
  const updated = steps.flatMap(({ at }) => subject.changes.at(at) ?? []).filter(({ before }) => before);
  return Object.fromEntries(
    updated.map(({ address }) => [address, sets.get(address)?.map(({ path }) => path) ?? []]),
  );
}

/** A failed check prints its own code, so the code of the inputs goes in a local. */
function inputsIn(draft: Draft, code: string): string {
  const id = `local.${OWN}_inputs`;
  draft.nodes.set(id, `\${${code}}`);
  return id;
}

/** The time on a clock. A claim that is out of turn has none, and fails for that reason alone. */
export function clockCode(input: string, clock: string): string {
  return `try(${input}.clocks[${literalCode(clock)}], "${LONG_AGO}")`;
}

/** For a stack whose state could not be read: passes only if the last deploy had the same guarded config and inputs. */
export function guardBlind(draft: Draft, { text, inputs }: Fingerprint, message: string): void {
  const done = DONE + text;
  draft.add(ORIGIN, { input: NOTHING, lifecycle: structuredClone(FROZEN) });
  draft.add(done, { input: NOTHING, lifecycle: { ignore_changes: "all" } });
  // The origin's id salts the inputs. A new one is unknown, and would put the check off until after the writes.
  if (inputs) draft.require(ORIGIN, "postcondition", `self.input.turn != "${NOTHING.turn}"`, message);
  const same = inputs ? ` && self.triggers_replace == ${inputsIn(draft, inputs)}` : "";
  draft.require(done, "postcondition", `self.input.format == ${FORMAT} && self.input.whole${same}`, message);
}
