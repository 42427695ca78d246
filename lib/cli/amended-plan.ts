/** Turns a plan of the user's config into what the phases will do, where they depart from that config for good. */

import { nameOf, typeOf } from "../core/address";
import type { Edit } from "../core/step";
import { groupBy } from "../core/collections";
import { isObject, type Json, type JsonObject } from "../core/value";
import type { Verdict } from "../engine/verdict";
import { previewEdit } from "../render/edits/all";
import type { Plan, ResourceChange } from "../terraform/plan-file";
import { actionOf } from "../terraform/plan-source";
import { linesOf } from "./diff";

export function amendedPlan(plan: Plan, verdict: Verdict): Plan {
  const edits = verdict.amendments.flatMap((amendment) => amendment.edits);
  const byAddress = groupBy(edits, ({ at }) => at);
  const planned = new Map(plan.resource_changes?.map((resource) => [resource.address, resource]));
  const movedAway = new Set(edits.flatMap((edit) => (edit.op === "move" ? [edit.from] : [])));
  const resources = (plan.resource_changes ?? [])
    .filter(({ address }) => !movedAway.has(address))
    .map((resource) => {
      const own = byAddress.get(resource.address);
      return own && resource.deposed === undefined ? amended(resource, own, verdict) : resource;
    });
  const added = edits.flatMap(({ op, at }): ResourceChange[] => {
    if (op !== "declare" || planned.has(at)) return [];
    const [type, name] = [typeOf(at), nameOf(at)];
    return [
      { address: at, mode: "managed", type, name, change: { actions: ["create"], before: null, after: {} } },
    ];
  });
  return { ...plan, resource_changes: [...added, ...resources] };
}

function amended(planned: ResourceChange, edits: Edit[], { changes }: Verdict): ResourceChange {
  const resource = edits.reduce((one, edit) => previewEdit(one, edit, changes), planned);
  const { change } = resource;
  if (!change.before || !change.after || change.after === planned.change.after) return resource;
  if (changes.at(resource.address)?.action === "replace")
    return { ...resource, change: { ...change, actions: ["delete", "create"] } };
  // What was unknown only because of a replacement stays as it is.
  const kept = actionOf(planned) === "replace" && {
    after: known(change.before, change.after, change.after_unknown) as JsonObject,
    after_unknown: {},
  };
  const updated = { ...change, actions: ["update"], ...kept };
  const idle = linesOf({ ...resource, change: updated }).length === 0;
  return { ...resource, change: idle ? { ...planned.change, actions: ["no-op"] } : updated };
}

/** `after`, with the stored value wherever it is unknown. */
function known(before: Json | undefined, after: Json | undefined, unknown: Json | undefined): Json {
  if (unknown === true) return before ?? null;
  if (Array.isArray(after))
    return after.map((item, at) => known([before].flat()[at], item, [unknown].flat()[at]));
  if (!isObject(after)) return after ?? null;
  const [stored, marks] = [isObject(before) ? before : {}, isObject(unknown) ? unknown : {}];
  const names = new Set([...Object.keys(after), ...Object.keys(marks)]);
  return Object.fromEntries([...names].map((name) => [name, known(stored[name], after[name], marks[name])]));
}
