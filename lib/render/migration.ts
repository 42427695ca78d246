/** A verdict, with the config of each of its phases. */

import { FORMAT, type Ledger } from "../core/ledger";
import { refused, type Verdict } from "../engine/verdict";
import type { Config } from "../terraform/config";
import type { ConfigSource } from "../terraform/config-source";
import { renderPhases, type PlanTimeChecks } from "./render";

export interface Migration extends Verdict {
  /** One for each phase. */
  readonly configs: Config[];
}

export function rendered(
  stack: { readonly name: string; readonly config: Config; readonly adopted?: boolean },
  verdict: Verdict,
  source: ConfigSource,
  ledger: Ledger,
  checks?: PlanTimeChecks,
): Migration {
  const format = Math.max(ledger.origin?.format ?? 0, ledger.head?.token.format ?? 0);
  if (format > FORMAT) {
    const breaks = `The state was written by a newer cdktf-safe-migrate, in format ${format}.`;
    return {
      ...refused(verdict, { rule: "newer-state", at: stack.name, breaks, instead: "Upgrade the package." }),
      configs: [],
    };
  }
  const { name, config, adopted } = stack;
  const input = {
    stack: name,
    config,
    adopted,
    isPrivate: !checks,
    changes: verdict.changes,
    stored: source.stored,
  };
  const { configs, refusals } = renderPhases(input, verdict.phases, ledger, checks);
  return refusals.length > 0 ? { ...refused(verdict, ...refusals), configs: [] } : { ...verdict, configs };
}
