import { goes, stays } from "../../core/change";
import { type Rule, runsBefore, step, stepOf } from "../../core/findings";
import { label } from "../label";
import { SQL_INSTANCE } from "../types";
import { newRoleOf } from "./replications";

/** A replica becomes an instance of its own. Terraform would delete its primary first, which Google refuses. */
export const promotion: Rule = {
  id: "sql-replicas",
  consentable: false,
  *find(changes) {
    for (const replica of changes.ofType(SQL_INSTANCE).filter(stays)) {
      if (newRoleOf(replica) !== "standalone") continue;
      const [primary] = changes.targets(replica, "before", "master_instance_name");
      yield step(stepOf(replica), {
        says: `promote ${label(replica)}`,
        interrupts: "It restarts, and stops replicating.",
        irreversible: "A promoted instance cannot become a replica again.",
      });
      if (primary && goes(primary))
        yield runsBefore(stepOf(replica), stepOf(primary), "Google deletes no instance that has a replica.");
    }
  },
};
