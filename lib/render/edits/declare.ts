import { blockOf, keyOf, moduleOf, nameOf, typeOf } from "../../core/address";
import { mapValues } from "../../core/collections";
import type { JsonObject } from "../../core/value";
import type { Body } from "../../terraform/config";
import { escape, literalCode, literalJson } from "../../terraform/expression";
import { hclBlock } from "./hcl";
import { type EditKind, oneByOne } from "./kind";

export const declare: EditKind<"declare"> = {
  apply: oneByOne((draft, { at, body, beside, importId, unlessListed }) => {
    const { stored } = draft.input;
    // A module has its own names for providers, and the state has the root's.
    const besides =
      moduleOf(at) === moduleOf(beside) ? draft.peek(beside)?.provider : stored.get(beside)?.provider;
    const provider = stored.get(at)?.provider ?? besides;
    const literalBody = (given: JsonObject): Body =>
      mapValues(given, (value, name) => {
        if (value === undefined) return value;
        return stored.get(beside)?.attributes[name] === value
          ? draft.literal(beside, name, value)
          : literalJson(value);
      });
    const block = draft.add(at, { ...literalBody(body), provider, lifecycle: { ignore_changes: "all" } });
    if (importId !== undefined) draft.imports.push({ to: at, id: escape(importId) });
    if (!unlessListed) return;
    const listing = `data.${unlessListed.type}.${nameOf(at)}`;
    draft.add(moduleOf(at) + listing, { ...literalBody(unlessListed.body), provider });
    const isTaken = `anytrue([for one in ${listing}.${unlessListed.list} : one.name != ${literalCode(body.name ?? null)}])`;
    block.count = `\${${isTaken} ? 0 : 1}`;
  }),
  describe: ({ at, body }) => ({
    says: `declare ${blockOf(at)}:`,
    hcl: hclBlock(`resource "${typeOf(at)}" "${nameOf(at)}"`, {
      count: keyOf(at) === 0 ? 1 : undefined,
      ...body,
    }),
  }),
  preview: (resource) =>
    resource.change.before ? { ...resource, change: { ...resource.change, actions: ["no-op"] } } : resource,
};
