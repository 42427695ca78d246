import { type Address, blockOf, keyOf } from "../core/address";
import type { Options } from "../core/change";
import type { Context, Neighbour } from "../core/changes";
import type { Ledger } from "../core/ledger";
import type { State } from "../core/state";
import type { Config } from "../terraform/config";
import { Failure } from "../core/failure";
import { CONSENTS } from "../google";
import { afterMoves } from "../terraform/moves";

/** How to reach a stack's state, and what the user has said about its resources. */
export interface Settings {
  readonly backendConfig?: Record<string, string>;
  readonly workspace?: string;
  readonly stateFile?: string;
  readonly offline?: boolean;
  readonly stateTimeoutSeconds?: number;
  readonly options: Record<Address, Options | undefined>;
}

/** A stack as the user wrote it. */
export interface Stack {
  readonly name: string;
  /** Its folder in `cdktf.out/stacks`. */
  readonly folder: string;
  readonly config: Config;
  readonly settings: Settings;
  /** False if it uses neither a Safe construct nor `SafeMigrations`. */
  readonly adopted?: boolean;
  neighbours(): Neighbour[];
}

export function checkConsents(allow: readonly string[] | undefined, who: string): void {
  const unknown = [allow ?? []].flat().find((id) => !CONSENTS.includes(id));
  if (unknown === undefined && (allow === undefined || Array.isArray(allow))) return;
  throw new Failure(
    `${who}: allow has ${JSON.stringify(unknown ?? allow)}, but must be a list of these rule ids: ${CONSENTS.join(", ")}.`,
  );
}

export function backendArguments({ backendConfig = {} }: Settings): string[] {
  return Object.entries(backendConfig).map(([name, value]) => `${name}=${value}`);
}

export function contextOf(stack: Stack, ledger: Ledger, state: State): Context {
  const { declared } = ledger;
  // The record is by block, and a move may take one instance out of its block.
  const instances = (stack.config.moved ?? []).flatMap(({ from }) => {
    const paths = keyOf(from) === undefined ? undefined : declared[blockOf(from)];
    return paths ? [[from, paths] as const] : [];
  });
  const moved = afterMoves({ ...declared, ...Object.fromEntries(instances) }, stack.config);
  return {
    stack: stack.name,
    storedFlags: new Set(state.filter(({ createsFirst }) => createsFirst).map(({ address }) => address)),
    options: stack.settings.options,
    declaredBefore: {
      ...declared,
      ...Object.fromEntries(moved.map(([at, paths]) => [blockOf(at), paths])),
    },
    neighbours: () => stack.neighbours(),
  };
}
