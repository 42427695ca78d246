/** Deploys one stack: plan, judge, apply the first phase, wait, and plan again. */

import { isDeepStrictEqual } from "node:util";
import { type Address, isOwn, typeOf } from "../core/address";
import { listed, shellWord } from "../core/words";
import { digest } from "../core/digest";
import { Failure } from "../core/failure";
import { isLedger } from "../core/ledger";
import type { State } from "../core/state";
import { isSoak, type Phase } from "../core/step";
import { NODE_POOL } from "../google/types";
import { withIntents } from "../render/intents";
import type { Message } from "../terraform/messages";
import { isEmpty, type Plan, writesOf } from "../terraform/plan-file";
import { checkApproved } from "./approved-plans";
import { handBack } from "./hand-back";
import { removeInstance } from "../terraform/state-edits";
import { stateOf } from "../terraform/state-file";
import { recordIntents, settleIntents, type Stranger } from "./intents";
import { checkPhase } from "./judge";
import { type Review, Reviewer, vanishedIn } from "./review";
import type { Runner, SavedPlan } from "./runner";
import type { GiveWay } from "./side-by-side";
import { checkNotFailed, unreadyIn, Waiting } from "./waiting";

export type Outcome = "unchanged" | "deployed" | "refused" | "waiting" | "partial";

/** How far a run has come. */
export interface Progress {
  readonly applied: Phase[];
  /** The phases still to run, as last planned. */
  readonly left: Phase[];
}

/** Whoever watches a deploy, and has a say in it. A method that throws stops it. */
export interface Operator {
  /** Shows what is left: at first, and whenever that has steps which were not shown before. */
  announce(review: Review, isNews: boolean): void;
  approve(plan: Plan, progress: Progress): Promise<void>;
  show(message: Message, isLast: boolean): void;
  /** Something that the user has to know or to do. */
  note(text: string): void;
  /** Says what is waited for. Returns whether to stay for it. */
  stays(review: Review): boolean;
  /** The user's health check. */
  verify(progress: Progress, review: Review): Promise<void>;
  during<T>(activity: "planning" | "applying" | "checking", work: Promise<T>): Promise<T>;
  waiting(review: Review, work: () => Promise<void>): Promise<void>;
}

export interface LoopOptions {
  readonly waitLimitMinutes: number;
  readonly giveWay: GiveWay;
  /** The folder that `plan --out` wrote. Only the phase that is saved there runs. */
  readonly approved?: string;
  /** The user's word on whether an object that an apply may have left is theirs. */
  readonly ours: ReadonlyMap<Address, boolean>;
}

export class Deployment {
  private readonly reviewer: Reviewer;
  private readonly applied: Phase[] = [];
  private readonly tried = new Set<string>();
  private readonly awaited = new Set<string>();
  private strangers: Stranger[] = [];
  private announced?: Set<string>;

  constructor(
    private readonly runner: Runner,
    private readonly operator: Operator,
    private readonly options: LoopOptions,
  ) {
    this.reviewer = new Reviewer(runner);
  }

  async run(): Promise<Outcome> {
    const { operator, applied } = this;
    await operator.during("planning", this.runner.init());
    await this.settle();
    for (let hasWaited = false; ;) {
      const review = await operator.during("planning", this.reviewer.review(applied.length > 0));
      const { phases, refusals } = review.migration;
      this.announce(review);
      if (refusals.length > 0) return "refused";
      if (review.inTheWay) {
        await operator.during("planning", this.drop(review.inTheWay, review.state));
        continue;
      }
      if (!review.first && unreadyIn(review).some(({ stack }) => stack)) {
        await this.giveWay(review);
        continue;
      }
      if (!review.first) {
        checkNotFailed(review);
        if (!operator.stays(review)) return "waiting";
        await operator.waiting(review, () => this.waitOut(review));
        hasWaited = true;
        continue;
      }
      const phase = phases[0] as Phase;
      if (phases.length === 1 && isEmpty(review.first.plan)) {
        // No apply will save the refresh, and the state would go on holding a deleted twin's private key.
        const gone = vanishedIn(review.state, review.plan).filter(isOwn);
        if (gone.length > 0) await operator.during("checking", this.drop(gone, review.state));
        return this.end(review);
      }
      const { approved } = this.options;
      if (approved !== undefined) await checkApproved(approved, this.runner, review.first.plan);
      // A change can take the whole wait to show, and the next phase closes the quick way back.
      if (hasWaited || (applied.length === 0 && needsVerifying(phase)))
        await operator.verify({ applied, left: phases }, review);
      hasWaited = false;
      await this.apply(phases, review.first);
      this.reviewer.noteApplied(review);
      await operator.verify({ applied, left: phases.slice(1) }, review);
      if (phases.length === 1 && (await this.isDone(review.first))) return this.end(review);
      if (approved !== undefined) return "partial";
    }
  }

  private async end(review: Review): Promise<Outcome> {
    const { notes, tidying } = await this.operator.during("checking", handBack(this.runner, review));
    for (const note of notes) this.operator.note(note);
    if (tidying) await this.apply([{ steps: [], waits: [], edits: [], clocks: {}, running: [] }], tidying);
    return this.applied.length > 0 ? "deployed" : "unchanged";
  }

  private announce(review: Review): void {
    const { phases, refusals } = review.migration;
    // In a module, a step names its resource by address too, and that may be one of ours by now.
    const steps = phases.flatMap((phase) =>
      phase.steps.map(({ says }) => says.replace(/ \(module\.\S+\)/g, "")),
    );
    const { announced } = this;
    if (announced && refusals.length === 0 && steps.every((step) => announced.has(step))) return;
    this.operator.announce(review, announced !== undefined);
    this.announced = new Set(steps);
  }

