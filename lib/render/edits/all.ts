import type { Changes } from "../../core/changes";
import type { Edit, Phase } from "../../core/step";
import { groupBy } from "../../core/collections";
import type { ResourceChange } from "../../terraform/plan-file";
import type { Draft } from "../draft";
import { copy } from "./copy";
import { declare } from "./declare";
import { follow } from "./follow";
import { forget } from "./forget";
import { freeze } from "./freeze";
import { importObject } from "./import";
import type { Advice, EditKind } from "./kind";
import { move } from "./move";
import { omit } from "./omit";
import { pin } from "./pin";
import { rename } from "./rename";
import { replaceWith } from "./replace-with";
import { retain } from "./retain";
import { set } from "./set";

/** In the order that they are made: first which blocks there are, then what they hold, then what refers to them. */
const KINDS: { [Op in Edit["op"]]: EditKind<Op> } = {
  rename,
  move,
  copy,
  forget,
  import: importObject,
  declare,
  retain,
  set,
  freeze,
  follow,
  replaceWith,
  pin,
  omit,
};

function kindOf(op: Edit["op"]): EditKind<Edit["op"]> {
  return KINDS[op];
}

/** What cannot be expressed ends up in the draft's `refusals`. */
export function applyEdits(draft: Draft, phase: Pick<Phase, "edits" | "steps">): void {
  // A resource in a module that was not read is taken for unchanged, so there is nothing to keep it from.
  const isIdle = ({ op, at }: Edit): boolean =>
    ["freeze", "set", "follow", "pin"].includes(op) &&
    draft.input.changes.at(at)?.action === "none" &&
    !draft.findModule(at);
  const byOp = groupBy(
    phase.edits.filter((edit) => !isIdle(edit)),
    ({ op }) => op,
  );
  for (const op of Object.keys(KINDS) as Edit["op"][]) {
    const edits = byOp.get(op);
    if (edits) kindOf(op).apply(draft, edits, phase);
  }
}

export function describeEdit(edit: Edit): Advice | undefined {
  return kindOf(edit.op).describe(edit);
}

export function previewEdit(resource: ResourceChange, edit: Edit, changes: Changes): ResourceChange {
  return kindOf(edit.op).preview?.(resource, edit, changes) ?? resource;
}
