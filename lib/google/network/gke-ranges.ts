import { type Change, goes } from "../../core/change";
import type { Changes, Side } from "../../core/changes";
import { type Cidr, overlaps, parseCidr } from "../../core/cidr";
import { type Findings, runsBefore, stepOf } from "../../core/findings";
import { lastName, textAt } from "../../core/value";
import { CLUSTER, NODE_POOL } from "../types";
import { type Range, type RangeEdit, RANGES, rangesMadeFor } from "./ranges";

interface GkeRange {
  readonly user: Change;
  readonly network: Change | string;
  readonly text: string;
  readonly cidr: Cidr;
}

/** A range that GKE made goes with its cluster or pool, and only then can another have its addresses. */
export function* handOverGkeRanges(changes: Changes): Findings {
  const freed = gkeRanges(changes, "delete", "before");
  for (const fresh of freed.length > 0 ? gkeRanges(changes, "create", "after") : []) {
    for (const old of freed.filter(
      ({ network, cidr }) => network === fresh.network && overlaps(cidr, fresh.cidr),
    ))
      yield runsBefore(stepOf(old.user), stepOf(fresh.user), `${old.text} has to be free first.`);
  }
}

/** Each request lists GKE's ranges too, so one that came after their cluster or pool had gone would add them again. */
export function* finishBesideGkeRanges(changes: Changes, { subnet, foreign }: RangeEdit): Findings {
  const isListed = (made: Range): boolean => foreign.some(({ name }) => name === made.name);
  for (const user of foreign.length > 0 ? changes.ofType(CLUSTER, NODE_POOL).filter(goes) : []) {
    if (rangesMadeFor(user, "before").some(isListed))
      yield runsBefore(stepOf(subnet, RANGES), stepOf(user), "The ranges that GKE made go with it.");
  }
}

function gkeRanges(changes: Changes, action: Change["action"], side: Side): GkeRange[] {
  const users = changes.ofType(CLUSTER, NODE_POOL).filter((user) => user.action === action);
  return users.flatMap((user) =>
    rangesMadeFor(user, side).flatMap(({ cidr: text = "" }) => {
      const cidr = parseCidr(text);
      return cidr ? [{ user, network: networkOf(changes, user, side), text, cidr }] : [];
    }),
  );
}

function networkOf(changes: Changes, user: Change, side: Side): Change | string {
  const [cluster = user] = changes.targets(user, side, "cluster");
  const [network] = changes.targets(cluster, side, "network");
  return network ?? lastName(textAt(cluster[side], "network") ?? "default");
}
