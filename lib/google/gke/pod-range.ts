import { comes, dependsOn, effective, goes, stays } from "../../core/change";
import { notAfter, refusal, type Rule, runsBefore, startOf, stepOf } from "../../core/findings";
import { textAt, textsAt, type Value } from "../../core/value";
import { type Stop, walk } from "../../core/walk";
import { listed } from "../../core/words";
import { label } from "../label";
import { ADDITIONAL_RANGES, POD_RANGE_NAMES } from "../network/ranges";
import { CLUSTER } from "../types";
import { poolsByCluster } from "./pools";

const rangeOf = (pool: Value | undefined): string => textAt(pool, "network_config.pod_range") ?? "";
const quoted = (names: string[]): string => `pod range ${listed(names.map((name) => `"${name}"`))}`;

/** A cluster gives up an additional pod range only once no pool is on it. */
export const podRange: Rule = {
  id: "pod-range",
  consentable: false,
  phasedBy: ({ type }) => (type === CLUSTER ? [POD_RANGE_NAMES] : []),
  *find(changes) {
    for (const [cluster, pools] of changes.fact(poolsByCluster)) {
      if (typeof cluster === "string" || !stays(cluster)) continue;
      const old = textsAt(cluster.before, POD_RANGE_NAMES);
      const wanted = textsAt(effective(cluster, "ip_allocation_policy"), POD_RANGE_NAMES);
      const added = wanted.filter((name) => !old.includes(name));
      const removed = old.filter((name) => !wanted.includes(name));
      const leaving = pools.filter((pool) => removed.includes(rangeOf(pool.before)));
      if (leaving.length === 0) continue;
      for (const pool of leaving.filter(stays)) {
        yield refusal(
          cluster,
          `${label(pool)} still runs on the pod range "${rangeOf(pool.before)}", so GKE would refuse to remove it.`,
          "In the same edit, give the pool a new name and another pod_range. The new pool then comes first.",
        );
      }

      const both: Stop = {
        name: "add",
        says: `add ${quoted(added)} to ${label(cluster)}`,
        values: { [ADDITIONAL_RANGES]: [{ pod_range_names: [...wanted, ...removed] }] },
        reached: added.length === 0,
      };
      const end = {
        says: `remove ${quoted(removed)} from ${label(cluster)}`,
        why: "GKE keeps a range while a pool runs on it.",
      };
      yield* walk(cluster, { paths: [ADDITIONAL_RANGES], stops: [both], end });
      for (const pool of leaving.filter(goes)) {
        // Terraform deletes a pool before it updates the cluster only if the state links the two, and has no
        // create_before_destroy on the pool.
        const isFlagged = pool.createsFirst || changes.context.storedFlags?.has(pool.address);
        const order =
          pool.action === "delete" && !isFlagged && dependsOn(pool, cluster) ? notAfter : runsBefore;
        yield order(stepOf(pool), stepOf(cluster, ADDITIONAL_RANGES));
      }
      for (const pool of pools.filter((one) => comes(one) && added.includes(rangeOf(one.after))))
        yield notAfter(startOf(cluster, ADDITIONAL_RANGES), stepOf(pool));
    }
  },
};
