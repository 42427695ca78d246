import { asCreate, type Change, copyOf, stays } from "../../core/change";
import type { Changes } from "../../core/changes";
import { isAllowed, type Normaliser, refusal, revision, step, stepOf } from "../../core/findings";
import type { Edit } from "../../core/step";
import { isOn } from "../../core/value";
import { label, replacementCause } from "../label";
import { keepsName } from "../replacing/identity";
import { lifeOf, removalOf, twinOf } from "../replacing/twins";
import { NODE_POOL } from "../types";
import { canRespectBudgets, DRAIN, RESPECTING } from "./pools";

/** The longest name that GKE takes for a pool. */
const LONGEST_NAME = 40;

export function isReplacedInPlace(changes: Changes, pool: Change): boolean {
  return keepsName(changes, pool) && !pool.tainted && changes.targets(pool, "before", "cluster").every(stays);
}

/** Two pools cannot share a name, so one that is replaced under its own gets a twin. The rules see a new pool. */
export const poolTwins: Normaliser = {
  id: "node-pool",
  consentable: true,
  *normalise(changes) {
    for (const pool of changes.ofType(NODE_POOL).filter((one) => isReplacedInPlace(changes, one))) {
      // A twin would make the same pod range.
      if (
        isOn(pool.after, "network_config.create_pod_range") ||
        isAllowed(changes, { at: pool.address, rule: "node-pool" })
      ) {
        yield step(stepOf(pool), { interrupts: `The pods on ${label(pool)} stop until the new pool is up.` });
        yield refusal(
          pool,
          `${replacementCause(pool)} would delete ${label(pool)} before its successor exists, and stop its workloads.`,
          "Give the pool a new name and a new pod range in the same edit. The new pool then comes first.",
        );
        continue;
      }
      const twin = twinOf(changes, pool, LONGEST_NAME);
      yield step(stepOf(pool), {
        interrupts: `The pods on ${label(pool)} move twice, by way of ${label(twin)}. With a new name for the pool they would move once.`,
      });
      if (twin.before) continue;
      const { address: at, after } = twin;
      const drain: Edit[] =
        canRespectBudgets(changes) && !pool.declares(DRAIN)
          ? [{ at, op: "set", path: DRAIN, value: RESPECTING }]
          : [];
      yield revision(at, copyOf(asCreate(pool), { address: at, after, declaredAt: undefined }));
      yield* lifeOf(twin, pool);
      // Unlike other twins this one is among the changes, so it has to be left out once it is deleted.
      yield step(removalOf(twin), { until: drain, since: [{ at, op: "omit" }] });
    }
  },
};
