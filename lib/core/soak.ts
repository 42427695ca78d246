import type { Change } from "./change";
import type { Changes } from "./changes";
import type { Soak } from "./step";

/** A timed wait, as long as the user's `soakMinutes` on `owner` or else `usualMinutes`. Nothing, if that is 0. */
export function soakOf(
  changes: Changes,
  owner: Change,
  usualMinutes: number,
  { todo, ...soak }: Omit<Soak, "minutes">,
): Soak[] {
  const minutes = changes.soakMinutes(owner) ?? usualMinutes;
  const at = changes.configuredAs(owner.address).at(-1) ?? owner.declaredAt ?? owner.address;
  const length = `For another length, set soakMinutes or --soak on ${at}.`;
  return minutes > 0 ? [{ ...soak, minutes, todo: `${todo} ${length}` }] : [];
}
