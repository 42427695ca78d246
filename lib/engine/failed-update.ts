import { blockOf } from "../core/address";
import { type Change, goes, stays } from "../core/change";
import type { Changes } from "../core/changes";
import { stepOf } from "../core/findings";
import { type Edit, isSoak, type Step } from "../core/step";
import { isBlank } from "../core/value";
import { stopOf } from "../core/walk";
import { CHAIN_TYPES } from "../google/catalog/catalog";
import { savesFailedUpdates } from "../google/failed-updates";
import { label } from "../google/label";
import { holdUsers } from "./dependencies";
import type { StepGraph } from "./step-graph";

const RULE = "failed-update";

/** Until a refresh, the state may show a failed phase's update as done. That update runs again before anything else. */
export function repeatFailedUpdates(graph: StepGraph): void {
  const { changes } = graph;
  const { unfinished = {} } = changes.context;
  // An update of several requests may also have got half way, with none of that in the state. A revert then shows no edit.
  const mayUseWhatGoes = ({ action }: Change): boolean =>
    action === "none" && changes.ofType(...CHAIN_TYPES).some(goes);
  const doubtful = Object.keys(unfinished)
    .flatMap((address) => changes.at(address) ?? [])
    .filter((change) => stays(change) || (change.action === "delete" && unfinished[change.address]?.length))
    .filter(
      (change) => savesFailedUpdates(change.type, unfinished[change.address]) || mayUseWhatGoes(change),
    );
  if (doubtful.length === 0) return;
  holdWhatTheyUse(graph, doubtful);
  // Every step is about to be held back.
  holdUsers(graph, () => true);
  const others = [...graph.steps.values()];

  for (const change of doubtful) {
    const says = `repeat the update of ${label(change)}, which may have failed`;
    const repeat = graph.describe(RULE, stopOf(change, "", "repeat"), { says });
    for (const step of others) {
      const isOwn = step.at === change.address;
      // A whole update is its own repetition.
      if (isOwn && step.does === "update") continue;
      graph.order(RULE, repeat, step, 1);
      if (!isOwn) continue;
      step.until.push(...storedValues(changes, change, step));
      for (const [index, wait] of step.waits.entries())
        if (isSoak(wait)) step.waits[index] = { ...wait, startedBy: wait.startedBy ?? repeat.id };
    }
  }
}

/** The state no longer shows what the doubtful resources may still use, so every such delete and update is a step. */
function holdWhatTheyUse(graph: StepGraph, doubtful: Change[]): void {
  const { changes } = graph;
  for (const change of changes.ofType(...CHAIN_TYPES).filter(goes)) graph.get(RULE, stepOf(change));
  const used = new Set(doubtful.flatMap(({ dependedOn }) => dependedOn));
  for (const change of changes.all) {
    const isEdited = change.action === "update" && !doubtful.includes(change);
    if (isEdited && used.has(blockOf(change.address))) graph.get(RULE, stepOf(change));
  }
}

/** Until `step`, the repetition writes what the state has. A freeze would keep what is in the cloud, which is in doubt. */
function storedValues(changes: Changes, change: Change, step: Step): Edit[] {
  const { address: at, before = {} } = change;
  const held = (changes.context.unfinished?.[at] ?? []).filter((path) => path in before);
  const isLink = changes
    .links(change, "before")
    .some(({ path, attribute }) => path === attribute && path === step.path);
  return [...new Set([...held, ...(isLink ? [step.path] : [])])]
    .filter((path) => !step.until.some((edit) => edit.op === "set" && edit.path === path))
    .map((path) => ({ at, op: "set", path, value: isBlank(before[path]) ? null : (before[path] ?? null) }));
}
