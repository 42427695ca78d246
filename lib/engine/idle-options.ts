/** Options that do nothing, where the user may be relying on them. */

import { type Address, isInModule, typeOf } from "../core/address";
import type { Changes } from "../core/changes";
import type { Phase, Warning } from "../core/step";

/** `needed` has the address and the rule of each consent that has lifted a refusal. */
export function idleOptions(changes: Changes, phases: Phase[], needed: Set<string>): Warning[] {
  const options = Object.entries(changes.context.options);
  if (options.length === 0) return [];
  const known = new Set(changes.all.flatMap(({ address }) => changes.configuredAs(address)));
  const migrating = new Set(phases.flatMap(({ steps }) => steps.map(({ at }) => typeOf(at))));
  // The same code deploys environments that lack the resource, and synth does not look into every module.
  const looksMistyped = (at: Address): boolean =>
    !known.has(at) && migrating.has(typeOf(at)) && !(changes.mayBeStale && isInModule(at));

  return options.flatMap(([at, { allow = [], soakMinutes, testPercentages, isShared } = {}]) => {
    if (isShared && !known.has(at)) return [];
    const warnings = [...new Set(allow)]
      .filter((rule) => !needed.has(`${at} ${rule}`))
      .map((rule) => ({
        rule,
        at,
        says: `Nothing needs the consent "${rule}" on ${at}. Remove it, so that it cannot cover a later edit.`,
      }));
    if ((soakMinutes ?? testPercentages) === undefined || !looksMistyped(at)) return warnings;
    const says = `No resource has the address ${at}, so this migration does not go by its options. Check the address.`;
    return [...warnings, { rule: "options", at, says }];
  });
}
