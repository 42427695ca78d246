/** A data source, or another stack's output, can change what a module holds with no edit that synth could see. */

import { OWN } from "../core/address";
import type { JsonObject } from "../core/value";
import type { Nodes } from "../terraform/config";
import { escape, rewriteJson } from "../terraform/expression";

/** The code of each reference to a data source in `nodes`. */
export function dataReadBy(nodes: Nodes): string[] {
  const references = new Set<string>();
  for (const node of nodes.values())
    rewriteJson(node, ([root], written) => {
      if (root === "data") references.add(written);
      return undefined;
    });
  return [...references].sort();
}

/**
 * The `terraform_data` that records what a call has read, by its name. The state holds those values anyway, and a plan
 * shows nothing of the digest. Given `otherwise`, the record stays as it is, and stops a plan that has other values.
 */
export function dataRecord(
  call: string,
  references: string[],
  otherwise?: string,
): Record<string, JsonObject> {
  if (references.length === 0) return {};
  // A reference may stand in the branch of a condition that is not taken.
  const code = `sensitive(sha256(jsonencode([${references.map((one) => `try(${one}, null)`).join(", ")}])))`;
  const lifecycle = otherwise && {
    ignore_changes: "all",
    postcondition: { condition: `\${self.triggers_replace == ${code}}`, error_message: escape(otherwise) },
  };
  return {
    [`${OWN}_data_${call}`]: { triggers_replace: `\${${code}}`, depends_on: [`module.${call}`], lifecycle },
  };
}
