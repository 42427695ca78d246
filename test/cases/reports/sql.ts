import type { Project } from "../../harness/project";
import { Case } from "../case";
import { id, instance, replica, vpc } from "./parts";

const db = (project: Project) => project.live("instances/db");
const copy = (project: Project) => project.live("instances/copy");

const decoding = { database_flags: [{ name: "cloudsql.logical_decoding", value: "on" }] };
const withPassword = (min_length: number, root_password: string) =>
  instance(
    "db",
    { password_validation_policy: { enable_password_policy: true, min_length } },
    { root_password },
  );
const network = id("compute_network.vpc");
const connected = (more: object = {}) => ({
  ...vpc,
  ...instance("db", { ip_configuration: { ipv4_enabled: false, private_network: network, ...more } }),
});
const plus = { tier: "db-perf-optimized-N-2", edition: "ENTERPRISE_PLUS" };
const backups = (enabled: boolean) => ({
  ...plus,
  backup_configuration: { enabled, point_in_time_recovery_enabled: enabled },
});
const pooling = (connection_pooling_enabled: boolean) => ({
  connection_pool_config: [{ connection_pooling_enabled }],
});
const [PRIMARY, REPLICA] = [
  { instance_type: "CLOUD_SQL_INSTANCE" },
  { instance_type: "READ_REPLICA_INSTANCE" },
];

export const sqlReports: Case[] = [
  {
    // magic-modules#14974.
    name: "the password policy is relaxed for a new root password",
    before: withPassword(24, "placeholder-placeholder-placeholder"),
    after: withPassword(12, "placeholder-two"),
    control: { error: /too short for the policy/ },
    failureMisleads: true,
    migrates: true,
    reaches: (project) => Number(db(project).settings.passwordValidationPolicy.minLength) === 12,
  },
  {
    // terraform-google-sql-db#742.
    name: "Private Service Connect and its automatic connections are turned on together",
    before: connected(),
    after: connected({
      psc_config: [
        {
          psc_enabled: true,
          allowed_consumer_projects: ["acme-prod"],
          psc_auto_connections: [{ consumer_network: network, consumer_service_project_id: "acme-prod" }],
        },
      ],
    }),
    control: { error: /before it gets automatic connections/ },
    failureMisleads: true,
    migrates: true,
    reaches: (project) => db(project).settings.ipConfiguration.pscConfig.pscAutoConnections.length === 1,
  },
  {
    // terraform-google-sql-db#462.
    name: "an inherited flag is dropped from a primary and its replica together",
    before: { ...instance("db", decoding), ...replica(decoding) },
    after: { ...instance("db"), ...replica() },
    control: { error: /Condition does not match/ },
    migrates: true,
    reaches: (project) => [db, copy].every((one) => !one(project).settings.databaseFlags),
  },
  {
    // terraform-google-sql-db#462.
    name: "a replica has inherited a flag that its config lacks",
    before: { ...instance("db", decoding), ...replica() },
    after: { ...instance("db", decoding), ...replica() },
    control: { error: /Cannot change flag/ },
    failureMisleads: true,
    refused: ["google-limits", /Give the replica the flag cloudsql.logical_decoding = "on"/],
  },
  {
    // magic-modules#15107.
    name: "connection pooling is turned on in the Enterprise edition",
    before: instance("db", { edition: "ENTERPRISE" }),
    after: instance("db", { edition: "ENTERPRISE", ...pooling(true) }),
    control: { error: /only supported for Enterprise Plus/ },
    failureMisleads: true,
    refused: ["google-limits", /needs the Enterprise Plus edition/],
  },
  {
    name: "a replica is promoted, and its primary goes with consent",
    before: { ...instance("db", backups(true)), ...replica(plus) },
    after: {
      resources: instance("copy", plus, PRIMARY),
      allow: [["google_sql_database_instance.db", "data-loss"]],
    },
    control: { error: /must be deleted before its primary/ },
    accepts: /SQL instance db was deleted/,
    revertRefused: ["silent-no-op", "data-loss", "google-limits"],
    migrates: true,
    says: /cannot become a replica again/,
    reaches: (project) => !db(project) && !copy(project).masterInstanceName,
  },
  {
    name: "an instance gets the Enterprise Plus edition, with its tier and features",
    before: instance("db", { edition: "ENTERPRISE" }),
    after: instance("db", { ...plus, ...pooling(true), data_cache_config: { data_cache_enabled: true } }),
    control: {},
    migrates: true,
    says: /The instance restarts/,
    reaches: (project) => db(project).settings.edition === "ENTERPRISE_PLUS",
  },
  {
    name: "connection pooling goes with the Enterprise Plus edition",
    before: instance("db", { ...plus, ...pooling(true) }),
    after: instance("db", { edition: "ENTERPRISE", ...pooling(false) }),
    control: { error: /only supported for Enterprise Plus/ },
    failureMisleads: true,
    migrates: true,
    says: /The instance restarts/,
    reaches: (project) => db(project).settings.edition === "ENTERPRISE",
  },
  {
    name: "an instance's last labels are dropped from the config",
    before: instance("db", { user_labels: { team: "blue" } }),
    after: instance("db"),
    needsRecord: true,
    control: { leaves: (project) => db(project).settings.userLabels.team === "blue" },
    migrates: true,
    checkRefuses: "silent-no-op",
    reaches: (project) => !db(project).settings.userLabels?.team,
  },
  {
    // terraform-google-sql-db#338.
    name: "a new replica has a smaller disk than its grown primary",
    before: instance("db", { disk_size: 10 }),
    meanwhile: (project) => (db(project).settings.dataDiskSizeGb = "30"),
    after: { ...instance("db"), ...replica({ disk_size: 10 }) },
    control: { error: /cannot be smaller than that of its primary/ },
    refused: ["google-limits", /make it 30 or more/],
  },
  {
    // magic-modules#6836.
    name: "a replica is given backups",
    before: { ...instance("db"), ...replica() },
    after: { ...instance("db"), ...replica({ backup_configuration: { enabled: true } }) },
    control: { error: /Backups cannot be enabled for a read replica/ },
    refused: ["google-limits", /which is a read replica/],
  },
  {
    // terraform-provider-google#25713.
    name: "a primary and its replica swap roles",
    destroyRaces: true,
    before: {
      ...instance("db", backups(true), PRIMARY),
      ...replica(plus, { region: "europe-west4", ...REPLICA }),
    },
    after: {
      ...instance("db", backups(false), { ...REPLICA, master_instance_name: "copy", replica_names: [] }),
      ...instance("copy", backups(true), {
        ...PRIMARY,
        region: "europe-west4",
        replica_names: ["db"],
        replication_cluster: { failover_dr_replica_name: "acme-prod:db" },
      }),
    },
    control: { error: /must be deleted before its primary|not the disaster recovery replica/ },
    revertRefused: ["silent-no-op", "data-loss", "google-limits"],
    migrates: true,
    reaches: (project) =>
      db(project).masterInstanceName === "acme-prod:copy" && !copy(project).masterInstanceName,
  },
];
