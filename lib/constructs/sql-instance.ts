import { SqlDatabase } from "@cdktf/provider-google/lib/sql-database";
import {
  type SqlDatabaseInstance,
  type SqlDatabaseInstanceConfig,
  type SqlDatabaseInstanceIpAddressList,
  type SqlDatabaseInstanceServerCaCertList,
  type SqlDatabaseInstanceSettings,
  type SqlDatabaseInstanceSettingsIpConfigurationAuthorizedNetworks as AuthorizedNetwork,
  type SqlDatabaseInstanceSettingsOutputReference,
} from "@cdktf/provider-google/lib/sql-database-instance";
import { type IResolvable, type TerraformIterator, Tokenization } from "cdktf";
import type { Construct } from "constructs";
import { toUtc } from "../google/limits/timestamp";
import { rewrite, rewriteEach } from "./literals";
import { SafeMigrations } from "./safe-migrations";
import { L1_ID, SafeResource, type SafeResourceProps } from "./safe-resource";

/** Every option of `SqlDatabaseInstance`, and ours. */
export interface SafeSqlInstanceProps extends SqlDatabaseInstanceConfig, SafeResourceProps {}

/** A database of an instance. */
export interface DatabaseOptions extends SafeResourceProps {
  /** @default - its id */
  readonly name?: string;

  /** @default - that of the engine */
  readonly charset?: string;

  /** @default - that of the engine */
  readonly collation?: string;
}

/** A read replica. It has its primary's version, edition, kind of disk, flags and network access. */
export interface ReadReplicaOptions extends SafeResourceProps {
  /** @default - the primary's name, a dash and its id */
  readonly name?: string;

  /** @default - the primary's */
  readonly region?: string;

  /** @default - the primary's */
  readonly tier?: string;

  /**
   * A key in the replica's region.
   *
   * @default - the primary's, which Google uses by itself in the same region
   */
  readonly encryptionKeyName?: string;
}

/** A `google_sql_database_instance` that no edit replaces by accident, and whose plans show only the networks that change. */
export class SafeSqlInstance extends SafeResource {
  /** The L1, for whatever this construct does not offer. */
  readonly resource: SqlDatabaseInstance;

  constructor(scope: Construct, id: string, props: SafeSqlInstanceProps) {
    super(scope, id);
    const settings = rewrite(props.settings, stableSettings);
    // These bindings are large, and an app with no such resource should not wait for them.
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    const bindings = require("@cdktf/provider-google/lib/sql-database-instance") as {
      SqlDatabaseInstance: typeof SqlDatabaseInstance;
    };
    this.resource = new bindings.SqlDatabaseInstance(this, L1_ID, { ...props, settings });
    this.protect({ settings }, { allow: props.allow });
  }

  /** `project:region:name`, as the Cloud SQL Auth Proxy and connectors take it. */
  get connectionName(): string {
    return this.resource.connectionName;
  }

  /** The region that the resource is in. */
  get region(): string {
    return this.resource.region;
  }

  /** The engine and its version. */
  get databaseVersion(): string {
    return this.resource.databaseVersion;
  }

  /** The public IPv4 address. */
  get publicIpAddress(): string {
    return this.resource.publicIpAddress;
  }

  /** The address in the private network. */
  get privateIpAddress(): string {
    return this.resource.privateIpAddress;
  }

  /** The first of its addresses, whatever its kind. */
  get firstIpAddress(): string {
    return this.resource.firstIpAddress;
  }

  /** All of its addresses. */
  get ipAddress(): SqlDatabaseInstanceIpAddressList {
    return this.resource.ipAddress;
  }

  /** The DNS name of the instance. */
  get dnsName(): string {
    return this.resource.dnsName;
  }

  /** The service attachment for Private Service Connect. */
  get pscServiceAttachmentLink(): string {
    return this.resource.pscServiceAttachmentLink;
  }

  /** The certificate of the server's authority. */
  get serverCaCert(): SqlDatabaseInstanceServerCaCertList {
    return this.resource.serverCaCert;
  }

  /** The service account that the instance runs as. */
  get serviceAccountEmailAddress(): string {
    return this.resource.serviceAccountEmailAddress;
  }

  /** Its settings, such as `tier` and `version`. */
  get settings(): SqlDatabaseInstanceSettingsOutputReference {
    return this.resource.settings;
  }

