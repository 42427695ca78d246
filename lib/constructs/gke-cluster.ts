import {
  type ContainerCluster,
  type ContainerClusterConfig,
  type ContainerClusterIpAllocationPolicyOutputReference,
  type ContainerClusterMaintenancePolicy,
  type ContainerClusterMaintenancePolicyMaintenanceExclusion as Exclusion,
  type ContainerClusterMaintenancePolicyRecurringWindow as RecurringWindow,
  type ContainerClusterMasterAuthOutputReference,
  type ContainerClusterPrivateClusterConfigOutputReference,
  type ContainerClusterWorkloadIdentityConfigOutputReference,
} from "@cdktf/provider-google/lib/container-cluster";
import type { ContainerNodePool } from "@cdktf/provider-google/lib/container-node-pool";
import { Annotations } from "cdktf";
import type { Construct } from "constructs";
import { cleanRecurrence } from "../google/gke/recurrence";
import { toUtc } from "../google/limits/timestamp";
import { isDeferred } from "./limit-attributes";
import { rewrite, rewriteEach } from "./literals";
import { nodePoolIn, type NodePoolOptions } from "./node-pool";
import { L1_ID, SafeResource, type SafeResourceProps } from "./safe-resource";
import type { SecondaryRange } from "./subnetwork";

/** Every option of `ContainerCluster`, and ours. */
export interface SafeGkeClusterProps extends ContainerClusterConfig, SafeResourceProps {
  /**
   * The cluster's own pod range, which is fixed once it exists. It also gives the cluster its `subnetwork`.
   *
   * @default - as `ipAllocationPolicy` says
   */
  readonly podRange?: SecondaryRange;

  /**
   * The range of its services, which is fixed too.
   *
   * @default - as `ipAllocationPolicy` says
   */
  readonly serviceRange?: SecondaryRange;
}

/** A `google_container_cluster` that no edit replaces by accident, with its maintenance policy checked at synth. */
export class SafeGkeCluster extends SafeResource {
  /** The L1, for whatever this construct does not offer. */
  readonly resource: ContainerCluster;

  constructor(scope: Construct, id: string, props: SafeGkeClusterProps) {
    super(scope, id);
    const maintenancePolicy = rewrite(props.maintenancePolicy, stablePolicy);
    // These bindings are large, and an app with no such resource should not wait for them.
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    const bindings = require("@cdktf/provider-google/lib/container-cluster") as {
      ContainerCluster: typeof ContainerCluster;
    };
    this.resource = new bindings.ContainerCluster(this, L1_ID, {
      ...props,
      ...this.rangesOf(props),
      maintenancePolicy,
    });
    this.protect(
      { maintenancePolicy: props.maintenancePolicy, releaseChannel: props.releaseChannel },
      { allow: props.allow },
    );
    this.warnOfShiftedDays(props.maintenancePolicy?.recurringWindow);
  }

  /** The region or zone of the cluster. */
  get location(): string {
    return this.resource.location;
  }

  /** The IP address of the control plane. */
  get endpoint(): string {
    return this.resource.endpoint;
  }

  /** The control plane's certificates, such as `clusterCaCertificate`. */
  get masterAuth(): ContainerClusterMasterAuthOutputReference {
    return this.resource.masterAuth;
  }

  /** The Kubernetes version of the control plane. */
  get masterVersion(): string {
    return this.resource.masterVersion;
  }

  /** The network that the cluster is in. */
  get network(): string {
    return this.resource.network;
  }

  /** The subnetwork of its nodes. */
  get subnetwork(): string {
    return this.resource.subnetwork;
  }

  /** The range of its pods. */
  get clusterIpv4Cidr(): string {
    return this.resource.clusterIpv4Cidr;
  }

  /** The range of its services. */
  get servicesIpv4Cidr(): string {
    return this.resource.servicesIpv4Cidr;
  }

  /** The secondary ranges that it uses. */
  get ipAllocationPolicy(): ContainerClusterIpAllocationPolicyOutputReference {
    return this.resource.ipAllocationPolicy;
  }

  /** The endpoints and peering of a private cluster. */
  get privateClusterConfig(): ContainerClusterPrivateClusterConfigOutputReference {
    return this.resource.privateClusterConfig;
  }

  /** Its Workload Identity pool. */
  get workloadIdentityConfig(): ContainerClusterWorkloadIdentityConfigOutputReference {
    return this.resource.workloadIdentityConfig;
  }

