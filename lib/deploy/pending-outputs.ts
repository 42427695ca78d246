/** Lets `plan` review a stack that reads an output which another stack has yet to deploy. */

import { OWN } from "../core/address";
import { listed } from "../core/words";
import { forEachLeaf, isObject, type Json } from "../core/value";
import {
  type Config,
  dependentsIn,
  isResource,
  needsOf,
  nodesOf,
  reach,
  singleBlock,
  withNodes,
} from "../terraform/config";
import {
  formatTraversal,
  literalCode,
  rewriteJson,
  type Traversal,
  traversalsIn,
} from "../terraform/expression";
import type { Plan } from "../terraform/plan-file";
import { TerraformFailure } from "./diagnostics";
import { type Review, Reviewer } from "./review";
import type { Runner } from "./runner";

/** A resource that is still to be made, so that its id is unknown. Decoded, even its type is. */
const UNKNOWN = `terraform_data.${OWN}_pending`;
const REMOTE_STATE = "data.terraform_remote_state.";

/** Gives the plans of the stacks that one depends on, as far as this run has them. */
export type PlansBefore = () => Promise<Plan[]>;

/** Each missing output counts as its own stack plans it. Where that is unknown, `unjudged` names what reads it. */
export async function reviewAhead(
  runner: Runner,
  plansBefore: PlansBefore,
): Promise<{ review: Review; unjudged: string[] }> {
  const { config } = runner.stack;
  const pending = new Map<string, Json | undefined>();
  const absent = new Set<string>();
  for (let unjudged: string[] = []; ;) {
    try {
      return { review: await new Reviewer(runner).review(), unjudged };
    } catch (error) {
      if (!(error instanceof TerraformFailure)) throw error;
      const reads = traversalsIn(config as Json).flatMap((steps) => readOf(steps) ?? []);
      for (const { source } of reads)
        if (error.errors.some((text) => text.startsWith(`${source}: Unable to find remote state`)))
          absent.add(source);
      const missing = reads.filter(
        ({ source, name }) =>
          !pending.has(name) &&
          (absent.has(source) || error.message.includes(`does not have an attribute named "${name}"`)),
      );
      if (missing.length === 0) throw error;
      const plans = await plansBefore();
      for (const { name } of missing) {
        const planned = plans.map(({ output_changes }) => output_changes?.[name]).find(Boolean);
        // A name that CDKTF did not make, and that no stack is about to deploy, is a mistake.
        if (!planned && !name.startsWith("cross-stack-output-")) throw error;
        pending.set(name, planned && !hasUnknown(planned.after_unknown) ? planned.after : undefined);
      }
      const ahead = withOutputs(config, pending, absent);
      runner.stack = { ...runner.stack, config: ahead.config };
      unjudged = ahead.unjudged;
    }
  }
}

function readOf([root, type, label, outputs, name]: Traversal): { source: string; name: string } | undefined {
  const isRead = `${root}.${type}.` === REMOTE_STATE && outputs === "outputs" && typeof name === "string";
  return isRead ? { source: `${REMOTE_STATE}${label}`, name } : undefined;
}

function hasUnknown(marks: Json | undefined): boolean {
  let found = false;
  forEachLeaf(marks, (leaf) => (found ||= leaf === true));
  return found;
}

function withOutputs(
  config: Config,
  pending: Map<string, Json | undefined>,
  absent: Set<string>,
): { config: Config; unjudged: string[] } {
  const nodes = nodesOf(config);
  for (const source of absent) nodes.delete(source);
  for (const [id, node] of nodes) {
    const rewritten = rewriteJson(node, (steps) => {
      const name = readOf(steps)?.name;
      if (name === undefined || !pending.has(name)) return undefined;
      const value = pending.get(name);
      return formatTraversal(
        value === undefined ? `jsondecode(${UNKNOWN}.id)` : `(${literalCode(value)})`,
        steps.slice(5),
      );
    });
    nodes.set(id, rewritten);
  }
  const dependents = dependentsIn(nodes);
  const readers = [
    ...reach([UNKNOWN], (id) => (id === UNKNOWN || id.startsWith("local.") ? dependents(id) : [])),
  ].filter((id) => id !== UNKNOWN && !/^(local|output)\./.test(id));
  // An unknown value would read as a change, and perhaps as a replacement that is none.
  for (const id of readers.filter(isResource)) {
    const body = nodes.get(id);
    if (isObject(body))
      nodes.set(id, { ...body, lifecycle: { ...singleBlock(body.lifecycle), ignore_changes: "all" } });
  }
  if ([...nodes.values()].some((node) => needsOf(node).includes(UNKNOWN))) nodes.set(UNKNOWN, {});
  const says = `Edits to ${listed(readers)} depend on outputs that are not known before another stack is deployed. deploy judges them then.`;
  return { config: withNodes(config, nodes), unjudged: readers.length > 0 ? [says] : [] };
}
