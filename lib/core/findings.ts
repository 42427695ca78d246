/** What a rule can say. It sees the changes, and nothing that another rule has said. */

import type { Address } from "./address";
import type { Change } from "./change";
import type { Changes } from "./changes";
import type { Assumption, Edit, PlanTimeCondition, Refusal, Step, StepId } from "./step";
import type { Path } from "./value";

export type Details = Partial<
  Pick<Step, "says" | "why" | "interrupts" | "irreversible" | "until" | "since" | "waits">
>;

export interface Harm extends Pick<Refusal, "breaks" | "instead"> {
  /** The public id, if that is not the id of whoever found it. */
  readonly rule?: string;
}

export interface Consent {
  readonly at: Address;
  readonly rule: string;
}

export interface Objection extends Harm {
  readonly kind: "refusal";
  readonly at: Address;
  /** What lifts it, if that is not just a consent to its id at its address. The first is the one to suggest. */
  readonly consents?: Consent[];
  /** It does not stand if all these hold, which an emitted stack finds out at plan time. */
  readonly unless?: PlanTimeCondition[];
}

export type Remark =
  | Objection
  | { readonly kind: "warning"; readonly at: Address; readonly says: string }
  | { readonly kind: "assumption"; readonly assumption: Assumption };

export type Finding =
  | Remark
  | { readonly kind: "step"; readonly id: StepId; readonly details: Details }
  | {
      readonly kind: "order";
      readonly first: StepId;
      readonly next: StepId;
      readonly gap: 0 | 1;
      readonly why?: string;
    }
  | { readonly kind: "amendment"; readonly at: Address; readonly edits: Edit[]; readonly fixes?: Harm };

/** What happens at an address once a normaliser's edits hold. */
export interface Revision {
  readonly kind: "revision";
  readonly at: Address;
  readonly change: Change | undefined;
}

export type Findings = Iterable<Finding>;

/** A rule, a normaliser or an invariant. */
export interface Finder {
  /** It is public: users name it in `allow`. Several finders may share one. */
  readonly id: string;
  /** Whether `allow` can lift its refusals. */
  readonly consentable: boolean;
  /**
   * The settings of a resource whose change it may split into phases. Synth cannot see one that comes from a
   * variable, so the emitted stack then checks at plan time that it is unchanged.
   */
  phasedBy?(change: Change, changes: Changes): Path[];
}

/** One hazard. */
export interface Rule extends Finder {
  find(changes: Changes): Findings;
}

/** Makes the changes say what the user meant, where Terraform would do something else. It runs before the rules. */
export interface Normaliser extends Finder {
  normalise(changes: Changes): Iterable<Finding | Revision>;
}

/** Something that holds at every moment. It judges one apply, and knows no rule. */
export interface Invariant extends Finder {
  /** `edit` is the whole edit that the apply is part of, as far as that is known. */
  check(apply: Changes, edit: Changes): Iterable<Remark>;
}

/** The step that completes the change to `path`, or else creates, replaces or deletes the resource. */
export function stepOf(change: Change, path: Path = ""): StepId {
  const { address: at, action } = change;
  return action === "none" || action === "update" ? { at, action: "update", path } : { at, action, path: "" };
}

/** As a `stop`: whichever step comes first, should a rule take the value there by stops. */
export const FIRST_STOP = "*";

/** The step in which `path` begins to change. */
export function startOf({ address: at }: Change, path: Path): StepId {
  return { at, action: "update", path, stop: FIRST_STOP };
}

export function step(id: StepId, details: Details = {}): Finding {
  return { kind: "step", id, details };
}

/** `first` runs in an earlier apply than `next`. `why` serves `next` if no rule says more of it. */
export function runsBefore(first: StepId, next: StepId, why?: string): Finding {
  return { kind: "order", first, next, gap: 1, why };
}

/** `first` runs in the same apply as `next`, or an earlier one. */
export function notAfter(first: StepId, next: StepId): Finding {
  return { kind: "order", first, next, gap: 0 };
}

export function refusal(change: Change, breaks: string, instead: string): Objection {
  return { kind: "refusal", at: change.address, breaks, instead };
}

export function warning(change: Change, says: string): Remark {
  return { kind: "warning", at: change.address, says };
}

/** Departs from the user's config in every phase. `fixes` is what the config would do without that. */
export function amendment(change: Change, edits: Edit[], fixes?: Harm): Finding {
  return { kind: "amendment", at: change.address, edits, fixes };
}

/** Something that an emitted stack has to confirm at plan time. */
export function assuming(assumption: Assumption): Remark {
  return { kind: "assumption", assumption };
}

export function revision(at: Address, change: Change | undefined): Revision {
  return { kind: "revision", at, change };
}

/** Whether the user has consented to a rule's refusal of a change. */
export function isAllowed(changes: Changes, { at, rule }: Consent): boolean {
  return changes.configuredAs(at).some((one) => changes.context.options[one]?.allow?.includes(rule));
}
