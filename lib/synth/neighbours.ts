/** What the stacks of one app know of each other. */

import type { Neighbour } from "../core/changes";
import type { State } from "../core/state";
import type { Attributes } from "../core/value";
import { type Config, singleBlock } from "../terraform/config";
import { ConfigSource } from "../terraform/config-source";
import { isTemplate } from "../terraform/expression";
import { type Placed, statesOf } from "./states";

/** A stack in CDKTF's manifest. */
export interface Entry {
  readonly name: string;
  readonly dependencies: string[];
}

export interface NeighbourOptions {
  readonly underTest?: boolean;
  /** The stacks that this command deploys, and so can wait for. Synth has none. */
  readonly inRun?: (name: string) => boolean;
}

/** It reads nothing until a rule asks, and then each config and state once. */
export class Neighbourhood<T extends Entry> {
  private declared?: { entry: T; stack: Placed; resources: Neighbour["resources"] }[];
  private readonly states = new Map<T, State>();

  constructor(
    private readonly entries: () => T[],
    private readonly stackOf: (entry: T) => Placed | undefined,
    private readonly options: NeighbourOptions,
  ) {}

  around(name: string): Neighbour[] {
    this.declared ??= this.entries().flatMap((entry) => {
      const stack = this.stackOf(entry);
      return stack ? [{ entry, stack, resources: resourcesIn(stack.config) }] : [];
    });
    const others = this.declared.filter(({ entry }) => entry.name !== name);
    const stateOf = (entry: T): State => {
      this.readStates(others);
      return this.states.get(entry) ?? [];
    };
    return others.map(({ entry, resources }) => ({
      stack: entry.name,
      dependsOnUs: entry.dependencies.includes(name),
      isInRun: this.options.inRun?.(entry.name) ?? false,
      resources,
      get holds() {
        return stateOf(entry).filter(({ type }) => type.startsWith("google_"));
      },
    }));
  }

  private readStates(stacks: { entry: T; stack: Placed }[]): void {
    const unread = stacks.filter(({ entry }) => !this.states.has(entry));
    const readings = statesOf(
      unread.map(({ stack }) => stack),
      this.options.underTest ?? false,
    );
    // A state that this run may not read costs nothing worse than Google's own refusal to delete what is in use.
    for (const [at, { entry }] of unread.entries()) {
      const reading = readings[at];
      this.states.set(entry, reading && "state" in reading ? reading.state : []);
    }
  }

  forgetStates(): void {
    this.states.clear();
  }
}

/** What a config says by itself. */
function resourcesIn(config: Config): Neighbour["resources"] {
  const { project, region } = singleBlock(config.provider?.google) ?? {};
  const defaults = Object.entries({ project, region }).filter(
    ([, value]) => typeof value === "string" && !isTemplate(value),
  );
  return new ConfigSource(config, [], { ask: () => undefined }).changes().map(({ address, type, after }) => ({
    address,
    type,
    attributes: { ...(Object.fromEntries(defaults) as Attributes), ...after },
  }));
}
