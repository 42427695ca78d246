/** What a replica must have as much of as its primary. */

import { type Change, comes, stays } from "../../core/change";
import type { Changes, Side } from "../../core/changes";
import { assuming, type Findings, refusal, type Rule, warning } from "../../core/findings";
import { blocksAt, isOn, select, stepsOf, textAt } from "../../core/value";
import { label } from "../label";
import { primaryName, sameName } from "../links";
import { isEdited, isKnownNow, settingText } from "../settings/values";
import { SQL_INSTANCE } from "../types";
import { isOlder } from "../versions";

const FLAGS = "settings.database_flags";
const VERSION = "database_version";
const EDITION = "settings.edition";
const BINARY_LOG = "settings.backup_configuration.binary_log_enabled";
const SIZE = "settings.disk_size";

/** A replica inherits these, and cannot turn them off (terraform-google-sql-db#462). Inferred for pglogical. */
const SWITCHES = ["cloudsql.logical_decoding", "cloudsql.enable_pglogical"];
/** PostgreSQL's hot standby needs these at least as high as its primary has them. */
const AMOUNTS = [
  "max_connections",
  "max_prepared_transactions",
  "max_locks_per_transaction",
  "max_wal_senders",
  "max_worker_processes",
];

function flagOf(instance: Change, side: Side, name: string): string | undefined {
  return textAt(
    blocksAt(instance[side], FLAGS).find((flag) => flag.name === name),
    "value",
  );
}

/** A flag that is not set counts for nothing. */
function levelOf(instance: Change, side: Side, name: string): number {
  const value = flagOf(instance, side, name) ?? "";
  return SWITCHES.includes(name) ? Number(value === "on") : Number(value);
}

function boundFlags(primary: Change): string[] {
  return textAt(primary.after, "database_version")?.startsWith("POSTGRES") ? [...SWITCHES, ...AMOUNTS] : [];
}

/** The flags that a replica's update takes below what its primary has on one side. */
export function loweredFlags(primary: Change, replica: Change, side: Side): string[] {
  if (replica.action !== "update" || primaryName(replica.before) === undefined) return [];
  return boundFlags(primary).filter((name) => {
    const wanted = levelOf(replica, "after", name);
    return wanted < levelOf(replica, "before", name) && wanted < levelOf(primary, side, name);
  });
}

export const replicaSettings: Rule = {
  id: "google-limits",
  consentable: true,
  *find(changes) {
    const instances = changes.ofType(SQL_INSTANCE).filter(({ after }) => after);
    for (const replica of instances.filter(
      ({ after }) => primaryName(after) ?? after?.master_instance_name,
    )) {
      const named = { name: primaryName(replica.after), project: textAt(replica.after, "project") };
      const primary =
        changes.targets(replica, "after", "master_instance_name")[0] ??
        instances.find(({ after }) => sameName(named, after));
      if (!primary?.after || !replica.declares("master_instance_name")) continue;
      if (comes(replica)) yield* checkDisk(changes, primary, replica);
      if ([primary, replica].every((one) => isKnownNow(one, FLAGS)))
        yield* checkFlags(changes, primary, replica);
      if (comes(replica) || comes(primary)) yield* checkSource(primary, replica);
    }
  },
};

/** The provider does not save the flags that a replica has inherited until the next refresh. */
function unsavedFlags(changes: Changes, primary: Change, replica: Change): string[] {
  const [stored, wanted] = [replica.before, replica.after].map((side) => select(side, stepsOf(FLAGS)));
  // With the flags in ignore_changes, the state's own list stands in the config's place.
  if (!changes.mayBeStale || !stays(replica) || stored === wanted) return [];
  const isKept = (name: string): boolean =>
    levelOf(primary, "before", name) > 0 && levelOf(primary, "after", name) > 0;
  return SWITCHES.filter((name) => isKept(name) && levelOf(replica, "after", name) === 0);
}

/** What a primary must be for a replica to be made from it (sql/docs/mysql/replication). */
function* checkSource(primary: Change, replica: Change): Findings {
  const [version = "", own = ""] = [primary, replica].map(({ after }) => textAt(after, VERSION));
  if (isOlder(own, version) && own !== "" && comes(replica)) {
    const breaks = `Google would reject ${label(replica)} on ${own}: its primary, ${label(primary)}, is on ${version}.`;
    yield refusal(replica, breaks, `Set the replica's ${VERSION} to ${version}.`);
  }
  // cloud-foundation-fabric#2946, and the provider's documentation of edition.
  const isPlus =
    comes(replica) &&
    !replica.declares(EDITION) &&
    own.startsWith("POSTGRES") &&
    !isOlder(own, "POSTGRES_16");
  if (isPlus && primary.declares(EDITION) && textAt(primary.after, EDITION) === "ENTERPRISE") {
    const breaks = `Google would make ${label(replica)} in the Enterprise Plus edition, the default for ${own}, and reject it.`;
    yield refusal(replica, breaks, 'Give the replica edition = "ENTERPRISE", like its primary.');
  }
  if (
    version.startsWith("MYSQL") &&
    isKnownNow(primary, BINARY_LOG) &&
    settingText(primary, "after", BINARY_LOG) !== "true" &&
    !isEdited(primary, BINARY_LOG)
  ) {
    const breaks = `Google would reject ${label(replica)}: its primary, ${label(primary)}, has no binary log.`;
    yield refusal(replica, breaks, "Turn on backups and binary_log_enabled on the primary.");
  }
}

function* checkFlags(changes: Changes, primary: Change, replica: Change): Findings {
  const instead = (name: string): string =>
    `Give the replica the flag ${name} = "${flagOf(primary, "after", name)}" too.`;
  for (const name of new Set([
    ...loweredFlags(primary, replica, "after"),
    ...unsavedFlags(changes, primary, replica),
  ])) {
    const breaks = `Google would reject taking ${name} of ${label(replica)} below that of its primary, ${label(primary)}.`;
    yield refusal(replica, breaks, `${instead(name)} Or change it on both in the same edit.`);
  }
  for (const name of comes(replica) ? SWITCHES : []) {
    if (levelOf(replica, "after", name) >= levelOf(primary, "after", name)) continue;
    yield warning(
      replica,
      `${label(replica)} will inherit ${name} from its primary, and the next deploy could not take it off. ${instead(name)}`,
    );
  }
}

/** terraform-google-sql-db#338. */
function* checkDisk(changes: Changes, primary: Change, replica: Change): Findings {
  const wanted = Number(textAt(replica.after, SIZE));
  const stored = comes(primary) ? undefined : textAt(primary.before, SIZE);
  const needed = Math.max(Number(stored ?? 0), Number(settingText(primary, "after", SIZE) ?? 0));
  if (wanted < needed) {
    yield refusal(
      replica,
      `Google would reject ${label(replica)} with a disk of ${wanted} GB: that of its primary, ${label(primary)}, has ${needed} GB.`,
      `Leave the replica's disk_size out, or make it ${needed} or more.`,
    );
  } else if (
    stored &&
    wanted > 0 &&
    isOn(primary.before, "settings.disk_autoresize") &&
    !changes.mayHaveFailed(primary)
  ) {
    const otherwise = `has a disk that has grown, perhaps past that of ${label(replica)}`;
    yield assuming({
      at: primary.address,
      that: "hasOnly",
      path: SIZE,
      values: [stored, String(wanted), String(needed)],
      otherwise,
    });
  }
}
