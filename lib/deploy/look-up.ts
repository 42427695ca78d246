/** Asks Google, through the provider, for objects that the state does not have. It plans imports, and applies none. */

import { OWN, typeOf } from "../core/address";
import type { Intent } from "../core/intent";
import type { JsonObject } from "../core/value";
import { placeholdersOf } from "../google/catalog/placeholders";
import { importIdOf } from "../google/intents";
import { type Config, needsOf, nodesOf, reach, withNodes } from "../terraform/config";
import { escape } from "../terraform/expression";
import { resourcesBefore } from "../terraform/plan-file";
import { TerraformFailure } from "./diagnostics";
import type { Runner } from "./runner";

export interface Found {
  readonly attributes: JsonObject;
  readonly schemaVersion: number;
  /** The provider's full name. */
  readonly source: string;
}

/** `problem` says why it could not be told. */
export type Answer = Found | "absent" | { readonly problem: string };

/** Terraform's words, and Google's where the provider's importer reads the object itself. */
const ABSENT = /non-existent remote object|Error 404/;

export async function lookUp(runner: Runner, intents: Intent[]): Promise<Answer[]> {
  if (intents.length === 0) return [];
  const blocks = intents.map(({ at }, index) => `${typeOf(at)}.${OWN}_look_up_${index}_`);
  try {
    const saved = await runner.plan(configOf(runner.stack.config, intents, blocks), blocks);
    runner.discard(saved);
    const resources = resourcesBefore(saved.plan);
    return blocks.map((block) => {
      const {
        values,
        schema_version = 0,
        provider_name = "",
      } = resources.find(({ address }) => address === block) ?? {};
      if (!values) return { problem: "Terraform's plan does not show it." };
      return { attributes: values, schemaVersion: schema_version, source: provider_name };
    });
  } catch (error) {
    if (!(error instanceof TerraformFailure)) throw error;
    const { errors } = error;
    if (intents.length === 1)
      return [errors.every((one) => ABSENT.test(one)) ? "absent" : { problem: error.message }];
    const answers: Answer[] = [];
    for (const [index, intent] of intents.entries()) {
      const isAbsent = errors.some((one) => ABSENT.test(one) && one.includes(blocks[index] as string));
      answers.push(...(isAbsent ? ["absent" as const] : await lookUp(runner, [intent])));
    }
    return answers;
  }
}

/** Only the providers and what they read. A `moved` block that is not targeted would fail the plan. */
function configOf(config: Config, intents: Intent[], blocks: string[]): Config {
  const all = nodesOf(config);
  const providers = [...all.keys()].filter((id) => id.startsWith("provider."));
  const needed = reach(providers, (id) => needsOf(all.get(id)));
  const nodes = new Map([...all].filter(([id]) => needed.has(id)));
  const imports = intents.map(({ at, provider, settings }, index) => {
    const to = blocks[index] as string;
    nodes.set(to, { ...placeholdersOf(typeOf(at)), provider, lifecycle: { ignore_changes: "all" } });
    return { to, id: escape(importIdOf(typeOf(at), settings) ?? "") };
  });
  return withNodes({ ...config, moved: undefined, removed: undefined, import: imports }, nodes);
}
