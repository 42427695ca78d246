/** How a list of certificates gets from one value to another while the new ones are issued. */

import { type Change, stays } from "../../core/change";
import type { Changes } from "../../core/changes";
import { type Findings, refusal } from "../../core/findings";
import type { StepId } from "../../core/step";
import type { Stop } from "../../core/walk";
import { label } from "../label";
import { type Named, namedIn, without } from "../references";
import { covers, createdAt, hostnamesOf, isManaged, isServing, issued } from "./certificates";
import { successions } from "./front-ends";
import { DIRECT_ATTRIBUTES, mapOf } from "./serving";
import { isWaived, overlapSoak, untilIssued } from "./waits";

/** The attributes that hold certificates, and how many Google takes in each. */
export const CAPACITY: Record<string, number | undefined> = {
  ssl_certificates: 15,
  certificate_manager_certificates: 100,
  certificates: 4,
};

/**
 * What an attribute names now, and what it has to come to. A user that goes keeps what it has, but a proxy takes on
 * the certificates of its successor, since Google issues some only while they serve.
 */
export function routeOf(
  changes: Changes,
  user: Change,
  attribute: string,
): { now: Named[]; goal: Named[]; gates: StepId[] } {
  const now = namedIn(changes, user, "before", attribute);
  const left = changes.fact(successions).filter(({ proxy, gates }) => proxy === user && gates.length > 0);
  const gates = DIRECT_ATTRIBUTES.includes(attribute) ? left.flatMap((one) => one.gates) : [];
  const next = gates.length > 0 ? left[0]?.next : undefined;
  const inherited = next && !mapOf(changes, next, "after") ? namedIn(changes, next, "after", attribute) : [];
  const own = stays(user) ? namedIn(changes, user, "after", attribute) : now;
  const needsIssuing = inherited.some(({ target }) => target && isManaged(target));
  // It drops certificates of its own, and its successor keeps all that it has now.
  const goesOwnWay =
    user.action === "update" && without(now, own).length > 0 && without(now, inherited).length === 0;
  return needsIssuing && !goesOwnWay ? { now, goal: inherited, gates } : { now, goal: own, gates: [] };
}

/** The stop at which old and new certificates are attached together, if they need one. */
export function overlapOf(
  changes: Changes,
  holder: Change,
  attribute: string,
  from: Named[],
  to: Named[],
): Stop | undefined {
  if (
    !CAPACITY[attribute] ||
    mapOf(changes, holder, "before") ||
    (stays(holder) && mapOf(changes, holder, "after"))
  )
    return undefined;
  const works = ({ target, value }: Named): boolean =>
    !target || typeof value !== "string" || isServing(changes, target, "before");
  const [dropped, added] = [without(from, to).filter(works), without(to, from)];
  const asked = (changes.soakMinutes(holder) ?? 0) > 0;
  const heirs = to.flatMap((item) => {
    const { target } = item;
    if (!target || !inherits(target, dropped) || isWaived(changes, target, holder)) return [];
    const isNew = added.includes(item);
    // One that is older than all that go has served all along, as it has after a revert.
    const isOld = !isNew && dropped.every((one) => one.target && createdAt(target) < createdAt(one.target));
    const isReady = !isManaged(target) || issued(target).met;
    const hasServed = isOld && isServing(changes, target, "before");
    return isReady && (hasServed || (!asked && (isNew || !isManaged(target)))) ? [] : [{ target, isNew }];
  });
  if (heirs.length === 0) return undefined;
  const kept = from.filter((item) => dropped.includes(item) || without([item], to).length === 0);
  return {
    name: "add new",
    says: `attach the new certificates to ${label(holder)}, beside the old`,
    values: { [attribute]: [...kept, ...added].map(({ value }) => value) },
    reached: !heirs.some(({ isNew }) => isNew),
    then: heirs.flatMap(({ target }) => [
      ...(isManaged(target) ? [untilIssued(changes, target, holder)] : []),
      ...overlapSoak(changes, holder, target),
    ]),
  };
}

/** Whether a certificate takes over a hostname, as far as can be told. */
function inherits(certificate: Change, dropped: Named[]): boolean {
  const hostnames = hostnamesOf(certificate, certificate.after ? "after" : "before");
  return dropped.some(({ target, value }) => {
    const old =
      target && hostnamesOf(target, typeof value === "string" || !target.after ? "before" : "after");
    return !hostnames || !old || old.some((hostname) => covers(hostnames, hostname));
  });
}

export function* roomFor(holder: Change, attribute: string, stops: Stop[]): Findings {
  const most = CAPACITY[attribute] ?? Infinity;
  if (stops.every(({ values, reached }) => reached === true || [values[attribute]].flat().length <= most))
    return;
  yield {
    ...refusal(
      holder,
      `${label(holder)} has no room for its old and new certificates together, so TLS would be down while the new ones are issued.`,
      `Swap fewer at a time: Google takes ${most} at most.`,
    ),
    rule: "certificate-overlap",
  };
}