  /** Applies the first of the phases that are left. */
  private async apply(left: Phase[], saved: SavedPlan): Promise<void> {
    const phase = left[0] as Phase;
    const { operator, runner, applied } = this;
    this.checkProgress(phase, saved.plan);
    this.checkStrangers(saved.plan);
    await operator.approve(saved.plan, { applied, left });
    const show = (message: Message): void => {
      operator.show(message, left.length === 1);
    };
    // An everyday edit is left to Terraform as it is.
    const isMigration = applied.length + left.length > 1 || phase.steps.length > 0;
    const final = isMigration ? await operator.during("planning", this.withIntents(saved)) : saved;
    await operator.during("applying", runner.apply(final, show));
    applied.push(phase);
    if (final !== saved) await this.settle();
  }

  /** Notes in the state what a plan creates. That makes the plan stale, so it is made and checked again. */
  private async withIntents(approved: SavedPlan): Promise<SavedPlan> {
    const intents = await recordIntents(this.runner, approved.plan);
    if (intents.length === 0) return approved;
    this.runner.discard(approved);
    const saved = await this.reviewer.plan(withIntents(approved.config, intents, { stored: true }));
    const refusals = checkPhase(this.runner.stack, saved.config, saved.plan, Date.now());
    if (refusals.length === 0 && isDeepStrictEqual(actionsOf(saved.plan), actionsOf(approved.plan)))
      return saved;
    throw new Failure(
      "Something has changed since this phase was shown, so it was not run. Run the same command again.",
    );
  }

  private async settle(): Promise<void> {
    const { operator, runner, options } = this;
    const { adopted, strangers } = await operator.during("planning", settleIntents(runner, options.ours));
    for (const at of adopted)
      operator.note(`Adopted ${at}, which Google made in an apply that was cut short.`);
    this.strangers = strangers;
  }

  /** Does what a refresh would, unless the state has been written since it was `reviewed`. */
  private async drop(vanished: Address[], reviewed: State): Promise<void> {
    const file = await this.runner.stateFile();
    if (!isDeepStrictEqual(stateOf(file), reviewed)) return;
    for (const address of vanished) removeInstance(file, address);
    await this.runner.push(file);
  }

  private checkStrangers(plan: Plan): void {
    const created = new Set(
      actionsOf(plan).flatMap(([at, actions]) => (actions.includes("create") ? [at] : [])),
    );
    const inTheWay = this.strangers.filter(({ at }) => created.has(at));
    if (inTheWay.length > 0) throw new Failure(inTheWay.map(({ question }) => question).join("\n\n"));
    for (const { says } of this.strangers.splice(0)) this.operator.note(says);
  }

  /** Google or the provider may take a write and change nothing, and the same phase would then come up for ever. */
  private checkProgress({ steps, edits, clocks }: Phase, plan: Plan): void {
    const [says, actions] = [steps.map((step) => step.says), actionsOf(plan)];
    const key = digest([says, edits, clocks, actions]);
    if (this.tried.size < this.tried.add(key).size) return;
    const what = listed(says.length > 0 ? says : actions.map(([address]) => `change ${address}`));
    throw new Failure(
      `An apply succeeded, and a new plan would ${what || "do the same"} again. ${this.seeWhy()}`,
    );
  }

  private async giveWay(review: Review): Promise<void> {
    const waits = unreadyIn(review).filter(({ stack }) => stack);
    const stacks = [...new Set(waits.flatMap(({ stack }) => stack ?? []))];
    const until = listed(waits.map(({ says }) => says));
    if (stacks.every((stack) => this.awaited.has(stack)))
      throw new Failure(
        `The next phase cannot run until ${until}. Nothing is lost: once ${listed(stacks)} is deployed without it, run the same command again.`,
      );
    for (const stack of stacks) this.awaited.add(stack);
    this.operator.note(`Waiting until ${until}.`);
    await this.options.giveWay(stacks);
    this.runner.stack.forgetNeighbours?.();
    this.reviewer.forget();
  }

  /** Returns once a step can run, or the verdict has changed. */
  private async waitOut(first: Review): Promise<void> {
    const waiting = new Waiting(this.options.waitLimitMinutes);
    let review = first;
    while (!review.first && !review.inTheWay && review.migration.refusals.length === 0) {
      checkNotFailed(review);
      await waiting.pause(review);
      review = await this.reviewer.review(true);
    }
    if (review.first) this.runner.discard(review.first);
    this.reviewer.forget();
  }

  /** False if there is more to change, which the last apply has brought to light. */
  private async isDone({ config, plan }: SavedPlan): Promise<boolean> {
    const left = await this.operator.during("checking", this.reviewer.leftOver(config));
    if (left.length === 0) return true;
    const written = new Set(actionsOf(plan).map(([address]) => address));
    if (left.some((address) => written.has(address)))
      throw new Failure(
        `Every phase ran, but a new plan would still change ${listed(left)}. ${this.seeWhy()}`,
      );
    this.reviewer.forget();
    return false;
  }

  private seeWhy(): string {
    return `See why with: npx cdktf-safe-migrate plan ${shellWord(this.runner.stack.name)}`;
  }
}

function actionsOf(plan: Plan): [Address, string[]][] {
  return writesOf(plan).flatMap(({ address, change }) =>
    isLedger(address) ? [] : [[address, change.actions]],
  );
}

/** A soak may have ended between two runs, with no check of health since. And a pool's nodes may need draining. */
function needsVerifying({ steps }: Phase): boolean {
  return steps.some(
    ({ at, action, waits }) => waits.some(isSoak) || (action === "delete" && typeOf(at) === NODE_POOL),
  );
}
