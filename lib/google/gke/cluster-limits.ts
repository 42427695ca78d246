import type { Attributes } from "../../core/value";
import { DAY, formatTimestamp, HOUR } from "../limits/timestamp";
import {
  blocksOf,
  isAbsent,
  isEmpty,
  isUnknown,
  type Limits,
  membersOf,
  quote,
  repeats,
  type Spelling,
  textOf,
} from "../limits/values";
import {
  findShortfall,
  NEEDED_HOURS,
  type Period,
  ROLLING_DAYS,
  type Schedule,
  SHORTEST_HOURS,
} from "./maintenance-availability";
import { type Reading, readPeriod, readWindow } from "./maintenance-window";

const MOST_EXCLUSIONS = 20;
const MOST_FREEZES = 3;
// Older pages say 30.
const LONGEST_FREEZE_DAYS = 90;
const NO_UPGRADES = "NO_UPGRADES";
const NARROW_SCOPES = ["NO_MINOR_UPGRADES", "NO_MINOR_OR_NODE_UPGRADES"];

interface Exclusion {
  readonly name: unknown;
  /** Missing when it is unknown. */
  readonly scope: string | undefined;
  readonly period: Reading<Period>;
}

/** An exclusion that stops all upgrades. Only these are limited in length, and count against availability. */
interface Freeze extends Period {
  readonly name: unknown;
}

export const gkeClusterLimits: Limits = (cluster, spell) => {
  const [policy] = blocksOf(cluster.maintenance_policy);
  if (!policy) return [];
  const window = readWindow(policy, spell);
  const exclusions = blocksOf(policy.maintenance_exclusion).map((block) => readExclusion(block, spell));
  const freezes = exclusions.flatMap(({ name, scope, period }): Freeze[] =>
    scope === NO_UPGRADES && period.value ? [{ name, ...period.value }] : [],
  );
  // GKE's limit is on active exclusions. The clock can only remove a problem: what passes today always will.
  const active = freezes.filter(({ end }) => end > Date.now());
  // A cluster that names no channel is enrolled in one by Google.
  const offChannel = blocksOf(cluster.release_channel)[0]?.channel === "UNSPECIFIED";

  const problems = [
    ...window.problems,
    ...exclusions.flatMap((exclusion) => [
      ...exclusion.period.problems,
      ...scopeProblems(exclusion, offChannel, spell),
    ]),
    ...repeats(exclusions, ({ name }) => textOf(name)).map(
      (group) =>
        `${spell("exclusion_name")} ${quote(group[0].name)} is used ${group.length} times, and GKE would keep only one of them. Give each exclusion its own name.`,
    ),
    ...countProblems(membersOf(policy.maintenance_exclusion).length, active, spell),
    ...freezes.flatMap(lengthProblems),
  ];
  // Whatever is unknown could only take more time away, so a shortfall in the rest is certain.
  return problems.length === 0 && window.value ? availabilityProblems(window.value, active) : problems;
};

function readExclusion(block: Attributes, spell: Spelling): Exclusion {
  const [options] = blocksOf(block.exclusion_options);
  // From provider 7.12.0 an exclusion can last until the end of support, and then has no end time.
  const mayBeOpenEnded = isUnknown(block.exclusion_options) || !isAbsent(options?.end_time_behavior);
  const isDefault = isEmpty(block.exclusion_options) || (options !== undefined && isAbsent(options.scope));
  return {
    name: block.exclusion_name,
    scope: isDefault ? NO_UPGRADES : textOf(options?.scope),
    period:
      mayBeOpenEnded && isAbsent(block.end_time)
        ? { problems: [] }
        : readPeriod(block, `maintenance exclusion ${quote(block.exclusion_name)}`, spell),
  };
}

function scopeProblems({ name, scope }: Exclusion, offChannel: boolean, spell: Spelling): string[] {
  if (scope === undefined || scope === NO_UPGRADES) return [];
  const given = `Maintenance exclusion ${quote(name)} has the scope ${quote(scope)}`;
  if (!NARROW_SCOPES.includes(scope)) {
    return [`${given}, which GKE does not know. Use one of ${[NO_UPGRADES, ...NARROW_SCOPES].join(", ")}.`];
  }
  return offChannel
    ? [
        `${given}, which needs a release channel, but ${spell("release_channel")} is "UNSPECIFIED". Choose a channel, or use the scope ${NO_UPGRADES}.`,
      ]
    : [];
}

function countProblems(count: number, active: Freeze[], spell: Spelling): string[] {
  const problems: string[] = [];
  if (count > MOST_EXCLUSIONS) {
    problems.push(
      `${spell("maintenance_exclusion")} has ${count} exclusions, but a cluster takes at most ${MOST_EXCLUSIONS}. Remove those that are over, or merge some.`,
    );
  }
  if (active.length > MOST_FREEZES) {
    problems.push(
      `${active.length} maintenance exclusions have the scope ${NO_UPGRADES}, which is the default: ${active.map(describe).join(", ")}. GKE allows ${MOST_FREEZES}. Remove some, or give them the scope ${NARROW_SCOPES.join(" or ")}.`,
    );
  }
  return problems;
}

function lengthProblems(freeze: Freeze): string[] {
  const longest = LONGEST_FREEZE_DAYS * DAY;
  if (freeze.end - freeze.start <= longest) return [];
  return [
    `Maintenance exclusion ${describe(freeze)} is longer than the ${LONGEST_FREEZE_DAYS} days that the scope ${NO_UPGRADES}, the default, allows. Shorten it, or give it the scope ${NARROW_SCOPES.join(" or ")}.`,
  ];
}

function availabilityProblems(schedule: Schedule, freezes: Freeze[]): string[] {
  const alone = findShortfall(schedule, []);
  const shortfall = alone ?? (freezes.length > 0 ? findShortfall(schedule, freezes) : undefined);
  if (!shortfall) return [];
  const hours = (value: number): string => `${Math.floor(value * 100) / 100} h`;
  const leaves = `only ${hours(shortfall.hours)} for maintenance from ${dates(shortfall)}. GKE needs ${NEEDED_HOURS} h in every ${ROLLING_DAYS} days, in stretches of ${SHORTEST_HOURS} h or more.`;
  if (alone) {
    const length = hours((schedule.end - schedule.start) / HOUR);
    return [
      `The maintenance window, open ${length} at a time, leaves ${leaves} Make the window longer or more frequent.`,
    ];
  }
  const culprits = freezes.filter(({ start, end }) => start < shortfall.end && end > shortfall.start);
  return [
    `With maintenance excluded by ${culprits.map(describe).join(" and ")}, the window leaves ${leaves} Exclude less time, widen the window, or use the scope ${NARROW_SCOPES.join(" or ")}.`,
  ];
}

function describe(freeze: Freeze): string {
  return `${quote(freeze.name)} (${dates(freeze)})`;
}

function dates({ start, end }: Period): string {
  return `${formatTimestamp(start)} to ${formatTimestamp(end)}`;
}
