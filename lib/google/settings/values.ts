/** Reads a resource's settings as they are and as they will be, the same from a config as from a plan. */

import { type Change, stays } from "../../core/change";
import type { Changes, Side } from "../../core/changes";
import type { Edit } from "../../core/step";
import {
  type Attributes,
  blocksAt,
  isBlank,
  isObject,
  isWithin,
  overlap,
  type Path,
  satisfies,
  unknownsIn,
  type Value,
  valuesAt,
} from "../../core/value";
import { type Attribute, attributesOf, isBlock, topAttributesOf, writerOf } from "../catalog/catalog";
import type { ProviderVersion } from "../versions";

/** Where nothing says which provider it is, the attributes that it has stored do. */
export function providerOf({ context }: Changes, { type, before = {} }: Change): ProviderVersion {
  return context.providerVersion ?? writerOf(type, before);
}

/** `a`, `a.b` and `a.b.c`. */
function lineageOf(path: Path): Path[] {
  return path.split(".").map((_, at, names) => names.slice(0, at + 1).join("."));
}

/** The values at a path on one side. What the config leaves out is as the provider would plan it. */
export function settingOf(change: Change, side: Side, path: Path): Value[] {
  const values = valuesAt(change[side], path);
  if (side === "before" || values.length > 0 || !change.after) return values;
  const missing = lineageOf(path).find((one) => valuesAt(change.after, one).length === 0) ?? path;
  const attribute = attributesOf(change.type).get(missing);
  if (attribute?.computed || attribute?.kept) {
    const isCleared = !isBlock(attribute) && change.declares(missing);
    return stays(change) && !isCleared ? valuesAt(change.before, path) : [];
  }
  return missing === path && attribute?.default !== undefined ? [attribute.default] : [];
}

export function settingText(change: Change, side: Side, path: Path): string | undefined {
  const [value] = settingOf(change, side, path);
  return value === undefined || typeof value === "object" ? undefined : String(value);
}

/** Whether the value that a path will have can be told now. */
export function isKnownNow(change: Change, path: Path): boolean {
  const values = valuesAt(change.after, path).filter((value) => !isObject(value));
  return !change.unseen.some((unseen) => overlap(unseen, path)) && unknownsIn(values).length === 0;
}

/** The attributes with a value of their own, at a path or inside it, that a config can set. */
export function leavesOf(type: string, path: Path): Attribute[] {
  const inside = (attribute: Attribute): Attribute[] =>
    attribute.output || attribute.writeOnly
      ? []
      : isBlock(attribute)
        ? attribute.children.flatMap(inside)
        : [attribute];
  const attribute = attributesOf(type).get(path);
  return attribute ? inside(attribute) : [];
}

/** Whether an update changes something at a path. Google fills in much that the config leaves out, which is no edit. */
export function isEdited(change: Change, path: Path): boolean {
  if (change.action !== "update") return false;
  return leavesOf(change.type, path).some((leaf) => {
    const [old = [], wanted = []] = (["before", "after"] as const).map((side) =>
      settingOf(change, side, leaf.path).filter((value) => !isBlank(value)),
    );
    const isDefault = old.length === 0 && satisfies([leaf.default ?? null], wanted);
    const isDropped = wanted.length === 0 && leaf.default !== undefined && satisfies(old, [leaf.default]);
    return !isDefault && !isDropped && !satisfies(old, wanted);
  });
}

export function hasEdits(change: Change): boolean {
  return topAttributesOf(change.type).some(({ path }) => isEdited(change, path));
}

/** Keeps a path as it is. Terraform ignores nothing inside a block that only one side has. */
export function holdOf(change: Change, path: Path, without?: Path): Edit {
  const at = change.address;
  const outer = lineageOf(path).slice(0, -1);
  const dropped = outer.find((one) => settingOf(change, "after", one).length === 0);
  const block = dropped && attributesOf(change.type).get(dropped);
  if (block)
    return {
      at,
      op: "set",
      path: dropped,
      value: writable(block, blocksAt(change.before, dropped), without),
    };
  if (outer.every((one) => valuesAt(change.before, one).length > 0)) return { at, op: "freeze", path };
  const attribute = attributesOf(change.type).get(path);
  const blank =
    attribute && isBlock(attribute) ? [] : attribute?.required && attribute.shape === "bool" ? false : null;
  return { at, op: "set", path, value: blank };
}

/** Stored blocks as a config would have them, less the path `without`. */
function writable({ children }: Attribute, blocks: Attributes[], without?: Path): Attributes[] {
  const kept = children.filter(
    ({ output, sensitive, path }) => !output && !sensitive && !(without && isWithin(path, without)),
  );
  return blocks.map((block) =>
    Object.fromEntries(
      kept.flatMap((child): [string, Value][] => {
        const value = isBlock(child)
          ? writable(child, blocksAt(block, child.name), without)
          : block[child.name];
        const matters = child.required || child.default !== undefined || !isBlank(value);
        return matters && value !== undefined ? [[child.name, value]] : [];
      }),
    ),
  );
}
