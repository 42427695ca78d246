import { type Change, comes, stays } from "../../core/change";
import type { Changes } from "../../core/changes";
import {
  amendment,
  type Details,
  type Finding,
  type Findings,
  notAfter,
  refusal,
  type Rule,
  runsBefore,
  startOf,
  stepOf,
} from "../../core/findings";
import { soakOf } from "../../core/soak";
import { LONG_AGO, type StepId } from "../../core/step";
import { textAt, type Value } from "../../core/value";
import { type Stop, stopOf, walk } from "../../core/walk";
import { asStored } from "../failed-updates";
import { label } from "../label";
import { BACKEND_SERVICE, FORWARDING_RULES, GLOBAL_FORWARDING_RULE } from "../types";
import { behind, SCHEME } from "./schemes";

const [CLASSIC, PREPARE, TEST_ALL, MANAGED] = ["EXTERNAL", "PREPARE", "TEST_ALL_TRAFFIC", "EXTERNAL_MANAGED"];
const BY_SHARE = "TEST_BY_PERCENTAGE";
/** load-balancing/docs/https/migrate-to-global. A percentage is optional, and the other states are not. */
const STATES = [CLASSIC, PREPARE, BY_SHARE, TEST_ALL, MANAGED];
/** load-balancing/docs/https/roll-back-migrated-resources. */
const WAY_BACK = `The way back to ${CLASSIC} closes 90 days after this step.`;
/** The same page asks for about six minutes after each change of state. */
const MINUTES = 6;

interface Passage {
  readonly forward: boolean;
  readonly findings: Finding[];
  /** The step that reaches the wanted scheme. */
  readonly last: StepId;
}

/** A load balancer moves between `EXTERNAL` and `EXTERNAL_MANAGED` one state at a time. */
export const schemeMigration: Rule = {
  id: "scheme-migration",
  consentable: false,
  phasedBy: ({ type }) => ([BACKEND_SERVICE, GLOBAL_FORWARDING_RULE].includes(type) ? [SCHEME] : []),
  *find(changes) {
    yield* impossibleMoves(changes);
    const passages = new Map<Change, Passage>();
    for (const service of changes.ofType(BACKEND_SERVICE).filter(stays)) {
      const passage = passageOf(changes, service, "external_managed_migration", true);
      if (passage) passages.set(service, passage);
      yield* passage?.findings ?? [];
    }
    for (const rule of changes.ofType(GLOBAL_FORWARDING_RULE).filter(({ after }) => after)) {
      const parts =
        rule.action === "none" ? [] : [...behind(changes, rule, "before"), ...behind(changes, rule, "after")];
      // A rule has states only for the backend buckets behind it.
      const staged = parts.some(({ type }) => type === "google_compute_backend_bucket");
      const own = passageOf(changes, rule, "external_managed_backend_bucket_migration", staged);
      yield* own?.findings ?? [];
      for (const service of parts.filter((one) => one.type === BACKEND_SERVICE && comes(one)))
        yield* orderNewService(changes, service, rule, own);
      for (const service of new Set(parts.filter((one) => one.type === BACKEND_SERVICE && stays(one)))) {
        const passage = passages.get(service);
        if (!passage) {
          // A plain apply may have deleted the rule, and then failed on the service.
          const isDoubtful = !rule.before && textAt(service.before, SCHEME) === MANAGED;
          if (own ?? isDoubtful) yield* asStored(changes, service, SCHEME);
          continue;
        }
        if (own?.forward) yield notAfter(passage.last, startOf(rule, SCHEME));
        // Terraform updates a service before the rule that leads to it, which on the way back is too early.
        else if (own && textAt(rule.before, SCHEME) === MANAGED)
          yield runsBefore(startOf(rule, SCHEME), startOf(service, SCHEME));
        if (comes(rule))
          yield runsBefore(
            passage.last,
            stepOf(rule),
            "A new rule needs the scheme of its backend services.",
          );
      }
    }
  },
};

/** A rule may be behind its services in the migration, and never ahead of one. `passage` is the rule's. */
function* orderNewService(changes: Changes, service: Change, rule: Change, passage?: Passage): Findings {
  if (passage && !passage.forward) {
    yield runsBefore(passage.last, stepOf(service), "A new service needs the scheme of its rule.");
    return;
  }
  const isClassic = ({ before }: Change): boolean => textAt(before, SCHEME) === CLASSIC;
  const isAhead = comes(rule) && textAt(rule.after, SCHEME) === MANAGED;
  for (const { from, attribute } of changes.usersOf(service, "after")) {
    if (passage) yield runsBefore(stepOf(from, attribute), startOf(rule, SCHEME));
    else if (isAhead && changes.targets(from, "before", attribute).some(isClassic))
      yield notAfter(stepOf(from, attribute), stepOf(rule));
  }
}

