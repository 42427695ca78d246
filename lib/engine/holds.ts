/** How one phase departs from the user's config. */

import { groupBy } from "../core/collections";
import type { Amendment, Edit, Step } from "../core/step";

/** Edits in one slot exclude each other. */
function slotOf(edit: Edit): string {
  if (edit.op === "set" || edit.op === "freeze") return `${edit.at} ${edit.path}`;
  if (edit.op === "follow") return `${edit.at} <follow ${edit.first}>`;
  return `${edit.at} <${["omit", "copy", "retain", "declare"].includes(edit.op) ? "presence" : edit.op}>`;
}

/** Where several edits are for one slot, the step that is due first decides, and within a step the last edit. */
export function editsOf(later: Step[], done: Step[], amendments: Amendment[]): Edit[] {
  const slots = new Map<string, Edit>();
  for (const edit of later.flatMap(({ until }) => until.toReversed())) {
    if (!slots.has(slotOf(edit))) slots.set(slotOf(edit), edit);
  }
  const holds = [...groupBy(slots.values(), ({ at }) => at).values()].flatMap(withoutClashes);
  const standing = [...done.flatMap(({ since }) => since), ...amendments.flatMap(({ edits }) => edits)];
  const absent = new Set(holds.flatMap(({ op, at }) => (op === "omit" ? [at] : [])));
  const isWritable = (edit: Edit): boolean => !absent.has(edit.at) || edit.op !== "freeze";
  return [...holds, ...standing.filter((edit) => !slots.has(slotOf(edit)) && isWritable(edit))];
}

/** A hold on a whole resource makes room for the values that are on their way, and takes in the other freezes. */
function withoutClashes(holds: Edit[]): Edit[] {
  const isWhole = (edit: Edit): boolean => edit.op === "retain" || (edit.op === "freeze" && edit.path === "");
  if (!holds.some(isWhole)) return holds;
  const except = holds.flatMap((edit) => (edit.op === "set" ? [edit.path] : []));
  return holds.flatMap((edit) => {
    if (isWhole(edit)) return [except.length > 0 ? { ...edit, except } : edit];
    return edit.op === "freeze" ? [] : [edit];
  });
}
