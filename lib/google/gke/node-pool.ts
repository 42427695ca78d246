import { type Change, comes, stays } from "../../core/change";
import type { Changes } from "../../core/changes";
import { type Findings, type Rule, runsBefore, step, stepOf } from "../../core/findings";
import { soakOf } from "../../core/soak";
import { idOf, LONG_AGO, type StepId } from "../../core/step";
import { isOn } from "../../core/value";
import { walk } from "../../core/walk";
import { label } from "../label";
import { isTwin, removalOf } from "../replacing/twins";
import { CLUSTER } from "../types";
import { isReplacedInPlace } from "./pool-twins";
import {
  canRespectBudgets,
  DRAIN,
  poolsByCluster,
  REMOVE_DEFAULT,
  removesDefaultPool,
  RESPECTING,
} from "./pools";

const WHY = "Its pods need the new pool to be there.";

/** Terraform deletes a pool before it creates the one that takes over, and the pods have nowhere to go. */
export const nodePool: Rule = {
  id: "node-pool",
  consentable: true,
  phasedBy: ({ type }) => (type === CLUSTER ? [REMOVE_DEFAULT] : []),
  *find(changes) {
    for (const [cluster, pools] of changes.fact(poolsByCluster)) {
      if (pools.every(stays) || (typeof cluster === "object" && !stays(cluster))) continue;
      const arriving = pools.filter(comes);
      // Terraform cannot hold back the delete of a tainted pool, which has no pods.
      for (const old of pools.filter(({ action, tainted }) => action === "delete" && !tainted)) {
        // A pool whose name is taken again has to go first.
        const heirs = arriving.filter(({ after }) => after?.name !== old.before?.name);
        yield* handOver(changes, old, stepOf(old), heirs, pools);
      }
      const twins = arriving.filter(({ address }) => isTwin(address));
      for (const pool of arriving.filter((one) => isReplacedInPlace(changes, one))) {
        const hasTwin = pools.some(({ address, tainted }) => isTwin(address) && !tainted);
        if (hasTwin) yield* handOver(changes, pool, stepOf(pool), twins, pools, true);
      }
      for (const twin of twins)
        yield* handOver(
          changes,
          twin,
          removalOf(twin),
          arriving.filter((one) => !twins.includes(one)),
          pools,
        );
      if (typeof cluster === "object" && removesDefaultPool(cluster))
        for (const pool of arriving) yield runsBefore(stepOf(pool), stepOf(cluster, REMOVE_DEFAULT), WHY);
    }
  },
};

/** `old` goes in the step `remove`, once its `heirs` run and have soaked. */
function* handOver(
  changes: Changes,
  old: Change,
  remove: StepId,
  heirs: Change[],
  pools: Change[],
  hasHeir = heirs.length > 0,
): Findings {
  for (const heir of heirs) yield runsBefore(stepOf(heir), remove);
  // Once a new pool runs, only its clock shows that it is new.
  for (const other of pools.filter((pool) => pool !== old && (heirs.includes(pool) || !comes(pool)))) {
    const waits = soakOf(changes, changes.soakMinutes(other) === undefined ? old : other, 0, {
      clock: `${other.address} running`,
      startedBy: heirs.includes(other) ? idOf(stepOf(other)) : undefined,
      since: LONG_AGO,
      says: `${label(other)} to prove itself`,
      todo: `Check that its nodes are ready and take pods: ${label(old)} is deleted afterwards.`,
    });
    if (waits.length > 0) yield step(remove, { waits });
  }
  if (!hasHeir) return;

  const budgets = canRespectBudgets(changes)
    ? ", as fast as their PodDisruptionBudgets allow."
    : ". GKE ignores PodDisruptionBudgets then, and a provider before 7.17 cannot change that: drain the pool first, with deploy --verify.";
  yield step(remove, { why: WHY, interrupts: `The pods on ${label(old)} are evicted${budgets}` });
  if (
    !old.before ||
    !canRespectBudgets(changes) ||
    isOn(old.before, `${DRAIN}.respect_pdb_during_node_pool_deletion`)
  )
    return;
  const says = `have ${label(old)} respect PodDisruptionBudgets when it is deleted`;
  yield* walk(old, { paths: [DRAIN], stops: [{ name: "drain", says, values: { [DRAIN]: RESPECTING } }] });
}
