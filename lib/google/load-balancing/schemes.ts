import type { Change } from "../../core/change";
import type { Changes, Side } from "../../core/changes";
import { closure } from "../../core/collections";
import { textAt } from "../../core/value";
import { BACKEND_SERVICE, GLOBAL_FORWARDING_RULE } from "../types";

export const SCHEME = "load_balancing_scheme";

/** All that a forwarding rule leads to. */
export function behind(changes: Changes, rule: Change, side: Side): Change[] {
  return [...closure([rule], (from) => changes.links(from, side).map(({ to }) => to))];
}

/**
 * The backend services whose scheme keeps Google from creating a rule (cloud-foundation-fabric#1065). Only a rule that
 * is EXTERNAL may be behind its services, as it is half way through a migration.
 */
export function mismatchedServices(changes: Changes, rule: Change): Change[] {
  const scheme = textAt(rule.after, SCHEME);
  if (rule.type !== GLOBAL_FORWARDING_RULE || scheme === undefined) return [];
  const fits = (other = scheme): boolean =>
    other === scheme || (scheme === "EXTERNAL" && other === "EXTERNAL_MANAGED");
  return behind(changes, rule, "after").filter(
    ({ type, after }) => type === BACKEND_SERVICE && !fits(textAt(after, SCHEME)),
  );
}

/** Whether a proxy belongs to a service mesh, by the scheme of its rules or of its backend services. */
export function isInMesh(changes: Changes, proxy: Change): boolean {
  const chain = [
    ...changes.usersOf(proxy, "after").map(({ from }) => from),
    ...behind(changes, proxy, "after"),
  ];
  return chain.some(({ after }) => textAt(after, SCHEME) === "INTERNAL_SELF_MANAGED");
}
