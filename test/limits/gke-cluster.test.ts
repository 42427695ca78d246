import { checkRows, times, UNKNOWN } from "./table";

const daily = { daily_maintenance_window: [{ start_time: "03:00" }], recurring_window: [] };
const recurring = (recurrence: string, hours = 8, start = "2024-01-06T00:00:00Z") => ({
  recurring_window: [
    {
      recurrence,
      start_time: start,
      end_time: new Date(Date.parse(start) + hours * 3_600_000).toISOString(),
    },
  ],
});
const midnightOf = (day: unknown) => (day === UNKNOWN ? day : `${day}T00:00:00Z`);
const exclusion = (exclusion_name: unknown, from: unknown, to: unknown, scope?: unknown) => ({
  exclusion_name,
  start_time: midnightOf(from),
  end_time: midnightOf(to),
  exclusion_options: scope ? [{ scope }] : [],
});
const policy = (window: object, ...maintenance_exclusion: unknown[]) => ({
  maintenance_policy: [{ ...window, maintenance_exclusion }],
});
const yearly = (count: number, first: number, scope?: string) =>
  times(count, (i) => exclusion(`y${first + i}`, `${first + i}-12-01`, `${first + i}-12-27`, scope));
const minor = exclusion("minor", "2090-01-01", "2090-12-01", "NO_MINOR_UPGRADES");
const freeze = (to: string) => exclusion("freeze", "2090-01-01", to);

// prettier-ignore
describe("windows", () => checkRows("google_container_cluster", [
  ["no policy", { maintenance_policy: [] }],
  ["an unknown policy", { maintenance_policy: UNKNOWN }],
  ["an unknown window", policy({ recurring_window: UNKNOWN }, freeze("2090-03-30"))],
  ["an unknown recurrence", policy(recurring(UNKNOWN, 1))],
  ["4 h a week, which passes only over 92 days", policy(recurring("FREQ=WEEKLY;BYDAY=SA", 4))],
  ["a prefixed, lower-case rule", policy(recurring("RRULE:freq=weekly;byday=sa,su;"))],
  ["a day each month", policy(recurring("FREQ=MONTHLY;BYSETPOS=1;BYDAY=SA", 24))],
  ["short windows that join up", policy(recurring("FREQ=DAILY;BYHOUR=0,2", 2))],
  ["a rule that ends", policy(recurring("FREQ=DAILY;COUNT=3"))],
  ["exclusions alone", policy({}, minor), /exactly one window.*has none/],
  ["two windows", policy({ ...daily, ...recurring("FREQ=DAILY") }), /has several/],
  ["a daily time with a zone", policy({ daily_maintenance_window: [{ start_time: "03:00+02:00" }] }), /HH:MM in UTC/],
  ["an hourly rule", policy(recurring("FREQ=HOURLY")), /FREQ must be DAILY/],
  ["a misspelt day", policy(recurring("FREQ=WEEKLY;BYDAY=SAT")), /"BYDAY=SAT" is not a valid part/],
  ["a negative interval", policy(recurring("FREQ=DAILY;INTERVAL=-1")), /"INTERVAL=-1"/],
  ["no frequency", policy(recurring("BYDAY=SA")), /has no FREQ/],
  ["an empty window", policy(recurring("FREQ=DAILY", 0)), /must be after its start_time/],
  ["3 h a day", policy(recurring("FREQ=DAILY", 3)), /open 3 h at a time, leaves only 0 h .* stretches of 4 h/],
  ["8 h a month", policy(recurring("FREQ=MONTHLY;BYMONTHDAY=6")), /only 24 h for maintenance from 2024-/],
  ["no summer", policy(recurring("FREQ=DAILY;BYMONTH=1,2,3,4,5,10,11,12")), /only 0 h for maintenance from 2024-05-31T08/],
]));

// prettier-ignore
describe("exclusions", () => checkRows("google_container_cluster", [
  ["three freezes", policy(daily, ...yearly(3, 2090))],
  ["any number of freezes that are over", policy(daily, ...yearly(5, 2015), ...yearly(3, 2090))],
  ["twenty scoped exclusions", policy(daily, ...yearly(20, 2070, "NO_MINOR_OR_NODE_UPGRADES"))],
  ["a long scoped exclusion on the default channel", policy(daily, minor)],
  ["a freeze that leaves exactly 48 h", policy(daily, freeze("2090-03-22"))],
  ["90 days in a window that is always open", policy(recurring("FREQ=DAILY", 24), freeze("2090-04-01"))],
  ["a freeze before the window begins", policy(recurring("FREQ=DAILY", 4, "2091-01-01T00:00:00Z"), freeze("2090-03-30"))],
  ["an unknown scope", policy(daily, exclusion("x", "2090-01-01", "2091-01-01", UNKNOWN))],
  ["unknown times and names", policy(daily, exclusion(UNKNOWN, UNKNOWN, "2090-01-01"), exclusion(UNKNOWN, "2090-01-01", UNKNOWN), UNKNOWN)],
  ["no end until the end of support", policy(daily, { ...minor, end_time: null, exclusion_options: [{ scope: "NO_MINOR_UPGRADES", end_time_behavior: "UNTIL_END_OF_SUPPORT" }] })],
  ["four freezes", policy(daily, ...yearly(4, 2090)), /4 maintenance exclusions .* "y2093" \(2093-12-01T00:00:00Z to 2093-12-27.*allows 3/],
  ["21 exclusions", policy(daily, ...yearly(21, 2070, "NO_MINOR_UPGRADES")), /21 exclusions.*at most 20/],
  ["91 days", policy(daily, freeze("2090-04-02")), /"freeze" \(2090-01-01.* to 2090-04-02.*longer than the 90 days/],
  ["a freeze that leaves 44 h", policy(daily, freeze("2090-03-23")), /"freeze" \(2090-01-01.*only 44 h for maintenance from 2089-12-/],
  ["two freezes too close together", policy(daily, freeze("2090-02-15"), exclusion("next", "2090-02-20", "2090-04-10")), /"freeze" .* and "next" .*only 20 h/],
  ["a freeze of a sparse window dated 1970", policy(recurring("FREQ=WEEKLY;INTERVAL=2", 8, "1970-01-03T00:00:00Z"), freeze("2090-02-01")), /excluded by "freeze"/],
  ["a scope with no channel", { ...policy(daily, minor), release_channel: [{ channel: "UNSPECIFIED" }] }, /"minor" .* needs a release channel/],
  ["a scope that does not exist", policy(daily, exclusion("x", "2090-01-01", "2090-01-02", "no_upgrades")), /"no_upgrades", which GKE does not know/],
  ["a repeated name", policy(daily, minor, minor), /"minor" is used 2 times/],
  ["an end before the start", policy(daily, freeze("2089-01-01")), /end_time of maintenance exclusion "freeze".*must be after/],
  ["a day that does not exist", policy(daily, freeze("2090-02-30")), /"2090-02-30T00:00:00Z", which is not an RFC 3339/],
  ["a time with no offset", policy(daily, { ...minor, start_time: "2090-01-01T00:00:00" }), /start_time .* an offset/],
]));