/** Moves that nobody asked for, or that Google does not offer. */
function* impossibleMoves(changes: Changes): Findings {
  const isForward = ({ before, after }: Change): boolean =>
    textAt(before, SCHEME) === CLASSIC && textAt(after, SCHEME) === MANAGED;
  const moving = changes.ofType(BACKEND_SERVICE, GLOBAL_FORWARDING_RULE).filter(isForward);
  for (const change of moving.filter((one) => !one.declares(SCHEME))) {
    yield refusal(
      change,
      `${label(change)} would move to ${MANAGED} only because provider 8 has that as the default of ${SCHEME}.`,
      `To stay as it is, write ${SCHEME} = "${CLASSIC}". To migrate it, write "${MANAGED}".`,
    );
  }
  // load-balancing/docs/https/migrate-to-global lists the Standard tier as classic only. Inferred: that the move fails.
  const rules = moving.length === 0 ? [] : changes.ofType(...FORWARDING_RULES);
  for (const rule of rules.filter((one) => stays(one) && textAt(one.before, "network_tier") === "STANDARD")) {
    for (const change of behind(changes, rule, "after").filter(
      (one) => moving.includes(one) && one.declares(SCHEME),
    )) {
      yield refusal(
        change,
        `${label(change)} cannot move to ${MANAGED}: ${label(rule)} is in the Standard tier, and a global external Application Load Balancer is Premium only.`,
        `Keep ${CLASSIC}, or build a second load balancer in the Premium tier and move the traffic over.`,
      );
    }
  }
}

function passageOf(changes: Changes, change: Change, prefix: string, staged: boolean): Passage | undefined {
  const { address: at } = change;
  const [state, percentage] = [`${prefix}_state`, `${prefix}_testing_percentage`];
  const position = (side: Value | undefined): number => {
    const scheme = textAt(side, SCHEME) ?? "";
    return STATES.indexOf(scheme === CLASSIC ? (textAt(side, state) ?? scheme) : scheme);
  };
  const from = position(change.before);
  let to = position(change.after);
  const findings: Finding[] = [];
  if (
    to === 0 &&
    from > 0 &&
    change.type === GLOBAL_FORWARDING_RULE &&
    (staged || STATES[from] !== MANAGED)
  ) {
    // The provider cannot clear a rule's state. PREPARE sends no traffic to the new system.
    to = STATES.indexOf(PREPARE);
    if (stays(change)) findings.push(amendment(change, [{ at, op: "set", path: state, value: PREPARE }]));
  }
  const last = stays(change) ? stepOf(change, SCHEME) : stopOf(change, SCHEME, STATES[to] ?? "");
  if (from < 0 || to < 0) return undefined;
  if (to === from) return findings.length > 0 ? { forward: false, findings, last } : undefined;

  const [low, high] = [Math.min(from, to), Math.max(from, to)];
  const between = [low === 0 ? PREPARE : "", STATES[high] === MANAGED ? TEST_ALL : ""].filter(
    (stop) => staged && STATES.indexOf(stop) > low && STATES.indexOf(stop) < high,
  );
  const then = soakOf(changes, change, MINUTES, {
    clock: `${at} scheme`,
    since: LONG_AGO,
    says: `${label(change)} to settle in its new state`,
    todo: "Watch its errors and latency, and revert the edit if they rise.",
  });
  const wordsFor = (name: string, index: number): Details => ({
    says: `set ${label(change)} to ${name}`,
    irreversible: name === MANAGED ? WAY_BACK : undefined,
    why: index > 0 ? "Google changes a load balancing scheme one state at a time." : undefined,
  });
  // A rule that is replaced gets its scheme first, since it has to serve while its backend services change theirs.
  const names = [...(to > from ? between : between.reverse()), ...(stays(change) ? [] : [STATES[to] ?? ""])];
  const stops = names.map((name, index): Stop => {
    const isScheme = [CLASSIC, MANAGED].includes(name);
    const values = {
      [SCHEME]: isScheme ? name : CLASSIC,
      [state]: isScheme ? null : name,
      [percentage]: null,
    };
    return { name, values, then, ...wordsFor(name, index) };
  });
  if (staged && from < STATES.indexOf(TEST_ALL) && to >= STATES.indexOf(TEST_ALL)) {
    const taken = STATES[from] === BY_SHARE ? Number(textAt(change.before, percentage) ?? 0) : 0;
    const shares = sharesOf(changes, change, taken).map((share): Stop => ({
      name: `${share}%`,
      values: { [SCHEME]: CLASSIC, [state]: BY_SHARE, [percentage]: share },
      then,
      says: `send ${share}% of the traffic of ${label(change)} through the new load balancer`,
    }));
    stops.splice(from === 0 ? 1 : 0, 0, ...shares);
  }
  const start: Stop = { name: "start", values: {}, then, reached: true };
  const end = stays(change) ? wordsFor(STATES[to] ?? "", names.length) : {};
  findings.push(...walk(change, { paths: [SCHEME, state, percentage], stops: [start, ...stops], end }));
  return { forward: to > from, findings, last };
}

/** The shares of the traffic that the user has asked for, and that lie ahead. A phase has taken its own already. */
function sharesOf(changes: Changes, change: Change, taken: number): number[] {
  const asked = changes.context.isPhase ? [] : (changes.optionsOf(change).testPercentages ?? []);
  return [...new Set(asked)].filter((share) => share > taken).sort((one, other) => one - other);
}
