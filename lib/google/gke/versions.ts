import { type Change, comes, stays } from "../../core/change";
import type { Changes } from "../../core/changes";
import {
  assuming,
  type Findings,
  isAllowed,
  notAfter,
  type Objection,
  refusal,
  type Rule,
  runsBefore,
  stepOf,
} from "../../core/findings";
import type { LiveAssumption, StepId } from "../../core/step";
import { textAt } from "../../core/value";
import { type Stop, stopOf, walk } from "../../core/walk";
import { label } from "../label";
import { isEdited } from "../settings/values";
import { CLUSTER } from "../types";
import { numbersIn } from "../versions";
import { poolsByCluster } from "./pools";

const [WANTED, RUNNING, VERSION] = ["min_master_version", "master_version", "version"];
/** How many minor versions a pool may be behind its control plane. */
const SKEW = 2;
/** GKE offers far fewer minor versions at any time, so a longer way is a typing error. */
const LONGEST = 10;
const ONE_WAY = "A control plane cannot go back to an older minor version.";

/** 33 for `1.33.5-gke.1000`. Not a number for an alias such as `latest`, with which no comparison holds. */
const minorOf = (version = ""): number => numbersIn(version)[1] ?? NaN;

/** The way of a control plane, by minor version. */
interface Upgrade {
  readonly cluster: Change;
  readonly from: number;
  readonly to: number;
}

function stepTo({ cluster, to }: Upgrade, minor: number): StepId {
  return minor < to ? stopOf(cluster, WANTED, `1.${minor}`) : stepOf(cluster, WANTED);
}

/**
 * A control plane moves one minor version at a time. No pool is ahead of it, nor more than two behind
 * (kubernetes-engine/versioning).
 */
export const gkeVersions: Rule = {
  id: "rejected-in-place",
  consentable: true,
  *find(changes) {
    for (const cluster of changes.ofType(CLUSTER).filter(({ after }) => after)) {
      const pools = changes.fact(poolsByCluster).get(cluster) ?? [];
      const [running, wanted] = [textAt(cluster.before, RUNNING), textAt(cluster.after, WANTED)];
      // A projected phase does not show what the phases before it made Google compute.
      const asked = changes.context.isPhase ? minorOf(textAt(cluster.before, WANTED)) : NaN;
      const from = !stays(cluster) ? NaN : asked > minorOf(running) ? asked : minorOf(running);
      const to = minorOf(wanted);
      if (isEdited(cluster, WANTED) && to > from) yield* upgrade(changes, { cluster, from, to }, pools);

      const known = [from, to].filter((minor) => !Number.isNaN(minor));
      if (
        known.length === 0 ||
        cluster.unseen.includes(WANTED) ||
        (cluster.declares(WANTED) && Number.isNaN(to))
      )
        continue;
      for (const pool of pools.filter(getsVersion)) {
        if (!(to > from) && minorOf(textAt(pool.after, VERSION)) < Math.max(...known) - SKEW)
          yield tooOld(cluster, pool, Math.max(...known));
        if (minorOf(textAt(pool.after, VERSION)) > Math.max(...known)) yield* tooNew(changes, cluster, pool);
      }
    }
  },
};

function getsVersion(pool: Change): boolean {
  return pool.after !== undefined && pool.declares(VERSION) && (comes(pool) || isEdited(pool, VERSION));
}

function* upgrade(changes: Changes, way: Upgrade, pools: Change[]): Findings {
  const { cluster, from, to } = way;
  if (to - from > LONGEST) {
    const breaks = `${label(cluster)} would go from 1.${from} to 1.${to}, and GKE offers no such way.`;
    yield refusal(cluster, breaks, `Check ${WANTED}.`);
    return;
  }
  const words = (minor: number): Pick<Stop, "says" | "why" | "irreversible"> => ({
    says: `upgrade the control plane of ${label(cluster)} to 1.${minor}`,
    why: minor > from + 1 ? "GKE upgrades a control plane by one minor version at a time." : undefined,
    irreversible: ONE_WAY,
  });
  // The provider skips a version that GKE has reached by itself, so a stale state does no harm here.
  const stops = Array.from({ length: to - from - 1 }, (_, at) => from + 1 + at).map((minor): Stop => ({
    name: `1.${minor}`,
    values: { [WANTED]: `1.${minor}` },
    ...words(minor),
  }));
  yield* walk(cluster, { paths: [WANTED], stops, end: words(to) });
  for (const pool of pools) yield* keepUp(changes, way, pool);
}

