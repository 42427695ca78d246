import type { State } from "../core/state";
import { mapValues } from "../core/collections";
import { Calculator } from "./calculator";
import type { Config } from "./config";
import { ConfigSource } from "./config-source";
import type { Plan } from "./plan-file";
import { plannedValues } from "./planned-values";
import { lockedVersion } from "./provider-version";

/** Runs `judge` until Terraform has worked out every function call that it came across. `plan` is one of `config`. */
export function withSource<T>(
  stack: { readonly folder: string },
  config: Config,
  state: State,
  plan: Plan | undefined,
  judge: (source: ConfigSource) => T,
): [T, ConfigSource] {
  const calculator = new Calculator(stack.folder);
  const planned = plan && {
    variables: mapValues(plan.variables ?? {}, ({ value }) => value),
    values: plannedValues(plan),
  };
  // A module may move its own resources.
  const moves = new Map(
    plan?.resource_changes?.map(({ address, previous_address }) => [previous_address, address]),
  );
  const moved = state.map((stored) => ({ ...stored, address: moves.get(stored.address) ?? stored.address }));
  for (;;) {
    const source = new ConfigSource(config, moved, calculator, planned, lockedVersion(stack.folder));
    const verdict = judge(source);
    if (!calculator.flush()) return [verdict, source];
  }
}
