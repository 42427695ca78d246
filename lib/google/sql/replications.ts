import { type Change, goes } from "../../core/change";
import type { Changes } from "../../core/changes";
import { groupBy } from "../../core/collections";
import { textAt, textsAt } from "../../core/value";
import { primaryName, sameName } from "../links";
import { SQL_INSTANCE } from "../types";

export interface Replication {
  readonly primary: Change;
  readonly replicas: Change[];
}

/** The instances that stay and have replicas, be those new, staying or going. */
export function replications(changes: Changes): Replication[] {
  const instances = changes.ofType(SQL_INSTANCE);
  const groups = groupBy(instances, ({ before, after }) => primaryName(before ?? after));
  return instances.flatMap((primary) => {
    if (!primary.before || goes(primary)) return [];
    const name = textAt(primary.before, "name");
    // A replica is in its primary's project, but may be in any region.
    const replicas = (groups.get(name) ?? []).filter(({ before, after }) =>
      sameName({ name, project: textAt(before ?? after, "project") }, primary.before),
    );
    return replicas.length > 0 ? [{ primary, replicas }] : [];
  });
}

/** What a replica that stays is to become: an instance of its own, or the primary of the one that it replicates now. */
export function newRoleOf({ before, after }: Change): "standalone" | "primary" | undefined {
  const primary = primaryName(before);
  if (primary === undefined || textAt(after, "instance_type") !== "CLOUD_SQL_INSTANCE") return undefined;
  return textsAt(after, "replica_names").includes(primary) ? "primary" : "standalone";
}
