import { effective, stays } from "../../core/change";
import { refusal, type Rule } from "../../core/findings";
import { isOn } from "../../core/value";
import { label } from "../label";
import { primaryName } from "../links";
import { SQL_INSTANCE } from "../types";
import { newRoleOf } from "./replications";

const BACKUPS = "settings.backup_configuration.enabled";

/** A read replica takes no backups (sql/docs/postgres/replication, magic-modules#6836). */
export const replicaBackups: Rule = {
  id: "google-limits",
  consentable: true,
  *find(changes) {
    for (const instance of changes.ofType(SQL_INSTANCE)) {
      if (!isOn(instance.after, BACKUPS) || !instance.declares(BACKUPS)) continue;
      const isReplica = primaryName(effective(instance, "master_instance_name")) && !newRoleOf(instance);
      // What Google has already accepted is no reason to refuse.
      const isAccepted = stays(instance) && primaryName(instance.before) && isOn(instance.before, BACKUPS);
      if (!isReplica || isAccepted) continue;
      yield refusal(
        instance,
        `Google would reject backups on ${label(instance)}, which is a read replica.`,
        `Turn ${BACKUPS} off on the replica: the backups of its primary hold the same data.`,
      );
    }
  },
};