/** A pool may skip versions, so it is upgraded only when it would fall too far behind, and at its last step. */
function* keepUp(changes: Changes, way: Upgrade, pool: Change): Findings {
  const { cluster, from, to } = way;
  const wanted = pool.after && pool.declares(VERSION) ? minorOf(textAt(pool.after, VERSION)) : NaN;
  if (wanted < to - SKEW) {
    yield tooOld(cluster, pool, to);
    return;
  }

  const stops: Stop[] = [];
  let at = pool.tainted ? NaN : minorOf(textAt(pool.before, VERSION));
  let endsBefore: StepId | undefined;
  for (let next = from + 1; next <= to && !endsBefore; next++) {
    if (!(next - at > SKEW)) continue;
    at = next - 1;
    if (wanted <= at) endsBefore = stepTo(way, next);
    else {
      const id = stopOf(pool, VERSION, `1.${at}`);
      const why = `A pool may be at most ${SKEW} minor versions behind its control plane.`;
      const interrupts = `The nodes of ${label(pool)} are replaced, one after another.`;
      const says = `upgrade ${label(pool)} to 1.${at}`;
      stops.push({ name: `1.${at}`, values: { [VERSION]: `1.${at}` }, says, why, interrupts });
      if (at > from) yield runsBefore(stepTo(way, at), id);
      yield runsBefore(id, stepTo(way, next), why);
    }
  }
  if (stops.length > 0) {
    // A stop would take back a pool that GKE has upgraded since. No pool is ahead of its control plane.
    const otherwise = `is no longer at 1.${from}, as the state says`;
    yield assuming({ ...running(cluster, from, 1), atStart: true, otherwise });
    yield* walk(pool, { paths: [VERSION], stops });
  }

  const last = stepOf(pool, VERSION);
  if (endsBefore) yield runsBefore(last, endsBefore);
  // A new pool with no version gets that of the control plane. Terraform updates a cluster before its pools.
  const needs = getsVersion(pool) ? Math.min(wanted, to) : comes(pool) ? to - SKEW : NaN;
  if (needs > from) yield notAfter(stepTo(way, needs), last);
}

function tooOld(cluster: Change, pool: Change, minor: number): Objection {
  const breaks = `${label(pool)} would be more than ${SKEW} minor versions behind the control plane of ${label(cluster)}.`;
  return refusal(pool, breaks, `Set the pool's version to 1.${minor - SKEW} or later, or leave it out.`);
}

/** GKE upgrades a control plane by itself, so a state that has not been refreshed may be behind. */
function* tooNew(changes: Changes, cluster: Change, pool: Change): Findings {
  const version = textAt(pool.after, VERSION);
  const breaks = `Google would reject version ${version} for ${label(pool)}: it is newer than the control plane of ${label(cluster)}.`;
  const instead = `Set the cluster's ${WANTED} to ${version} in the same edit`;
  if (
    changes.mayBeStale &&
    stays(cluster) &&
    !isAllowed(changes, { at: pool.address, rule: gkeVersions.id })
  ) {
    const minor = minorOf(version);
    const otherwise = `is older than 1.${minor}. ${breaks} ${instead}`;
    yield assuming({ ...running(cluster, minor, LONGEST), otherwise });
  } else yield refusal(pool, breaks, `${instead}.`);
}

/** That a control plane is at one of `count` minor versions, from `minor` on. */
function running({ address: at }: Change, minor: number, count: number): Omit<LiveAssumption, "otherwise"> {
  const values = Array.from({ length: count }, (_, ahead) => `1.${minor + ahead}.`);
  return { at, that: "startsWith", placedBy: "location", path: RUNNING, values };
}
