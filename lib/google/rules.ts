import type { Invariant, Normaliser, Rule } from "../core/findings";
import { certificateMap } from "./certificates/certificate-map";
import { certificateOverlap } from "./certificates/certificate-overlap";
import { hostnameInvariant } from "./certificates/hostname-invariant";
import { dataInvariant } from "./data/data-invariant";
import { dataLoss } from "./data/data-loss";
import { deletionPolicy } from "./data/deletion-policy";
import { capacityInvariant } from "./gke/capacity-invariant";
import { nodePool } from "./gke/node-pool";
import { podRange } from "./gke/pod-range";
import { poolTwins } from "./gke/pool-twins";
import { gkeVersions } from "./gke/versions";
import { googleLimits } from "./limits/google-limits";
import { addressChange } from "./load-balancing/address-change";
import { armorRules } from "./load-balancing/armor-rules";
import { ipInvariant } from "./load-balancing/ip-invariant";
import { keepIp } from "./load-balancing/keep-ip";
import { schemeMigration } from "./load-balancing/scheme-migration";
import { addressHandover } from "./network/address-handover";
import { rangeInUse } from "./network/range-in-use";
import { rangeList } from "./network/range-list";
import { rangeOverlap } from "./network/range-overlap";
import { secondaryRange } from "./network/secondary-range";
import { subnetInUse } from "./network/subnet-in-use";
import { createBeforeDestroy } from "./replacing/create-before-destroy";
import { detachBeforeDelete } from "./replacing/detach-before-delete";
import { newName } from "./replacing/new-name";
import { orderInvariant } from "./replacing/order-invariant";
import { replaceInUse } from "./replacing/replace-in-use";
import { taintedTwins } from "./replacing/twins";
import { harmlessEdit } from "./settings/harmless-edit";
import { interruptions } from "./settings/interruptions";
import { unmetNeeds } from "./settings/needs-rules";
import { oneWay } from "./settings/one-way";
import { prerequisite } from "./settings/prerequisite";
import { rejectedInPlace } from "./settings/rejected-in-place";
import { silentNoOp } from "./settings/silent-no-op";
import { diskSize } from "./sql/disk-size";
import { privateNetwork } from "./sql/private-network";
import { promotion } from "./sql/promotion";
import { replicaBackups } from "./sql/replica-backups";
import { replicaSettings } from "./sql/replica-settings";
import { replicaVersion } from "./sql/replica-version";
import { sqlReplicas } from "./sql/sql-replicas";
import { switchover } from "./sql/switchover";
import { namedElsewhere } from "./stacks/named-elsewhere";
import { otherStack } from "./stacks/refactoring";

/** In the order that they run: which object is which, then what is to become of each, then how it is replaced. */
export const NORMALISERS: readonly Normaliser[] = [
  deletionPolicy,
  otherStack,
  newName,
  taintedTwins,
  switchover,
  poolTwins,
  diskSize,
  privateNetwork,
  silentNoOp,
  addressChange,
  keepIp,
  createBeforeDestroy,
];

/** In any order. */
export const RULES: readonly Rule[] = [
  addressHandover,
  armorRules,
  certificateMap,
  certificateOverlap,
  dataLoss,
  detachBeforeDelete,
  gkeVersions,
  googleLimits,
  harmlessEdit,
  interruptions,
  namedElsewhere,
  nodePool,
  oneWay,
  podRange,
  prerequisite,
  promotion,
  rangeInUse,
  rangeList,
  rangeOverlap,
  rejectedInPlace,
  replaceInUse,
  replicaBackups,
  replicaSettings,
  replicaVersion,
  schemeMigration,
  secondaryRange,
  sqlReplicas,
  subnetInUse,
  unmetNeeds,
];

export const INVARIANTS: readonly Invariant[] = [
  hostnameInvariant,
  ipInvariant,
  dataInvariant,
  capacityInvariant,
  orderInvariant,
];

/** The ids that users can write in `allow`. The first names a particular cause of another's refusal. */
export const CONSENTS: readonly string[] = [
  ...new Set([
    "certificate-provisioning",
    ...[...NORMALISERS, ...RULES, ...INVARIANTS].flatMap(({ id, consentable }) => (consentable ? [id] : [])),
  ]),
].sort();
