import type { Change } from "../../core/change";
import { type Rule, step, stepOf } from "../../core/findings";
import { blocksAt, type Path, satisfies, textAt } from "../../core/value";
import { listed } from "../../core/words";
import { label } from "../label";
import { CLUSTER, NODE_POOL, SQL_INSTANCE } from "../types";
import { isEdited, settingText } from "./values";

interface Interruption {
  readonly type: string;
  readonly paths: Path[];
  readonly applies?: (change: Change, path: Path) => boolean;
  readonly says: string;
}

const within = (block: Path, names: string): Path[] => names.split(/\s+/).map((name) => `${block}.${name}`);

const RESTARTS = "The instance restarts, and its connections are cut.";
const ROLLS = "GKE recreates its nodes, and evicts their pods.";

const FLAGS = "settings.database_flags";
/** Parameters that PostgreSQL and MySQL read only at start. Inferred, and not complete. */
const RESTART_FLAGS =
  /^(max_(connections|worker_processes|wal_senders|replication_slots|prepared_transactions|locks_per_transaction)|shared_buffers|wal_buffers|autovacuum_max_workers|track_commit_timestamp|cloudsql\.(logical_decoding|enable_(pg|auto_explain)\w*)|performance_schema|innodb_log_file_size)$/;

function changesRestartFlag({ before, after }: Change): boolean {
  const isMysql = textAt(before, "database_version")?.startsWith("MYSQL");
  const [old = [], wanted = []] = [before, after].map((side) =>
    blocksAt(side, FLAGS).filter(
      ({ name }) =>
        typeof name === "string" && RESTART_FLAGS.test(name) && !(isMysql && name === "max_connections"),
    ),
  );
  return !satisfies(old, wanted);
}

const NODE_SETTINGS = within(
  "node_config",
  `machine_type disk_type disk_size_gb boot_disk image_type kubelet_config linux_node_config containerd_config
  workload_metadata_config gcfs_config gvnic logging_variant confidential_nodes`,
);

/**
 * Google's API definition says that a new tier or query_string_length restarts an instance. Every other path here is
 * inferred, from a model's memory of Google's behaviour.
 */
const INTERRUPTIONS: Interruption[] = [
  {
    type: SQL_INSTANCE,
    paths: [
      "database_version",
      "maintenance_version",
      ...within(
        "settings",
        `tier edition availability_type data_cache_config advanced_machine_features ip_configuration.private_network
        backup_configuration.point_in_time_recovery_enabled backup_configuration.binary_log_enabled
        insights_config.query_string_length`,
      ),
    ],
    applies: (instance, path) =>
      !path.endsWith("query_string_length") || settingText(instance, "before", path) !== undefined,
    says: RESTARTS,
  },
  { type: SQL_INSTANCE, paths: [FLAGS], applies: changesRestartFlag, says: RESTARTS },
  {
    type: NODE_POOL,
    paths: ["version", "network_config.enable_private_nodes", ...NODE_SETTINGS],
    // The provider takes a shorter version, or an image in other letters, for the same.
    applies: (pool, path) =>
      !/(version|image_type)$/.test(path) ||
      !settingText(pool, "before", path)
        ?.toLowerCase()
        .startsWith(settingText(pool, "after", path)?.toLowerCase() ?? "?"),
    says: ROLLS,
  },
  {
    type: CLUSTER,
    paths: [
      "network_policy.enabled",
      "enable_shielded_nodes",
      "enable_intranode_visibility",
      "addons_config.dns_cache_config",
    ],
    says: ROLLS,
  },
];

/** Edits that succeed in one apply, and stop something for a while. They get no phase, only a word. */
export const interruptions: Rule = {
  id: "interruption",
  consentable: false,
  *find(changes) {
    for (const { type, paths, applies, says } of INTERRUPTIONS) {
      for (const change of changes.ofType(type)) {
        const edited = paths.filter((path) => isEdited(change, path) && (applies?.(change, path) ?? true));
        const [first] = edited;
        if (first)
          yield step(stepOf(change, first), {
            says: `change ${listed(edited)} of ${label(change)}`,
            interrupts: says,
          });
      }
    }
  },
};
