import { raw, StackSpec } from "../harness/app-spec";
import { Simulator } from "../simulator/simulator";
import { Attributes, mapValues } from "./stand-in/values";

export type Consent = [address: string, rule: string];

/** The stacks that synth emits, or the `deploy` command. */
export type Way = "stacks" | "deploy";

/** What a user has written. */
export interface Code {
  config: Attributes;
  allow: Consent[];
  /** Whether the timed waits have their usual length. Otherwise they are turned off. */
  soaks?: boolean;
}

export interface Refusal {
  rule: string;
  says: string;
  /** The address at which a consent would lift it. */
  consentAt?: string;
}

/** One command. */
export interface Run {
  /** The consents that its waits offer, for when they do not end. */
  waivers?: Consent[];
  refusals: Refusal[];
  /** How many applies it planned. */
  phases: number;
  /** Whether it made them all. */
  finished: boolean;
  error?: string;
}

/** A way to take code to the simulator. */
export interface Route {
  readonly google: Simulator;
  /** Deploys a first version, and clears the simulator's record. */
  start(code: Code): Promise<void>;
  /** Plans, and makes at most so many applies. */
  run(code: Code, way: Way, applies: number): Promise<Run>;
  /** Makes the write of this number fail, counting from now. */
  failWrite(number: number): void;
  /** Lets the time of any timed wait pass, where that can be done. */
  wait?(): void;
  refresh(code: Code): Promise<void>;
  /** Whether the code now gives one apply, with an empty plan. */
  isSettled(code: Code, way: Way): Promise<boolean>;
}

/** The types whose migrations have timed waits. */
const SOAKS = /^google_compute_((region_)?target_https_proxy|backend_service|global_forwarding_rule)$/;

export function specOf({ config: { resource, ...overrides }, allow, soaks }: Code): StackSpec {
  const resources = mapValues(raw(resource), ([type, body]) => [
    type,
    !soaks && SOAKS.test(type) ? { ...body, soakMinutes: 0 } : body,
  ]);
  return { resources, overrides, allow };
}

export function refusalsIn(text: string): Refusal[] {
  return text
    .split(/Refused \(/)
    .slice(1)
    .map((says) => ({
      rule: says.split(")")[0],
      says,
      consentAt: /consent to "[\w-]+" on (\S+)/.exec(says)?.[1],
    }));
}
