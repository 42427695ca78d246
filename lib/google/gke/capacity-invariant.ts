import { type Change, cloudName, goes, stays } from "../../core/change";
import type { Changes } from "../../core/changes";
import { assuming, type Invariant, isAllowed, refusal, type Remark } from "../../core/findings";
import { blocksAt, isOn, textAt } from "../../core/value";
import { listed } from "../../core/words";
import { label, replacementCause } from "../label";
import { CLUSTER } from "../types";
import { DEFAULT_POOL, hasNodes, poolsByCluster, REMOVE_DEFAULT, removesDefaultPool } from "./pools";

/** A cluster that stays, and has a working pool, has one throughout. */
export const capacityInvariant: Invariant = {
  id: "node-pool",
  consentable: true,
  *check(apply, edit) {
    const pools = apply.fact(poolsByCluster);
    for (const cluster of new Set([...pools.keys(), ...apply.ofType(CLUSTER)])) {
      const own = pools.get(cluster) ?? [];
      if (typeof cluster === "string")
        yield* lastPools(own, `the cluster "${cluster}", as far as this stack shows`);
      else if (stays(cluster) && stays(edit.at(cluster.address) ?? cluster))
        yield* checkCluster(edit, cluster, own);
    }
  },
};

/** A tainted pool is one whose create failed. */
const works = ({ before, tainted }: Change): boolean => before !== undefined && !tainted && hasNodes(before);
const isKept = (pool: Change): boolean =>
  (stays(pool) || pool.createsFirst) && hasNodes(pool.after) && !pool.tainted;

function* lastPools(pools: Change[], of: string): Iterable<Remark> {
  const going = pools.filter((pool) => goes(pool) && works(pool));
  if (pools.some(isKept)) return;
  for (const pool of going) {
    yield {
      ...refusal(
        pool,
        `${replacementCause(pool)} would delete ${label(pool)}, and leave no pool in ${of}: its workloads would stop.`,
        "Add a pool under a new name in the same edit. It then comes first.",
      ),
      // Any of them is the last.
      consents: [pool, ...going].map(({ address: at }) => ({ at, rule: "node-pool" })),
    };
  }
}

function* checkCluster(edit: Changes, cluster: Change, pools: Change[]): Iterable<Remark> {
  const removes = removesDefaultPool(cluster);
  if (!removes && !pools.some(goes)) return;
  const namesake = pools.find((pool) => stays(pool) && cloudName(pool) === DEFAULT_POOL);
  if (removes && namesake) {
    yield {
      ...refusal(
        cluster,
        `Turning on ${REMOVE_DEFAULT} would delete ${label(namesake)}, which is your own, and stop its workloads.`,
        `Leave ${REMOVE_DEFAULT} off: the cluster has no other pool of that name.`,
      ),
      consents: [cluster, namesake].map(({ address: at }) => ({ at, rule: "node-pool" })),
    };
    return;
  }
  // GKE then makes pools by itself.
  if (["enable_autopilot", "cluster_autoscaling.enabled"].some((path) => isOn(cluster.before, path))) return;

  // A cluster's state lists all its pools: inline ones, the default one, and those of other stacks.
  const whole = edit.at(cluster.address) ?? cluster;
  const managed = (edit.fact(poolsByCluster).get(whole) ?? []).map(({ before }) => textAt(before, "name"));
  const others = blocksAt(whole.before, "node_pool")
    .filter(hasNodes)
    .flatMap((pool) => textAt(pool, "name") ?? [])
    .filter((name) => !managed.includes(name));
  const left = others.filter((name) => name !== DEFAULT_POOL || !isOn(cluster.after, REMOVE_DEFAULT));
  if (pools.some(isKept)) return;
  // With a consent to lose the last pool, a plan need not confirm that the others are still there.
  const isGivenUp = pools.some(
    (pool) => goes(pool) && isAllowed(edit, { at: pool.address, rule: "node-pool" }),
  );
  if (left.length > 0 && !isGivenUp) {
    const otherwise = `no longer has ${listed(left)}, and would be left with no node pool`;
    yield assuming({
      at: cluster.address,
      that: "hasOneOf",
      placedBy: "location",
      path: "node_pool.name",
      values: left,
      otherwise,
    });
    return;
  }
  yield* lastPools(pools, label(cluster));
  if (removes && left.length === 0 && others.includes(DEFAULT_POOL)) {
    yield refusal(
      cluster,
      `Turning on ${REMOVE_DEFAULT} would leave no pool in ${label(cluster)}: its workloads would stop.`,
      "Add a node pool in the same edit. It then comes first.",
    );
  }
}
