/** Terraform validates all of a config, whatever its `-target`. So a plan of a part is given only that part. */

import { isDeepStrictEqual } from "node:util";
import type { Address } from "../core/address";
import {
  bareReferences,
  bodyOf,
  type Config,
  dependentsIn,
  isResource,
  needsOf,
  type Nodes,
  nodesOf,
  reach,
  singleBlock,
  withNodes,
} from "../terraform/config";
import { isLedger, ORIGIN } from "../core/ledger";

export interface Excerpt {
  readonly config: Config;
  /** As `-target` takes them. */
  readonly targets: string[];
  /** Whether the excerpt lacks the block of an address. A plan that writes to one is no plan of the whole config. */
  lacks(address: Address): boolean;
}

/** The nodes in which two configs differ. */
export function editedBetween(previous: Config, next: Config): string[] {
  const [old, nodes] = [nodesOf(previous), nodesOf(next)];
  return [...new Set([...old.keys(), ...nodes.keys()])].filter(
    (id) => !isDeepStrictEqual(old.get(id), nodes.get(id)),
  );
}

/** The part of `config` in which a plan can differ from the state, given all that is `touched`. A module is taken whole. */
export function excerptOf(config: Config, touched: Address[], kept: Address[]): Excerpt {
  const nodes = nodesOf(config);
  const targets = targetsIn(config, nodes, touched);
  // A target brings along all that it depends on, and the guard depends on every guarded resource.
  for (const id of targets) {
    const body = isLedger(id) ? bodyOf(nodes, id) : undefined;
    if (body?.depends_on)
      nodes.set(id, {
        ...body,
        depends_on: bareReferences(body.depends_on).filter((block) => targets.has(block)),
      });
  }
  // Without its output, Terraform would take one out of the state.
  const staying = [...nodes.keys()].filter((id) => !isResource(id) && !/^(data|module)\./.test(id));
  const imported = config.import?.flatMap((block) => [nodeOf(block.to), ...needsOf(block)]) ?? [];
  const needed = reach([...targets, ...staying, ...imported, ...kept.map(nodeOf)], (id) => [
    ...needsOf(nodes.get(id)),
    ...bareReferences(singleBlock(bodyOf(nodes, id)?.lifecycle)?.replace_triggered_by).map(nodeOf),
  ]);
  return {
    config: withNodes(config, new Map([...nodes].filter(([id]) => needed.has(id)))),
    targets: [...targets],
    lacks: (address) => nodes.has(nodeOf(address)) && !needed.has(nodeOf(address)),
  };
}

/** The root module's block or call that an address, or a reference, is in. */
function nodeOf(address: Address): string {
  return /^(data\.)?[^.[]*\.[^.[]*/.exec(address)?.[0] ?? address;
}

function targetsIn(config: Config, nodes: Nodes, touched: Address[]): Set<string> {
  const moved = (config.moved ?? []).flatMap(({ from, to }) => [from, to]);
  const guard = [...nodes.keys()].filter(isLedger);
  const dependents = dependentsIn(nodes);
  const affected = reach([...touched, ...moved, ...guard].map(nodeOf), (id) =>
    isLedger(id) ? [] : dependents(id),
  );
  // Terraform updates an output only if everything that it reads is a target.
  const isValue = (id: string): boolean => /^(output|local)\./.test(id);
  const read = reach([...affected].filter(isValue), (id) =>
    isValue(id) ? needsOf(nodes.get(id)).filter((need) => nodes.has(need)) : [],
  );
  return new Set(
    [...affected, ...read, ORIGIN].filter((id) => !isValue(id) && !/^(provider|check)\./.test(id)),
  );
}
