import { Address4 } from "ip-address";
import { invalid } from "./errors";
import { isMysql } from "./versions";

const PRIVATE_BLOCKS = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"];

/** Google's answers leave out what is unset. */
function withoutEmpty(value: any): any {
  if (Array.isArray(value)) return value.map(withoutEmpty);
  if (typeof value !== "object") return value;
  const isSet = ([, each]: [string, any]) => each !== null && each !== undefined && each.length !== 0;
  const entries = Object.entries(value).filter(isSet);
  return Object.fromEntries(entries.map(([field, each]) => [field, withoutEmpty(each)]));
}

/**
 * Fills in the defaults of the API reference, and inferred ones where it gives none. `current` supplies what
 * cannot go back to a default.
 */
export function completeSettings(request: any, region: string, current: any = {}): any {
  const wanted = withoutEmpty(request);
  return {
    activationPolicy: "ALWAYS",
    availabilityType: "ZONAL",
    connectorEnforcement: "NOT_REQUIRED",
    pricingPlan: "PER_USE",
    storageAutoResize: true,
    edition: current.edition ?? "ENTERPRISE",
    dataDiskType: current.dataDiskType ?? "PD_SSD",
    dataDiskSizeGb: current.dataDiskSizeGb ?? "10",
    ...(current.collation && { collation: current.collation }),
    ...wanted,
    locationPreference: { zone: `${region}-b`, ...wanted.locationPreference },
    ipConfiguration: {
      ipv4Enabled: true,
      sslMode: "ALLOW_UNENCRYPTED_AND_ENCRYPTED",
      serverCaMode: "GOOGLE_MANAGED_INTERNAL_CA",
      ...wanted.ipConfiguration,
    },
    backupConfiguration: {
      startTime: "03:00",
      transactionLogRetentionDays: 7,
      backupRetentionSettings: { retainedBackups: 7, retentionUnit: "COUNT" },
      ...wanted.backupConfiguration,
    },
  };
}

/** sql/docs/postgres/authorize-networks. */
function checkAuthorizedNetwork({ value }: any): void {
  if (!Address4.isValid(value)) throw invalid(`Invalid authorized network (${value}).`);
  const block = PRIVATE_BLOCKS.find((each) => new Address4(value).isInSubnet(new Address4(each)));
  // Text: GoogleCloudPlatform/gke-private-cluster-demo#2.
  if (block) throw invalid(`Non-routable or private authorized network (${block}).`);
}

function checkBinaryLog(instance: any, hasReplicas: boolean): void {
  const { backupConfiguration: backups, availabilityType } = instance.settings;
  if (!isMysql(instance)) {
    // Rule and text: GoogleCloudPlatform/magic-modules#5963.
    if (backups.binaryLogEnabled) throw invalid("Binary log can only be enabled for MySQL instances.");
  } else if (backups.binaryLogEnabled) {
    // Rule and text: terraform-provider-google#12148.
    if (!backups.enabled && !instance.masterInstanceName) {
      throw invalid(
        "Binary log must be disabled when backup is disabled or the instance must be a replica instance " +
          "with a MySQL 5.7 or above version.",
      );
    }
  } else if (availabilityType === "REGIONAL" && !instance.masterInstanceName) {
    // Rule and text: terraform-google-modules/terraform-google-sql-db#562.
    throw invalid(
      "Invalid flag for instance role: MySQL HA non-replica instances need to have binary logging enabled.",
    );
  } else if (hasReplicas) {
    // sql/docs/mysql/replication.
    throw invalid(`Binary logging must be enabled on ${instance.name}, because it has replicas.`);
  }
}

export function checkSettings(instance: any, hasReplicas: boolean): void {
  const {
    ipv4Enabled,
    privateNetwork,
    pscConfig,
    authorizedNetworks = [],
  } = instance.settings.ipConfiguration;
  authorizedNetworks.forEach(checkAuthorizedNetwork);
  // The provider's documentation of ipv4_enabled.
  if (!ipv4Enabled && !privateNetwork && !pscConfig?.pscEnabled) {
    throw invalid("At least one of public IP, private IP or Private Service Connect must be enabled.");
  }
  checkBinaryLog(instance, hasReplicas);
  // Rule: sql/docs/postgres/replication and GoogleCloudPlatform/magic-modules#6836. The text is inferred.
  if (instance.masterInstanceName && instance.settings.backupConfiguration.enabled) {
    throw invalid("Backups cannot be enabled for a read replica instance.");
  }
  // Rule and text: GoogleCloudPlatform/magic-modules#15107.
  if (
    instance.settings.connectionPoolConfig?.connectionPoolingEnabled &&
    instance.settings.edition !== "ENTERPRISE_PLUS"
  ) {
    throw invalid("Connection pool is only supported for Enterprise Plus edition.");
  }
}

export function checkSettingsChange(current: any, wanted: any): void {
  // Rule: sql/docs/postgres/instance-settings. The text is Google's, as users quote it.
  if (Number(wanted.dataDiskSizeGb) < Number(current.dataDiskSizeGb)) {
    throw invalid(
      `The disk size cannot decrease. Current size: ${current.dataDiskSizeGb} GB, ` +
        `requested: ${wanted.dataDiskSizeGb} GB.`,
    );
  }
  // terraform-google-modules/terraform-google-sql-db#742, where Google gives no reason.
  if (
    wanted.ipConfiguration.pscConfig?.pscAutoConnections &&
    !current.ipConfiguration.pscConfig?.pscEnabled
  ) {
    throw invalid("Private Service Connect must be on before it gets automatic connections.");
  }
  // The API reference, on privateNetwork.
  if (current.ipConfiguration.privateNetwork && !wanted.ipConfiguration.privateNetwork) {
    throw invalid("The private network cannot be removed once it is set.");
  }
}

/** Whether two settings differ in more than their version, and in more than leaving out a zero value. */
export function settingsDiffer(one: any, other: any): boolean {
  if (typeof one !== "object" && typeof other !== "object") {
    const plain = (value: unknown) => (value && value !== "0" ? String(value) : "");
    return plain(one) !== plain(other);
  }
  return Object.keys({ ...one, ...other }).some(
    (field) => field !== "settingsVersion" && settingsDiffer(one?.[field], other?.[field]),
  );
}
