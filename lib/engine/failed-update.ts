import { blockOf } from "../core/address";
import { goes, stays } from "../core/change";
import { stepOf } from "../core/findings";
import { isSoak } from "../core/step";
import { isBlank } from "../core/value";
import { stopOf } from "../core/walk";
import { CHAIN_TYPES } from "../google/catalog/catalog";
import { label } from "../google/label";
import { savesFailedUpdates } from "../google/failed-updates";
import { holdUsers } from "./dependencies";
import type { StepGraph } from "./step-graph";

const RULE = "failed-update";

/** Until a refresh, the state may show a failed phase's update as done. That update runs again before anything else. */
export function repeatFailedUpdates(graph: StepGraph): void {
  const { changes } = graph;
  const { unfinished = {} } = changes.context;
  const doubtful = Object.keys(unfinished)
    .flatMap((address) => changes.at(address) ?? [])
    .filter((change) => stays(change) || (change.action === "delete" && unfinished[change.address]?.length))
    .filter(({ type, address }) => savesFailedUpdates(type, unfinished[address]));
  if (doubtful.length === 0) return;
  // The state no longer shows what the doubtful resources may still use.
  for (const change of changes.ofType(...CHAIN_TYPES).filter(goes)) graph.get(RULE, stepOf(change));
  const used = new Set(doubtful.flatMap(({ dependedOn }) => dependedOn));
  for (const change of changes.all) {
    const isEdited = change.action === "update" && !doubtful.includes(change);
    if (isEdited && used.has(blockOf(change.address))) graph.get(RULE, stepOf(change));
  }
  // Every step is about to be held back.
  holdUsers(graph, () => true);
  const others = [...graph.steps.values()];

  for (const change of doubtful) {
    const { address: at, before = {} } = change;
    const says = `repeat the update of ${label(change)}, which may have failed`;
    const repeat = graph.describe(RULE, stopOf(change, "", "repeat"), { says });
    const links = changes
      .links(change, "before")
      .flatMap(({ path, attribute }) => (path === attribute ? [path] : []));
    const held = (unfinished[at] ?? []).filter((path) => path in before);
    for (const step of others) {
      // A whole update is its own repetition.
      if (step.at === at && step.does === "update") continue;
      graph.order(RULE, repeat, step, 1);
      if (step.at !== at) continue;
      // A freeze would keep what is in the cloud, which is what is in doubt.
      for (const path of new Set([...held, ...links.filter((link) => link === step.path)])) {
        if (step.until.some((edit) => edit.op === "set" && edit.path === path)) continue;
        step.until.push({
          at,
          op: "set",
          path,
          value: isBlank(before[path]) ? null : (before[path] ?? null),
        });
      }
      for (const [index, wait] of step.waits.entries())
        if (isSoak(wait)) step.waits[index] = { ...wait, startedBy: wait.startedBy ?? repeat.id };
    }
  }
}
