/**
 * What the library keeps in a user's state: `terraform_data` resources. Released states hold these names and fields,
 * so one that a later release cannot read as it is needs a new format number and a migration. See docs/guard.md.
 */

import { type Address, OWN } from "./address";
import type { State } from "./state";
import { isObject, type Path, textAt } from "./value";

export const FORMAT = 1;

/** Written as a turn begins. */
export const ORIGIN = `terraform_data.${OWN}_origin`;
/** The last turn's `done`, renamed by the turn that follows it. Only one turn can do that. */
export const CLAIM = `terraform_data.${OWN}_claim_`;
/** Written as a turn ends. */
export const DONE = `terraform_data.${OWN}_done_`;
/** The optional settings that each block declares. Apart from the tokens, because Terraform prints all of what it updates. */
export const SETTINGS = `terraform_data.${OWN}_settings`;

export type Declared = Record<Address, Path[]>;

/** Starts a token's `triggers_replace`. One without it is a plain digest that the first release wrote. */
export const SALTED = "salted:";

/** The `input` of a `done` or a `claim`. */
export interface TurnRecord {
  readonly format: number;
  /** The turn that wrote it. */
  readonly turn: string;
  /** How many turns have ended. */
  readonly serial: number;
  readonly clocks: Record<string, string>;
  /** Stands for `SETTINGS` in a state that has none. */
  readonly declared: Declared;
  /** A digest of each module call. */
  readonly modules: Record<string, string>;
  /** Whether the user's config names every resource in the state, so that it can be applied unread. */
  readonly whole: boolean;
}

/** The `input` of the origin. */
export interface Origin {
  readonly format: number;
  readonly turn: string;
  /** The clocks that the turn did not restart. */
  readonly running: string[];
  /** The resources that the turn's steps update, each with the paths that it holds short of the user's config. */
  readonly updating: Record<Address, Path[]>;
  /** The settings that the turn takes off the record, and that stay on it if the turn fails. */
  readonly declared?: Declared;
}

export interface Ledger {
  /** Absent if it is tainted, as Terraform will then make it anew. */
  readonly origin?: Origin;
  /** Terraform's random id for the origin, which no other state has. */
  readonly originId?: string;
  /** The newest token: a `done`, or a `claim` if its turn did not end. */
  readonly head?: { readonly address: Address; readonly token: TurnRecord; readonly tainted: boolean };
  /** Every `claim` and `done` in the state that may stay there. */
  readonly addresses: Address[];
  readonly clocks: Record<string, string>;
  /** The optional settings that each block was last deployed with. */
  readonly declared: Declared;
  /** Whether the state has `SETTINGS`. */
  readonly hasSettings: boolean;
  /** What the last turn was updating, if it did not end. */
  readonly unfinished: Origin["updating"];
}

export function isLedger(address: Address): boolean {
  return address.startsWith(`terraform_data.${OWN}_`);
}

export function readLedger(state: State): Ledger {
  const own = state.filter(({ address, attributes }) => isLedger(address) && isObject(attributes.input));
  const stored = own.find(({ address }) => address === ORIGIN);
  const origin = stored?.attributes.input as unknown as Origin | undefined;
  const tokens = own
    .filter(({ address }) => address.startsWith(CLAIM) || address.startsWith(DONE))
    .map(({ address, attributes, tainted }) => ({
      address,
      tainted,
      token: attributes.input as unknown as TurnRecord,
      isPlain: textAt(attributes, "triggers_replace")?.startsWith(SALTED) === false,
    }))
    .sort((a, b) => b.token.serial - a.token.serial);
  const [head] = tokens;
  const ended = head?.address.startsWith(DONE) === true;
  // A turn that failed may have got as far as the step that restarts a clock.
  const clocks = Object.entries(head?.token.clocks ?? {}).filter(
    ([clock]) => ended || origin?.running.includes(clock),
  );
  const settings = own.find(({ address }) => address === SETTINGS)?.attributes.input as Declared | undefined;
  const declared = mergeDeclared(
    settings ?? head?.token.declared ?? {},
    ended ? {} : (origin?.declared ?? {}),
  );
  const isSound = stored?.tainted === false;
  return {
    origin: isSound ? origin : undefined,
    originId: isSound ? textAt(stored.attributes, "id") : undefined,
    head: head && { address: head.address, tainted: head.tainted, token: head.token },
    addresses: tokens.filter(({ isPlain }) => !isPlain).map(({ address }) => address),
    clocks: Object.fromEntries(clocks),
    declared,
    hasSettings: settings !== undefined,
    unfinished: ended ? {} : (origin?.updating ?? {}),
  };
}

export function mergeDeclared(old: Declared, current: Declared): Declared {
  const merged = { ...old };
  for (const [block, paths] of Object.entries(current))
    merged[block] = [...new Set([...(old[block] ?? []), ...paths])];
  return merged;
}
