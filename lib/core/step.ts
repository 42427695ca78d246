/** The terms that a migration is written in. */

import type { Address } from "./address";
import type { JsonObject, Path, Value } from "./value";

/** In the value of a `set`: an attribute of another resource. */
export class Reference {
  constructor(
    readonly address: Address,
    readonly attribute: string,
  ) {}
}

export type Written = Value | Reference | Written[];

/** A departure from the user's config. */
export type Edit = { readonly at: Address } & (
  | { readonly op: "set"; readonly path: Path; readonly value: Written }
  /** Leaves a path as it is in the cloud. The empty path is the whole resource. */
  | { readonly op: "freeze"; readonly path: Path; readonly except?: Path[] }
  /** Makes references into a list mean what they do in the user's config, while the list is another. */
  | { readonly op: "pin"; readonly path: Path }
  /** Does not create a new resource. */
  | { readonly op: "omit" }
  /** Does not delete a resource. `placeholders` satisfy the provider's schema and are never sent to Google. */
  | { readonly op: "retain"; readonly placeholders?: JsonObject; readonly except?: Path[] }
  /** Adds a resource, with the provider of `beside`. */
  | {
      readonly op: "declare";
      readonly body: JsonObject;
      readonly beside: Address;
      /** The object exists, and is imported. */
      readonly importId?: string;
      /** A data source. Nothing is made if its `list` has a member of another name. */
      readonly unlessListed?: { readonly type: string; readonly body: JsonObject; readonly list: string };
    }
  /** Adds a copy of the resource `of`, under another name in the cloud. */
  | { readonly op: "copy"; readonly of: Address; readonly name: string }
  /** Declares the block under another address, so that the object at its own address can live on beside it. */
  | { readonly op: "rename"; readonly to: Address }
  /** Takes over the object at another address. */
  | { readonly op: "move"; readonly from: Address }
  /** Imports an object that exists. */
  | { readonly op: "import"; readonly id: string }
  /** Drops a block's objects from the state, and leaves them in the cloud. */
  | { readonly op: "forget" }
  /** Adds `depends_on`. */
  | { readonly op: "follow"; readonly first: Address }
  /** Adds `replace_triggered_by`. */
  | { readonly op: "replaceWith"; readonly trigger: Address }
);

/** As a soak's `since`: with no clock in the state there is nothing to wait for. */
export const LONG_AGO = "2000-01-01T00:00:00Z";

/** Time that has to pass. */
export interface Soak {
  /** Names the moment, kept in the state, that the time counts from. */
  readonly clock: string;
  readonly minutes: number;
  /** The step whose end starts the clock, if that step is still to run. */
  readonly startedBy?: string;
  /** The moment to count from if the state has none. */
  readonly since?: string;
  /** What the time is for. It follows "wait 30 min for". */
  readonly says: string;
  /** What the user has to do meanwhile, in whole sentences. */
  readonly todo: string;
}

/** Something that Google has to finish, or another stack. */
export interface Readiness {
  readonly stack?: string;
  readonly at: Address;
  readonly path: Path;
  /** Without it, any value will do. */
  readonly equals?: string;
  readonly met: boolean;
  /** It follows "wait until". */
  readonly says: string;
  /** What the user has to do for it to end, in whole sentences. */
  readonly todo: string;
  /** The records that `todo` asks for and cannot give, because an earlier phase creates the resources that have them. */
  readonly shows?: { readonly at: Address; readonly paths: Path[] }[];
}

export type Wait = Soak | Readiness;

export function isSoak<S extends Soak>(wait: S | Readiness): wait is S {
  return "clock" in wait;
}

/** What makes a step the same step, whichever rule speaks of it. */
export interface StepId {
  readonly at: Address;
  readonly action: "create" | "update" | "replace" | "delete" | "move";
  /** What an update changes. The empty path is the whole resource. */
  readonly path: Path;
  /** Names a value on the way. Absent for the step that completes the change. */
  readonly stop?: string;
}

/** A step's identity, less its address: `create`, or `update secondary_ip_range (add)`. */
export function doingOf({ action, path, stop }: StepId): string {
  return [action, path, stop && `(${stop})`].filter(Boolean).join(" ");
}

export function idOf(step: StepId): string {
  return `${step.at} ${doingOf(step)}`;
}

export interface Step extends StepId {
  readonly id: string;
  readonly does: string;
  rule: string;
  says: string;
  /** The hazard that makes this a step of its own. */
  why?: string;
  /** What holds in the phases before this step's. */
  readonly until: Edit[];
  /** What holds in this step's phase and after it. */
  readonly since: Edit[];
  readonly waits: Wait[];
  /** What stops working while the step runs. */
  interrupts?: string;
  /** What reverting the code cannot bring back. */
  irreversible?: string;
}

export interface Ordering {
  readonly first: Step;
  readonly next: Step;
  /** 0 if Terraform orders the two within one apply. */
  readonly gap: 0 | 1;
}

export interface Refusal {
  readonly rule: string;
  readonly at: Address;
  readonly breaks: string;
  readonly instead: string;
  /** Whether `allow` can lift it. */
  readonly consentable?: boolean;
}

export interface Warning {
  readonly rule: string;
  readonly at: Address;
  readonly says: string;
}

/** Edits that hold in every phase. */
export interface Amendment {
  readonly edits: Edit[];
  /** What the config would do without them. Absent if it does no harm. */
  readonly fixes?: Refusal;
}

/** Something about a resource that a plan can tell, and the state cannot. */
export type PlanTimeCondition = { readonly at: Address; readonly path: Path } &
  /** Google has yet to finish it. */
  (
    | { readonly that: "unready"; readonly equals?: string }
    /** Its values, between commas and with no white space, have one of these texts in them. */
    | { readonly that: "mentions"; readonly texts: string[] }
  );

/** Something that rules took for granted, and that only a plan can confirm. */
export type Assumption = {
  readonly at: Address;
  /** It holds before the first phase only. */
  readonly atStart?: boolean;
} & (
  | { readonly that: "stays" }
  /** If this does not hold, `refusal` stands. */
  | { readonly that: "passes"; readonly condition: PlanTimeCondition; readonly refusal: Refusal }
  /** Deletion protection is on, so a destroy would fail half way. */
  | { readonly that: "protected" }
  /** The values at `path`, or those of `keys` inside it, are `values`. */
  | { readonly that: "holds"; readonly path: Path; readonly keys?: string[]; readonly values: string[] }
  /** At `path` the object in the cloud has nothing but `values`, one of them, or a text that starts with one. If not, it "`otherwise`". */
  | {
      readonly that: "hasOnly" | "hasOneOf" | "startsWith";
      readonly path: Path;
      readonly values: string[];
      readonly otherwise: string;
      /** What its data source needs to find it, besides the name and the project. */
      readonly placedBy?: "region" | "location";
    }
  /** `path` needs no change. If it has drifted, the next run will see that and plan for it. */
  | { readonly that: "settled"; readonly path: Path }
);

export type LiveAssumption = Extract<Assumption, { otherwise: string }>;

/** One apply. */
export interface Phase {
  readonly steps: Step[];
  /** What has to be over before it starts. */
  readonly waits: (Readiness | (Soak & { readonly endsAt?: string }))[];
  /** In order of precedence. */
  readonly edits: Edit[];
  /** The clocks that later phases need: a time, `started` at this phase's end, or `carried` from the last. */
  readonly clocks: Record<string, string>;
  /** The clocks that were running when the phase began, and that it does not restart. */
  readonly running: string[];
}
