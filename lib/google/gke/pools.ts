import { type Change, stays } from "../../core/change";
import type { Changes } from "../../core/changes";
import { groupBy } from "../../core/collections";
import { isOn, lastName, textAt, type Value } from "../../core/value";
import { NODE_POOL } from "../types";
import { isFrom } from "../versions";

/** The name of the pool that GKE makes with a cluster. */
export const DEFAULT_POOL = "default-pool";
export const REMOVE_DEFAULT = "remove_default_node_pool";

export const DRAIN = "node_drain_config";
export const RESPECTING = [{ respect_pdb_during_node_pool_deletion: true }];

/** Left to itself, GKE ignores PodDisruptionBudgets when it deletes a pool. */
export function canRespectBudgets({ context }: Changes): boolean {
  return isFrom(context.providerVersion ?? "0", "7.17.0");
}

/** By cluster or, for one that is not in the stack, by its name. */
export function poolsByCluster(changes: Changes): Map<Change | string, Change[]> {
  return groupBy(changes.ofType(NODE_POOL), (pool) => {
    const side = pool.before ? "before" : "after";
    return changes.targets(pool, side, "cluster")[0] ?? lastName(textAt(pool[side], "cluster") ?? "");
  });
}

export function hasNodes(pool: Value | undefined): boolean {
  return (
    textAt(pool, "node_count") !== "0" ||
    textAt(pool, "autoscaling.max_node_count") !== undefined ||
    textAt(pool, "autoscaling.total_max_node_count") !== undefined
  );
}

/** The provider then deletes whichever pool has the default one's name. */
export function removesDefaultPool(cluster: Change): boolean {
  return stays(cluster) && isOn(cluster.after, REMOVE_DEFAULT) && !isOn(cluster.before, REMOVE_DEFAULT);
}
