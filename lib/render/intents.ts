/** Intents in a config. */

import { typeOf } from "../core/address";
import { addressOfIntent, type Intent } from "../core/intent";
import type { State } from "../core/state";
import type { Edit } from "../core/step";
import { type Attributes, type Json, type JsonObject, textAt, unknownsIn } from "../core/value";
import { importIdOf, isInState, NAMING } from "../google/intents";
import { bodyOf, type Config, nodesOf, withNodes } from "../terraform/config";
import { literalCode } from "../terraform/expression";
import { isSensitive } from "../terraform/sensitive";
import type { Migration } from "./migration";

/** With its name and its age, these tell an object of ours from another. None is a secret by nature. */
const TELLING = [...NAMING, "description", "address", "managed"];

/** Declares intents. One that the state has stays as it is, and the apply makes the others. */
export function withIntents(config: Config, intents: Intent[], { stored }: { stored: boolean }): Config {
  if (intents.length === 0) return config;
  const nodes = nodesOf(config);
  for (const intent of intents) {
    const note = `jsonencode(merge(${literalCode(intent as unknown as Json)}, {since = timestamp()}))`;
    nodes.set(addressOfIntent(intent), {
      triggers_replace: `\${sensitive(${stored ? "null" : note})}`,
      lifecycle: { ignore_changes: "all" },
    });
  }
  return withNodes(config, nodes);
}

/** For a phase that nobody watches: the twins, reserved IPs and successors that it declares, and the state lacks. */
export function intentsOf({ changes }: Migration, edits: Edit[], config: Config, state: State): Intent[] {
  const nodes = nodesOf(config);
  const stored = new Map(state.map((one) => [one.address, one]));
  return edits.flatMap((edit): Intent[] => {
    const intent = (at: string, like: string, wanted: Attributes | undefined): Intent[] => {
      const old = changes.at(like)?.before;
      // Where the config leaves the place to the provider, it is that of the object beside it.
      const place = { project: textAt(old, "project"), region: textAt(old, "region") };
      const all = Object.entries({ ...place, ...wanted }).filter(([name]) => TELLING.includes(name));
      if (all.some(([name]) => isSensitive(stored.get(like), name))) return [];
      const known = all.filter(([, value]) => value !== undefined && unknownsIn(value).length === 0);
      const provider = textAt(bodyOf(nodes, at), "provider") ?? stored.get(like)?.provider ?? "google";
      const made = { at, provider, settings: Object.fromEntries(known) as JsonObject };
      return importIdOf(typeOf(at), made.settings) && !isInState(made, state) ? [made] : [];
    };
    if (edit.op === "copy")
      return intent(edit.at, edit.of, { ...changes.at(edit.of)?.after, name: edit.name });
    if (edit.op === "rename") return intent(edit.to, edit.at, changes.at(edit.to)?.after);
    return edit.op === "declare" && !edit.importId ? intent(edit.at, edit.beside, edit.body) : [];
  });
}
