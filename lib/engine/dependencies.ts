import { type Change, comes } from "../core/change";
import { closure } from "../core/collections";
import { stepOf } from "../core/findings";
import { Reference, type Step } from "../core/step";
import { isObject } from "../core/value";
import type { StepGraph } from "./step-graph";

const RULE = "dependencies";

/** What uses a new resource has to wait as long as that resource does. */
export function addDependencies(graph: StepGraph): void {
  followWrittenValues(graph);
  const ordered = new Set(graph.orderings.map(({ next }) => next));
  holdUsers(graph, (step) => ordered.has(step) || step.waits.length > 0);
}

/** A stop on the way cannot name a resource that is still to be made. */
function followWrittenValues(graph: StepGraph): void {
  const { changes } = graph;
  for (const { first, next } of [...graph.orderings]) {
    if (first.at !== next.at || first.stop === undefined) continue;
    for (const { address } of next.until.flatMap((edit) =>
      edit.op === "set" ? referencesIn(edit.value) : [],
    )) {
      const change = changes.at(address);
      if (change && comes(change)) graph.order(RULE, stepOf(change), first, 0);
    }
  }
}

/** Puts the users of each new object that `isDelayed`, and their own users, no earlier than that object. */
export function holdUsers(graph: StepGraph, isDelayed: (step: Step) => boolean): void {
  const { changes } = graph;
  const delayed = [...graph.steps.values()]
    .filter((step) => ["create", "replace"].includes(step.action) && isDelayed(step))
    .flatMap(({ at }) => changes.at(at) ?? []);
  closure<Change>(delayed, (change) => {
    const links = changes.usersOf(change, "after").filter(({ from }) => from.action !== "none");
    for (const { from, attribute } of links) graph.order(RULE, stepOf(change), stepOf(from, attribute), 0);
    return links.map(({ from }) => from).filter(comes);
  });
}

function referencesIn(value: unknown): Reference[] {
  if (value instanceof Reference) return [value];
  return Array.isArray(value) || isObject(value) ? Object.values(value).flatMap(referencesIn) : [];
}
