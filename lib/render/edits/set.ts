import { type Address, isInKeyedModule, keyOf } from "../../core/address";
import type { Changes } from "../../core/changes";
import { Reference, type Written } from "../../core/step";
import { mapValues } from "../../core/collections";
import { isObject, type Json, type Path, textAt, Unknown } from "../../core/value";
import { type Body, singleBlock } from "../../terraform/config";
import { codeOf } from "../../terraform/expression";
import { CannotHold } from "../cannot-hold";
import type { Draft } from "../draft";
import { readCode } from "../wiring";
import { hclArgument } from "./hcl";
import { type EditKind, oneByOne } from "./kind";
import { storedAt, withPlanned } from "./preview";

export const set: EditKind<"set"> = {
  apply: oneByOne((draft, { at, path, value }) => {
    setValue(draft, at, path, value);
  }),
  describe({ at, path, value }) {
    if (value === null || (Array.isArray(value) && value.length === 0))
      return { says: `in ${at}, leave ${path} out` };
    return { says: `in ${at}, make ${path} this:`, hcl: hclArgument(path.split(".").at(-1) ?? path, value) };
  },
  preview(resource, { path, value }, changes) {
    const edited = withPlanned(resource, path, plannedValue(storedAt(resource, path), value, changes));
    // The provider then empties the list, which it otherwise takes for unchanged.
    return path === "send_secondary_ip_range_if_empty"
      ? withPlanned(edited, "secondary_ip_range", [])
      : edited;
  },
};

export function setValue(draft: Draft, at: Address, path: Path, value: Written): void {
  const names = path.split(".");
  const name = names.pop() ?? "";
  // A `lifecycle` argument takes no expression, so it holds for every instance.
  const isMeta = names[0] === "lifecycle";
  if (isMeta && !value && !singleBlock(draft.peek(at)?.lifecycle)?.[name]) return;
  const place = draft.place(at);
  const json = jsonOf(draft, at, path, value);
  const isThis = !isMeta && (keyOf(place) !== undefined || isInKeyedModule(place)) && draft.isAmong([place]);
  const parents = names.reduce(
    (bodies, block) => bodies.flatMap((body) => blocksIn(body, block, at)),
    [draft.body(at)],
  );
  for (const parent of parents) {
    if (isThis) setInstance(parent, name, json, isThis);
    else {
      parent[name] = json;
      const { [name]: dropped, ...others } = singleBlock(parent.dynamic) ?? {};
      if (dropped) parent.dynamic = Object.keys(others).length > 0 ? others : undefined;
    }
  }
}

/** The bodies that a nested block is written with, plain or dynamic. It is added if there is none. */
function blocksIn(body: Body, name: string, at: Address): Body[] {
  if (typeof body[name] === "string")
    throw new CannotHold(
      at,
      `${name} is an expression`,
      `Write ${name} as a block, with the values that it has today`,
    );
  const bodies = [
    ...objectsIn(body[name]),
    ...objectsIn(singleBlock(body.dynamic)?.[name]).flatMap(({ content }) => objectsIn(content)),
  ];
  return bodies.length > 0 ? bodies : [(body[name] = {})];
}

function objectsIn(json: Json | undefined): Body[] {
  return [json ?? []].flat().filter((block) => isObject(block));
}

function jsonOf(draft: Draft, at: Address, path: Path, value: Written | undefined): Json {
  if (value instanceof Unknown)
    throw new CannotHold(
      at,
      "one of its values is not known before the apply",
      "Deploy what that value comes from",
    );
  if (value instanceof Reference)
    return `\${${readCode(draft, draft.place(at), draft.place(value.address), [value.attribute])}}`;
  if (Array.isArray(value)) return value.map((item) => jsonOf(draft, at, path, item));
  if (isObject(value)) return mapValues(value, (item) => jsonOf(draft, at, path, item));
  return typeof value === "string" ? draft.literal(at, path, value) : (value ?? null);
}

/** Picks by position, because the two sides of `? :` would need the same type. */
function setInstance(parent: Body, name: string, value: Json, isThis: string): void {
  const pick = (usual: Json | undefined, held: Json): string =>
    `\${[${codeOf(usual)}, ${codeOf(held)}][${isThis} ? 1 : 0]}`;
  const dynamics = objectsIn(singleBlock(parent.dynamic)?.[name]);
  const [usual, held] = [objectsIn(parent[name]), objectsIn(value)];
  if (dynamics.length + usual.length + held.length === 0) {
    // An empty list may stand for no blocks, which an expression cannot say.
    const isNothing = [parent[name] ?? [], value ?? []].every(
      (side) => Array.isArray(side) && side.length === 0,
    );
    if (!isNothing) parent[name] = pick(parent[name], value);
    return;
  }
  const blocks = [
    ...dynamics.map((block) => ({ ...block, for_each: pick(block.for_each, []) })),
    ...usual.map((content) => ({ for_each: pick([1], []), content })),
    ...held.map((content) => ({ for_each: pick([], [1]), content })),
  ];
  parent[name] = undefined;
  parent.dynamic = { ...singleBlock(parent.dynamic), [name]: blocks };
}

/** `undefined` if it is not known before the apply. A single block keeps each plain setting that it does not name. */
function plannedValue(stored: Json, value: Written, changes: Changes): Json | undefined {
  if (value instanceof Unknown) return undefined;
  if (value instanceof Reference) return textAt(changes.at(value.address)?.after, value.attribute);
  const json = JSON.parse(JSON.stringify(value)) as Json;
  const [old, wanted] = [stored, json].map((side) =>
    Array.isArray(side) && side.length === 1 ? side[0] : null,
  );
  if (!isObject(old) || !isObject(wanted)) return json;
  return [
    { ...Object.fromEntries(Object.entries(old).filter(([, item]) => !Array.isArray(item))), ...wanted },
  ];
}