  /** Keeps GKE from upgrading the cluster for a time. The `maintenancePolicy` prop must set a window. */
  addMaintenanceExclusion(exclusion: Exclusion): void {
    const policy = this.resource.maintenancePolicyInput;
    const declared = policy?.maintenanceExclusion ?? [];
    this.requireWritten("maintenancePolicy.maintenanceExclusion", declared);
    const maintenancePolicy = { ...policy, maintenanceExclusion: [...(declared as Exclusion[]), exclusion] };
    this.check({ maintenancePolicy, releaseChannel: this.resource.releaseChannelInput });
    this.resource.putMaintenancePolicy(stablePolicy(maintenancePolicy));
  }

  /** Lets node pools take their pods' addresses from one more range of the cluster's subnetwork. */
  addPodRange({ rangeName }: SecondaryRange): void {
    const policy = this.resource.ipAllocationPolicyInput;
    const names = policy?.additionalPodRangesConfig?.podRangeNames ?? [];
    if (rangeName === policy?.clusterSecondaryRangeName || names.includes(rangeName)) return;
    this.requireWritten("ipAllocationPolicy.additionalPodRangesConfig.podRangeNames", names);
    this.resource.putIpAllocationPolicy({
      ...policy,
      additionalPodRangesConfig: { podRangeNames: [...names, rangeName] },
    });
  }

  /** Adds a pool that is named after its fixed settings, so that changing one moves the pods once. */
  addNodePool(id: string, options: NodePoolOptions = {}): ContainerNodePool {
    this.requireSingle("addNodePool");
    if (options.podRange) this.addPodRange(options.podRange);
    return nodePoolIn(this, id, options);
  }

  private rangesOf({
    podRange,
    serviceRange,
    subnetwork,
    ipAllocationPolicy,
  }: SafeGkeClusterProps): Partial<ContainerClusterConfig> {
    const range = podRange ?? serviceRange;
    if (!range) return {};
    const { clusterSecondaryRangeName: pods, servicesSecondaryRangeName: services } =
      ipAllocationPolicy ?? {};
    if ((podRange && pods) ?? (serviceRange && services))
      this.fail(["A range is given both by podRange or serviceRange, and in ipAllocationPolicy. Keep one."]);
    return {
      subnetwork: subnetwork ?? range.subnetwork,
      ipAllocationPolicy: {
        ...ipAllocationPolicy,
        clusterSecondaryRangeName: podRange?.rangeName ?? pods,
        servicesSecondaryRangeName: serviceRange?.rangeName ?? services,
      },
    };
  }

  // Shifting the rule's days to match would move the window of a cluster that is only being adopted.
  private warnOfShiftedDays(window: RecurringWindow | undefined): void {
    const { startTime = "", recurrence = "" } = window ?? {};
    if (isDeferred(startTime) || isDeferred(recurrence) || !/BY\w*DAY=/i.test(recurrence)) return;
    const utc = toUtc(startTime);
    const [localDate, utcDate] = [startTime.slice(0, 10), utc.slice(0, 10)];
    if (localDate === utcDate) return;
    Annotations.of(this).addWarning(
      `GKE reads the days of "${recurrence}" in UTC, where the startTime "${startTime}" is "${utc}". ` +
        `So in your time zone the window opens a day ${localDate < utcDate ? "before" : "after"} each day that the rule names. ` +
        "Write the times in UTC, and name the days that you mean in UTC.",
    );
  }
}

/** The policy as GKE will return it, so that the plan after an apply is empty. */
function stablePolicy(policy: ContainerClusterMaintenancePolicy): ContainerClusterMaintenancePolicy {
  return {
    ...policy,
    dailyMaintenanceWindow: rewrite(policy.dailyMaintenanceWindow, ({ startTime }) => ({
      startTime: rewrite(startTime, (time) => time.padStart("HH:MM".length, "0")),
    })),
    recurringWindow: rewrite(policy.recurringWindow, (window) => ({
      ...inUtc(window),
      recurrence: rewrite(window.recurrence, cleanRecurrence),
    })),
    maintenanceExclusion: rewriteEach(policy.maintenanceExclusion, inUtc),
  };
}

function inUtc<T extends Exclusion | RecurringWindow>(period: T): T {
  return { ...period, startTime: toUtc(period.startTime), endTime: toUtc(period.endTime) };
}
