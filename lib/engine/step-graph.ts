/** Joins what the rules have said into one set of steps and orderings. */

import type { Address } from "../core/address";
import type { Change } from "../core/change";
import type { Changes } from "../core/changes";
import { type Details, FIRST_STOP, stepOf } from "../core/findings";
import { doingOf, type Edit, idOf, type Ordering, type Step, type StepId } from "../core/step";
import { isWithin, overlap } from "../core/value";
import { placeholdersOf } from "../google/catalog/placeholders";
import { label } from "../google/label";
import { type Found, ofKind } from "./found";

export class StepGraph {
  readonly steps = new Map<string, Step>();
  readonly orderings: Ordering[] = [];
  private readonly byAddress = new Map<Address, Step[]>();

  constructor(
    readonly changes: Changes,
    found: Found[],
  ) {
    const described = ofKind(found, "step");
    const starts = described.filter(({ id }) => id.stop === FIRST_STOP);
    // Which step comes first is known only once every walk is.
    for (const { by, id, details } of [...described.filter(({ id }) => id.stop !== FIRST_STOP), ...starts])
      this.describe(by.id, id, details);
    for (const { by, first, next, gap, why } of ofKind(found, "order")) {
      const ordered = this.order(by.id, first, next, gap);
      ordered.why ??= why;
    }
  }

  at(address: Address): Step[] {
    return this.byAddress.get(address) ?? [];
  }

  /** The step with this identity. One that nobody has spoken of holds its change back until it runs. */
  get(rule: string, id: StepId): Step {
    const change = this.changes.at(id.at);
    if (id.stop === FIRST_STOP) {
      const first = this.at(id.at).find(({ stop, path }) => stop !== undefined && overlap(path, id.path));
      return first ?? this.get(rule, stepOf(change as Change, id.path));
    }
    const known = this.steps.get(idOf(id));
    if (known) return known;
    const { at, action, path, stop } = id;
    const says = `${action} ${path && `${path} of `}${change ? label(change) : at}`;
    const until = change && stop === undefined ? holdOf(id, change) : [];
    const made: Step = {
      at,
      action,
      path,
      stop,
      id: idOf(id),
      does: doingOf(id),
      rule,
      says,
      until,
      since: [],
      waits: [],
    };
    this.steps.set(made.id, made);
    this.byAddress.set(at, [...this.at(at), made]);
    return made;
  }

  describe(rule: string, id: StepId, { until = [], since = [], waits = [], ...words }: Details): Step {
    const step = this.get(rule, id);
    step.until.push(...until);
    step.since.push(...since);
    step.waits.push(...waits);
    if (words.says) Object.assign(step, { rule, says: words.says });
    step.why ??= words.why;
    for (const note of ["interrupts", "irreversible"] as const) {
      const notes = new Set([step[note], words[note]].filter((text) => text !== undefined));
      if (notes.size > 0) step[note] = [...notes].join(" ");
    }
    return step;
  }

  /** Returns the later step. */
  order(rule: string, firstId: StepId, nextId: StepId, gap: 0 | 1): Step {
    const [first, next] = [this.get(rule, firstId), this.get(rule, nextId)];
    if (!this.goesAtOnce(next)) this.orderings.push({ first, next, gap });
    return next;
  }

  /** Terraform cannot keep a tainted object. If nothing uses it, nothing is lost when it goes first. */
  private goesAtOnce({ at, action }: Step): boolean {
    const change = action === "delete" ? this.changes.at(at) : undefined;
    return change?.tainted === true && this.changes.usersOf(change, "before").length === 0;
  }

  /** What is said of a path is said of every path inside it. */
  nest(): void {
    const followers = new Map<Step, Ordering[]>();
    for (const ordering of this.orderings) {
      if (!followers.get(ordering.first)?.push(ordering)) followers.set(ordering.first, [ordering]);
    }
    for (const outer of this.steps.values()) {
      if (outer.action !== "update" || outer.stop !== undefined) continue;
      for (const inner of this.at(outer.at)) {
        if (inner.action !== "update" || inner.path === outer.path || !isWithin(inner.path, outer.path))
          continue;
        this.orderings.push({ first: outer, next: inner, gap: 0 });
        for (const { next, gap } of followers.get(outer) ?? [])
          if (next.at !== outer.at) this.orderings.push({ first: inner, next, gap });
      }
    }
  }
}

function holdOf({ at, action, path }: StepId, { type }: Change): Edit[] {
  if (action === "move") return [];
  if (action === "create") return [{ at, op: "omit" }];
  return [
    action === "delete"
      ? { at, op: "retain", placeholders: placeholdersOf(type) }
      : { at, op: "freeze", path },
  ];
}
