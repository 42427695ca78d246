import type { Time } from "../core/changes";
import { groupBy } from "../core/collections";
import { type Amendment, isSoak, type Ordering, type Phase, type Refusal, type Step } from "../core/step";
import { overlap } from "../core/value";
import { listed } from "../core/words";
import { editsOf } from "./holds";
import type { StepGraph } from "./step-graph";
import { isPending, remaining, soakStart } from "./waits";

/** The refusal of steps that have no order. */
export interface Conflict {
  readonly refusal: Refusal;
  readonly steps: Step[];
}

/**
 * Puts each step in the earliest phase that its orderings and waits allow. Where there are `conflicts` the phases
 * leave some orderings out, and serve only to find the other refusals.
 */
export function schedule(
  graph: StepGraph,
  amendments: Amendment[],
  time: Time,
): { phases: Phase[]; conflicts: Conflict[] } {
  const steps = inOrder(graph);
  const conflicts = rivalWalks(steps);
  let { orderings } = graph;
  for (;;) {
    const numbers = new Map(
      steps.map((step) => [step, step.waits.some((wait) => isPending(wait, time)) ? 2 : 1]),
    );
    const circle = longestPaths(numbers, orderings);
    if (!circle) return { phases: phasesOf(graph, numbers, amendments, time), conflicts };
    conflicts.push({ refusal: refusalOf(circle), steps: circle });
    orderings = orderings.filter(({ next }) => !circle.includes(next));
  }
}

function phasesOf(
  graph: StepGraph,
  numbers: Map<Step, number>,
  amendments: Amendment[],
  time: Time,
): Phase[] {
  const numberOf = (step: Step | undefined): number => (step && numbers.get(step)) ?? 0;
  const steps = [...numbers.keys()].sort((a, b) => numberOf(a) - numberOf(b));
  return Array.from({ length: Math.max(1, numberOf(steps.at(-1))) }, (_, index) => {
    const number = index + 1;
    const own = steps.filter((step) => numberOf(step) === number);
    const later = steps.filter((step) => numberOf(step) > number);
    const clocks: Record<string, string> = {};
    const running = new Set<string>();
    for (const step of [...own, ...later]) {
      for (const soak of step.waits.filter(isSoak)) {
        // With no step to start it and no time on record, a clock starts as soon as it can be written down.
        const unstarted = soakStart(soak, time) === undefined ? 1 : 0;
        const start = soak.startedBy ? numberOf(graph.steps.get(soak.startedBy)) : unstarted;
        if (start < number) running.add(soak.clock);
        if (start > number || numberOf(step) === number) continue;
        clocks[soak.clock] = start === number ? "started" : (soakStart(soak, time) ?? "carried");
      }
    }
    return {
      steps: own,
      waits: own.flatMap(({ waits }) => waits).flatMap((wait) => remaining(wait, time)),
      edits: editsOf(later, steps.slice(0, steps.length - later.length), amendments),
      clocks,
      running: [...running].filter((clock) => clocks[clock] !== "started"),
    };
  });
}

/** Each step after those that it follows, so that a phase reads in the order that Terraform runs it. */
function inOrder({ steps, orderings }: StepGraph): Step[] {
  const earlier = groupBy(
    orderings.filter(({ gap }) => gap === 0),
    ({ next }) => next,
  );
  const [seen, ordered] = [new Set<Step>(), new Set<Step>()];
  // A chain of references can be longer than the call stack.
  const open = [...steps.values()].reverse();
  for (let step = open.at(-1); step; step = open.at(-1)) {
    if (seen.has(step)) ordered.add(open.pop() as Step);
    else
      open.push(
        ...(earlier.get(step) ?? [])
          .map(({ first }) => first)
          .filter((one) => !seen.has(one))
          .reverse(),
      );
    seen.add(step);
  }
  return [...ordered];
}

/** Raises each number until every ordering holds. Returns the steps of a circle if that cannot be done. */
function longestPaths(numbers: Map<Step, number>, orderings: Ordering[]): Step[] | undefined {
  const after = groupBy(orderings, ({ first }) => first);
  const pushedBy = new Map<Step, Step>();
  const open = new Set(numbers.keys());
  for (const step of open) {
    open.delete(step);
    for (const { next, gap } of after.get(step) ?? []) {
      const number = (numbers.get(step) ?? 1) + gap;
      if (number <= (numbers.get(next) ?? 1)) continue;
      numbers.set(next, number);
      pushedBy.set(next, step);
      open.add(next);
      // No path without a circle is longer than the number of steps, plus one for a wait.
      if (number > numbers.size + 1) return circleThrough(next, pushedBy);
    }
  }
  return undefined;
}

function circleThrough(start: Step, pushedBy: Map<Step, Step>): Step[] {
  const path: Step[] = [];
  let step = start;
  while (!path.includes(step)) {
    path.push(step);
    step = pushedBy.get(step) ?? step;
  }
  return path.slice(path.indexOf(step)).reverse();
}

function refusalOf(circle: Step[]): Refusal {
  return {
    rule: "no-safe-order",
    at: circle[0]?.at ?? "",
    breaks: `No order is safe, because each of these steps needs another to come first: ${listed(circle.map(({ says }) => says))}.`,
    instead:
      "Make these changes in separate edits. Where two things need the same name or range, go by way of a temporary one.",
  };
}

/** Two rules cannot both say which values a path goes through. */
function rivalWalks(all: Step[]): Conflict[] {
  const onTheWay = all.filter(({ stop, path }) => stop !== undefined && path !== "");
  return [...groupBy(onTheWay, ({ at }) => at)].flatMap(([at, stops]) => {
    const steps = stops.filter((one) =>
      stops.some((other) => other.rule !== one.rule && overlap(one.path, other.path)),
    );
    if (steps.length === 0) return [];
    const breaks = `These steps cannot be part of one migration: ${listed(steps.map(({ says }) => says))}.`;
    return [
      {
        steps,
        refusal: { rule: "no-safe-order", at, breaks, instead: "Make these changes in separate edits." },
      },
    ];
  });
}
