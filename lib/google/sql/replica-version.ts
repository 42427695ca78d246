import { type Change, stays } from "../../core/change";
import { type Findings, refusal, type Rule, step, stepOf } from "../../core/findings";
import { isOn, textAt, type Value } from "../../core/value";
import { asStored } from "../failed-updates";
import { label } from "../label";
import { engineOf, isOlder } from "../versions";
import { replications } from "./replications";

const VERSION = "database_version";

const versionOf = (side: Value | undefined): string => textAt(side, VERSION) ?? "";
export const isUpgraded = ({ before, after }: Change): boolean =>
  isOlder(versionOf(before), versionOf(after));

/** From provider 7.41. Google then upgrades the replicas itself. */
export function takesReplicasAlong(primary: Change): boolean {
  return isUpgraded(primary) && isOn(primary.after, "include_replicas_for_major_version_upgrade");
}

/**
 * A primary and its replicas move to a major version together, the replicas first
 * (sql/docs/postgres/upgrade-major-db-version-inplace, terraform-google-modules/terraform-google-sql-db#355).
 */
export const replicaVersion: Rule = {
  id: "replica-version",
  consentable: true,
  *find(changes) {
    for (const { primary, replicas } of replications(changes)) {
      const engine = engineOf(versionOf(primary.before));
      if (engine !== "POSTGRES" && engine !== "MYSQL") continue;
      const staying = replicas.filter(stays);
      for (const replica of staying) {
        if (engine === "POSTGRES") yield* checkNotAhead(primary, replica);
        yield* checkNotBehind(primary, replica);
      }
      if (staying.some(isUpgraded) && !isUpgraded(primary)) yield* asStored(changes, primary, VERSION);
    }
  },
};

function* checkNotBehind(primary: Change, replica: Change): Findings {
  if (!isUpgraded(primary) || takesReplicasAlong(primary)) return;
  const [wanted, behind] = [versionOf(primary.after), versionOf(replica.after)];
  if (!isOlder(behind, wanted)) return;
  yield refusal(
    primary,
    `Google would reject upgrading ${label(primary)} to ${wanted} while its replica, ${label(replica)}, is on ${behind}.`,
    `Set the replica's ${VERSION} to ${wanted} in the same edit.`,
  );
}

function* checkNotAhead(primary: Change, replica: Change): Findings {
  if (!isUpgraded(replica) || takesReplicasAlong(primary)) return;
  const wanted = versionOf(replica.after);
  if (isOlder(versionOf(primary.after), wanted)) {
    yield refusal(
      replica,
      `On ${wanted}, ${label(replica)} would have no databases until its primary, ${label(primary)}, is upgraded too, and it cannot go back.`,
      `Set the primary's ${VERSION} to ${wanted} in the same edit.`,
    );
  }
  yield step(stepOf(replica), {
    interrupts: "Its databases are unavailable until its primary is upgraded too.",
  });
}
