import { type Change, cloudName, notReplacedBy, stays } from "../../core/change";
import { type Normaliser, revision, step, stepOf } from "../../core/findings";
import { textAt } from "../../core/value";
import { walk } from "../../core/walk";
import { label } from "../label";
import { primaryName } from "../links";
import { SQL_INSTANCE } from "../types";
import { newRoleOf } from "./replications";

const ROLE_PATHS = ["master_instance_name", "replica_configuration.cascadable_replica"];
const RECOVERY = "replication_cluster.failover_dr_replica_name";

/**
 * A primary and its replica swap roles. The provider asks for that on the replica, after which Google has made the
 * old primary a replica. Before then it would replace the old primary (the provider's guide to switchover).
 */
export const switchover: Normaliser = {
  id: "sql-replicas",
  consentable: false,
  *normalise(changes) {
    const instances = changes.ofType(SQL_INSTANCE).filter(({ before, after }) => before && after);
    for (const planned of instances.filter(
      ({ before, after }) => !primaryName(before) && primaryName(after),
    )) {
      const takesOver = (one: Change): boolean =>
        newRoleOf(one) === "primary" &&
        cloudName(one) === primaryName(planned.after) &&
        primaryName(one.before) === cloudName(planned);
      const [replica, primary] = [instances.find(takesOver), ROLE_PATHS.reduce(notReplacedBy, planned)];
      if (!replica || !stays(replica) || !stays(primary)) continue;
      yield revision(primary.address, primary);
      yield step(stepOf(replica), {
        interrupts: `It takes over from ${label(primary)}, and connections to both are cut.`,
      });

      const wanted = `${textAt(replica.before, "project")}:${textAt(replica.before, "name")}`;
      const isSqlServer = textAt(primary.before, "database_version")?.startsWith("SQLSERVER");
      // The state keeps the value of an update that failed.
      const isDesignated = textAt(primary.before, RECOVERY) === wanted && !changes.mayHaveFailed(primary);
      if (isSqlServer === true || isDesignated) continue;
      const says = `make ${label(replica)} the recovery replica of ${label(primary)}`;
      yield* walk(primary, {
        paths: [""],
        stops: [{ name: "designate", says, values: { [RECOVERY]: wanted } }],
        gates: [stepOf(replica)],
        end: { why: "Google switches over only to a primary's recovery replica." },
      });
    }
  },
};
