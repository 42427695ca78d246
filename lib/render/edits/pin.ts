import { declarationOf } from "../../core/address";
import { groupBy, mapValues } from "../../core/collections";
import { isObject, type Json, Unknown, type Value } from "../../core/value";
import { codeOf, type Traversal } from "../../terraform/expression";
import { type StandIn, standIn } from "../stand-in";
import { readCode } from "../wiring";
import type { EditKind } from "./kind";

/**
 * A reference by position would find another member of a held list, or none. A cluster that reads its range that
 * way would plan its own replacement. An output of the stack keeps its old value until the list has its final one.
 */
export const pin: EditKind<"pin"> = {
  apply(draft, all) {
    for (const edits of groupBy(
      all,
      ({ at, path }) => `${declarationOf(draft.place(at))} ${path}`,
    ).values()) {
      const [{ at: first, path } = { at: "", path: "" }] = edits;
      const listOf = (at: string, side: "before" | "after"): Value =>
        draft.input.changes.at(at)?.[side]?.[path] ?? [];
      const lists = (side: "before" | "after"): StandIn[] =>
        [...new Set(edits.map(({ at }) => at))].map((at) => {
          const [place, list] = [draft.place(at), listOf(at, side)];
          const code = codeOf(
            draft.literal(at, path, known(list instanceof Unknown ? listOf(at, "before") : list)),
          );
          return { at: place, code: `merge(${readCode(draft, place, place, [])}, {${path} = ${code}})` };
        });
      // With no attribute named, as in a splat, the list may be read further on.
      const mayRead = (rest: Traversal): boolean =>
        rest.includes(path) || rest.length <= (first.endsWith("]") ? 1 : 0);
      const hadIt = (rest: Traversal): boolean => {
        const position = rest[rest.indexOf(path) + 1];
        return (
          typeof position !== "number" ||
          edits.every(({ at }) => position < [listOf(at, "before")].flat().length)
        );
      };
      draft.attempt(() => {
        const isRoot = draft.moduleAt(draft.place(first)) === draft.root;
        const keepsOld = (node: string, rest: Traversal): boolean =>
          isRoot && node.startsWith("output.") && hadIt(rest);
        standIn(draft, lists("after"), false, (node, rest) => mayRead(rest) && !keepsOld(node, rest));
        standIn(draft, lists("before"), false, (node, rest) => mayRead(rest) && keepsOld(node, rest));
      });
    }
  },
  describe: () => undefined,
};

function known(value: Value | undefined): Json {
  if (Array.isArray(value)) return value.map(known);
  if (isObject(value)) return mapValues(value, known);
  return value instanceof Unknown ? null : (value ?? null);
}
