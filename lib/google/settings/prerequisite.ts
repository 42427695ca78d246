import { type Change, stays } from "../../core/change";
import { assuming, type Rule } from "../../core/findings";
import {
  type Attributes,
  blocksAt,
  isOn,
  type Path,
  textAt,
  textsAt,
  type Value,
  valuesAt,
} from "../../core/value";
import { walk } from "../../core/walk";
import { asStored } from "../failed-updates";
import { label } from "../label";
import { CLUSTER, NODE_POOL, SQL_INSTANCE } from "../types";
import { isOlder } from "../versions";
import { orderOfNeeds } from "./needs-rules";
import { isEdited, isKnownNow, settingOf } from "./values";

interface Prerequisite {
  readonly type: string;
  /** Whether the resource, as it is now, has anything that must go first. */
  readonly possible: (before: Attributes) => boolean;
  /** Names the members of a set that `possible` reads. After a failed update the state shows the planned ones. */
  readonly members?: Path;
  readonly applies: (change: Change) => boolean;
  readonly first: string;
  readonly next: string;
  readonly why: string;
  /** What waits. It stays as it is, or else takes the value that `meanwhile` gives. */
  readonly held: Path;
  readonly meanwhile?: (before: Attributes) => Value;
}

const EXCLUSIONS = "maintenance_policy.maintenance_exclusion";
const CHANNEL = "release_channel.channel";
const NAMES = `${EXCLUSIONS}.exclusion_name`;
const SCOPES = `${EXCLUSIONS}.exclusion_options.scope`;

const hasScopedExclusion = (side: Value | undefined): boolean =>
  textsAt(side, SCOPES).some((scope) => scope !== "NO_UPGRADES");

const POLICY = "settings.password_validation_policy";
const FLAGS = "settings.database_flags.name";

/** Whether the new password policy allows something that the old one did not. */
function relaxesPolicy(instance: Change): boolean {
  return [
    "enable_password_policy",
    "min_length",
    "complexity",
    "reuse_interval",
    "disallow_username_substring",
    "password_change_interval",
  ].some((name) => {
    const [old, wanted] = [
      textAt(instance.before, `${POLICY}.${name}`),
      textAt(instance.after, `${POLICY}.${name}`),
    ];
    return ![undefined, "false", "0", wanted].includes(old) && !(Number(wanted) > Number(old));
  });
}

const PREREQUISITES: Prerequisite[] = [
  // terraform-provider-google#16566.
  ...[
    "version",
    "node_config.machine_type",
    "node_config.disk_type",
    "node_config.disk_size_gb",
    "node_config.image_type",
  ].map((held): Prerequisite => ({
    type: NODE_POOL,
    possible: () => true,
    applies: (pool) => isEdited(pool, "upgrade_settings.strategy") && isEdited(pool, held),
    first: "change the upgrade strategy",
    next: `change ${held}`,
    why: "The provider would send the strategy last, so the nodes would be recreated by the old one.",
    held,
  })),
  // magic-modules#14974.
  ...["root_password", "root_password_wo_version"].map((held): Prerequisite => ({
    type: SQL_INSTANCE,
    possible: (before) => textAt(before, `${POLICY}.enable_password_policy`) === "true",
    applies: (instance) =>
      isEdited(instance, held) && valuesAt(instance.after, held).length > 0 && relaxesPolicy(instance),
    first: "relax the password policy",
    next: "change the root password",
    why: "The provider would send the password first, while the old policy still holds.",
    held,
  })),
  {
    // Google checks an instance's flags against the new version, and the provider sends the version first.
    type: SQL_INSTANCE,
    possible: (before) => valuesAt(before, FLAGS).length > 0,
    applies: (instance) =>
      isOlder(
        textAt(instance.before, "database_version") ?? "",
        textAt(instance.after, "database_version") ?? "",
      ) &&
      isKnownNow(instance, FLAGS) &&
      valuesAt(instance.before, FLAGS).some((flag) => !settingOf(instance, "after", FLAGS).includes(flag)) &&
      settingOf(instance, "after", FLAGS).every((flag) => valuesAt(instance.before, FLAGS).includes(flag)),
    first: "remove the old flags",
    next: "upgrade the version",
    why: "The provider would upgrade first, with flags that the new version may not have.",
    held: "database_version",
  },
  {
    type: CLUSTER,
    possible: hasScopedExclusion,
    members: NAMES,
    applies: ({ before, after }) =>
      textAt(after, CHANNEL) === "UNSPECIFIED" &&
      textAt(before, CHANNEL) !== "UNSPECIFIED" &&
      !hasScopedExclusion(after),
    first: "remove the maintenance exclusions",
    next: "leave the release channel",
    why: "The provider would leave the channel first, and exclusions with a scope need one.",
    held: "release_channel",
  },
  {
    type: CLUSTER,
    possible: (before) => valuesAt(before, EXCLUSIONS).length > 0,
    members: NAMES,
    applies: ({ before, after }) =>
      valuesAt(before, "maintenance_policy").length > 0 && valuesAt(after, "maintenance_policy").length === 0,
    first: "remove the maintenance exclusions",
    next: "drop the maintenance policy",
    why: "Dropping the whole policy would leave its exclusions in force, and hide them from Terraform.",
    held: "maintenance_policy",
    meanwhile: (before) => [
      {
        daily_maintenance_window: blocksAt(before, "maintenance_policy.daily_maintenance_window").map(
          ({ start_time }) => ({ start_time }),
        ),
        recurring_window: blocksAt(before, "maintenance_policy.recurring_window"),
      },
    ],
  },
];

/** The provider sends one resource's changes in a fixed order, which is wrong for some pairs. */
export const prerequisite: Rule = {
  id: "prerequisite",
  consentable: false,
  phasedBy: ({ before }) => [
    ...(isOn(before, "network_policy.enabled") ? ["addons_config.network_policy_config.disabled"] : []),
    ...(hasScopedExclusion(before) ? [CHANNEL] : []),
  ],
  *find(changes) {
    yield* orderOfNeeds(changes);
    for (const instance of changes.ofType(SQL_INSTANCE).filter((one) => isEdited(one, "root_password"))) {
      // A failed apply saves the new policy, which Google never got.
      if (valuesAt(instance.before, POLICY).length > 0 && !isEdited(instance, POLICY))
        yield* asStored(changes, instance, `${POLICY}.min_length`);
    }
    for (const { type, possible, members, applies, first, next, why, held, meanwhile } of PREREQUISITES) {
      for (const change of changes.ofType(type).filter(stays)) {
        const { address: at, before = {} } = change;
        const doubtful = members !== undefined && changes.mayHaveFailed(change);
        const needed = doubtful || possible(before);
        if (!applies(change)) continue;
        if (members && !doubtful) {
          const otherwise =
            "has maintenance exclusions that the state lacks, as a failed apply leaves it or as the console adds them";
          const values = textsAt(before, members);
          yield assuming({ at, that: "hasOnly", placedBy: "location", path: members, values, otherwise });
        }
        if (!needed) continue;
        const stop = { name: "first", says: `${first} of ${label(change)}` };
        const end = { says: `${next} of ${label(change)}`, why };
        // What is held stays as it is at this stop, unless it has a value for the meantime.
        const values = meanwhile ? { [held]: meanwhile(before) } : {};
        yield* walk(change, { paths: [held], stops: [{ ...stop, values }], end });
      }
    }
  },
};
