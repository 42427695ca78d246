import type { Changes } from "../core/changes";
import type { Refusal } from "../core/step";
import { applyConsents } from "./consent";
import { foundBy } from "./found";
import { GOOGLE } from "./verdict";

/** Why the changes of one phase's saved plan must not be applied. Its waits are the guard's to check. */
export function checkApply(changes: Changes, now: number): Refusal[] {
  const apply = changes.withContext({ time: { now }, isPhase: true });
  const found = GOOGLE.invariants.flatMap((invariant) => foundBy(invariant, invariant.check(apply, apply)));
  return applyConsents(apply, found, []).refusals;
}
