import { type Change, goes } from "../../core/change";
import { notAfter, type Rule, runsBefore, startOf, step, stepOf } from "../../core/findings";
import type { Path } from "../../core/value";
import { protectionsOf } from "../data/data-loss";
import { label } from "../label";
import { SQL_INSTANCE } from "../types";
import { loweredFlags } from "./replica-settings";
import { isUpgraded, takesReplicasAlong } from "./replica-version";
import { replications } from "./replications";

/**
 * A write to one instance makes the settings version of its primary or replicas stale, and the provider does not
 * retry. Replicas go first, as Google asks for a major version
 * (sql/docs/postgres/upgrade-major-db-version-inplace).
 */
export const sqlReplicas: Rule = {
  id: "sql-replicas",
  consentable: false,
  phasedBy(instance, changes) {
    const others = changes
      .fact(replications)
      .flatMap(({ primary, replicas }) =>
        primary === instance ? replicas : replicas.includes(instance) ? [primary] : [],
      );
    const unseenSettings = ({ unseen }: Change): Path[] =>
      unseen.filter((path) => path.startsWith("settings."));
    const isBusy = others.some((other) => other.action !== "none" || unseenSettings(other).length > 0);
    return others.length === 0 ? [] : ["database_version", ...(isBusy ? unseenSettings(instance) : [])];
  },
  *find(changes) {
    // Lifting the protection of a primary that goes is a write too.
    for (const primary of changes
      .ofType(SQL_INSTANCE)
      .filter((one) => goes(one) && protectionsOf(one).length > 0)) {
      const replicas = changes
        .usersOf(primary, "before")
        .filter(({ attribute }) => attribute === "master_instance_name");
      for (const { from: replica } of replicas.filter(({ from }) => from.action !== "none"))
        yield runsBefore(startOf(primary, ""), startOf(replica, ""));
    }
    for (const { primary, replicas } of replications(changes)) {
      // The state may show a failed update as done, and only that of a step is remembered.
      for (const member of [primary, ...replicas]) if (member.action === "update") yield step(stepOf(member));
      // The provider writes an instance's settings on any update, even of a flag that only the state has.
      const edited = replicas.filter(
        (one) => one.action !== "create" && (one.action !== "none" || changes.mayHaveFailed(one)),
      );
      // Every step waits for the repetition of a failed update.
      if (changes.mayHaveFailed(primary)) yield* edited.map((replica) => step(stepOf(replica)));
      if (primary.action !== "update" || edited.length === 0) continue;
      const update = stepOf(primary);
      // Google takes a flag off the primary first, and upgrades the replicas itself if it is asked to.
      const following = edited.filter(
        (replica) =>
          loweredFlags(primary, replica, "before").length > 0 ||
          (takesReplicasAlong(primary) && isUpgraded(replica)),
      );
      for (const replica of following)
        yield runsBefore(update, stepOf(replica), "A replica cannot get ahead of its primary in this.");
      if (following.length < edited.length)
        yield step(update, {
          why: "Cloud SQL refuses a write to an instance whose replica has just changed.",
        });
      for (const replica of edited.filter((one) => !following.includes(one))) {
        if (replica.action === "update")
          yield step(stepOf(replica), { says: `update the replica ${label(replica)}` });
        yield runsBefore(stepOf(replica), update);
      }
      // A new replica may need what the primary is about to get, such as its binary log.
      for (const replica of replicas.filter(({ action }) => action === "create"))
        yield notAfter(update, stepOf(replica));
    }
  },
};