  /** Lets an IPv4 address or CIDR range connect. The `settings` prop must be set. */
  authorizeNetwork(network: AuthorizedNetwork): void {
    const current =
      this.resource.settingsInput ??
      this.fail([
        "authorizeNetwork adds to settings, which is not set. Set settings, with at least its tier.",
      ]);
    const declared = current.ipConfiguration?.authorizedNetworks ?? [];
    this.requireWritten("settings.ipConfiguration.authorizedNetworks", declared);
    const authorizedNetworks = [...(declared as AuthorizedNetwork[]), network];
    const settings = stableSettings({
      ...current,
      ipConfiguration: { ...current.ipConfiguration, authorizedNetworks },
    });
    this.check({ settings });
    this.resource.putSettings(settings);
  }

  /** Adds a database. */
  addDatabase(id: string, { allow, name = id, ...options }: DatabaseOptions = {}): SqlDatabase {
    this.requireSingle("addDatabase");
    const place = { instance: this.name, project: this.resource.projectInput, provider: this.provider };
    const database = new SqlDatabase(this, id, { ...options, ...place, name });
    SafeMigrations.of(this).configure(database, { allow });
    return database;
  }

  /** Adds a read replica that follows this instance's settings as they are so far. */
  addReadReplica(id: string, { tier, ...options }: ReadReplicaOptions = {}): SafeSqlInstance {
    this.requireSingle("addReadReplica");
    const {
      databaseVersionInput,
      nameInput,
      projectInput,
      regionInput,
      settingsInput,
      encryptionKeyNameInput,
    } = this.resource;
    const primary =
      settingsInput ??
      this.fail(["addReadReplica copies settings, which is not set. Set settings, with at least its tier."]);
    const isElsewhere = options.region !== undefined && options.region !== regionInput;
    if (encryptionKeyNameInput && isElsewhere && !options.encryptionKeyName)
      this.fail([
        `The replica "${id}" is in another region than its primary's key. Give it an encryptionKeyName in ${options.region}.`,
      ]);
    // It gets no disk size: Google gives it the primary's, which may have grown, and grows the two together.
    const { edition, diskType, diskAutoresize, databaseFlags, ipConfiguration, dataCacheConfig } = primary;
    return new SafeSqlInstance(this, id, {
      name: `${nameInput ?? this.name}-${id}`,
      region: regionInput,
      ...options,
      project: projectInput,
      provider: this.provider,
      masterInstanceName: this.name,
      databaseVersion: databaseVersionInput ?? this.databaseVersion,
      // It holds no data of its own.
      deletionProtection: false,
      settings: {
        tier: tier ?? primary.tier,
        edition,
        diskType,
        diskAutoresize,
        databaseFlags,
        ipConfiguration,
        dataCacheConfig,
      },
    });
  }
}

/** What `TerraformIterator.dynamic` returns. CDKTF does not export its class. */
interface DynamicBlock extends IResolvable {
  readonly iterator: TerraformIterator;
  readonly content: object;
}

function stableSettings(settings: SqlDatabaseInstanceSettings): SqlDatabaseInstanceSettings {
  const { ipConfiguration } = settings;
  // The bindings emit `{}` but drop a block whose keys are all undefined, so no key may be added in vain.
  if (!ipConfiguration?.authorizedNetworks) return settings;
  const authorizedNetworks = stableNetworks(ipConfiguration.authorizedNetworks);
  return { ...settings, ipConfiguration: { ...ipConfiguration, authorizedNetworks } };
}

/**
 * The state holds "" for an unset name or expiry. Where the config holds nothing, an edit to one network
 * makes the provider plan all the others as removed and added again.
 */
function stableNetworks(networks: AuthorizedNetwork[] | IResolvable): AuthorizedNetwork[] | IResolvable {
  if (Tokenization.isResolvable(networks) && "iterator" in networks && "content" in networks) {
    const { iterator, content } = networks as DynamicBlock;
    return iterator.dynamic(rewrite(content, (written) => ({ name: "", expiration_time: "", ...written })));
  }
  return rewriteEach(networks, (network: AuthorizedNetwork) => ({
    ...network,
    name: network.name ?? "",
    expirationTime: toUtc(network.expirationTime ?? ""),
  }));
}
