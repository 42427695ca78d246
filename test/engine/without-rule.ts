import { GOOGLE, Knowledge } from "../../lib/engine/verdict";
import { allCases } from "../cases";
import { verdictOf } from "../harness/replay";

/** Runs `work` with an engine that knows something else. */
export function knowing<T>(knowledge: Knowledge, work: () => T): T {
  const engine = jest.requireActual<any>("../../lib/engine/verdict");
  const { decide } = engine;
  const spy = jest
    .spyOn(engine, "decide")
    .mockImplementation((changes, time) => decide(changes, time, knowledge));
  try {
    return work();
  } finally {
    spy.mockRestore();
  }
}

export function without(id: string): Knowledge {
  const others = <T extends { id: string }>(all: readonly T[]) => all.filter((one) => one.id !== id);
  return { ...GOOGLE, normalisers: others(GOOGLE.normalisers), rules: others(GOOGLE.rules) };
}

/** The cases that migrate, each with the rules that order one of its steps. */
export function migrations() {
  return allCases
    .filter((one) => !one.refused && !one.stopsAtPlan)
    .map((one) => ({ one, steps: verdictOf(one, "synth").phases.map(({ steps }) => steps) }))
    .filter(({ steps }) => steps.length > 1)
    .map(({ one, steps }) => ({ one, rules: new Set(steps.flat().map(({ rule }) => rule)) }));
}

/** The ids of the rules that order the steps of these cases. */
export function orderingRules(all: ReturnType<typeof migrations>): string[] {
  // These only announce a step, or are the engine's.
  const others = ["dependencies", "one-way", "replica-version", "interruption"];
  const used = new Set(all.flatMap(({ rules }) => [...rules]));
  return [...used].filter((id) => !others.includes(id)).sort();
}
