/** What a deploy prints and asks. */

import { cloudName } from "../core/change";
import type { Phase } from "../core/step";
import type { Operator, Progress } from "../deploy/loop";
import type { Review } from "../deploy/review";
import type { Runner } from "../deploy/runner";
import type { Slots } from "../deploy/slots";
import { soakEndsIn, unreadyIn } from "../deploy/waiting";
import { duration, waitsOf } from "../engine/wording";
import type { Message } from "../terraform/messages";
import type { Plan } from "../terraform/plan-file";
import type { Approval } from "./approval";
import { diffOf } from "./diff";
import { outputLines, progressLines } from "./progress";
import { reportOfReview } from "./report";
import { withoutSecrets } from "./secrets";
import { colors, during, print, wrap } from "./terminal";
import { diffText, overviewText } from "./text";
import { verify } from "./verify";

const LOG_SECONDS = 60;

export interface OperatorOptions {
  /** Absent if nobody is asked. */
  readonly approval?: Approval;
  /** Whether other stacks print too. */
  readonly isOneOfSeveral: boolean;
  readonly slots: Slots;
  readonly wait: boolean;
  readonly waitLimit: number;
  readonly verify?: string;
}

export class TerminalOperator implements Operator {
  /** Whether the steps have changed since the last question. */
  private hasNews = false;

  constructor(
    private readonly runner: Runner,
    private readonly options: OperatorOptions,
  ) {}

  announce(review: Review, isNews: boolean): void {
    if (isNews) this.print(`\n${colors.yellow("What is left is no longer what was shown.")}`);
    const [headline, ...rest] = overviewText(reportOfReview(this.runner, review));
    print(headline);
    if (rest.length > 0) this.print(rest.join("\n"));
    this.hasNews = isNews;
  }

  async approve(plan: Plan, { applied, left }: Progress): Promise<void> {
    const { approval, isOneOfSeveral } = this.options;
    const total = applied.length + left.length;
    const changes = this.clean(diffOf(plan));
    const show = (): void => {
      this.print(`\n${colors.bold(total > 1 ? `Phase ${applied.length + 1} of ${total}` : "Changes")}`);
      this.print(
        changes.length > 0
          ? diffText(changes).join("\n")
          : colors.dim("  Nothing in the cloud. Only the record of this deploy in the state."),
      );
    };
    const question = isOneOfSeveral ? `Apply this to ${this.runner.stack.name}?` : "Apply this?";
    // A phase that only keeps a wait's clock has nothing to approve.
    if (approval && (changes.length > 0 || left.length === 1 || this.hasNews))
      await approval.ask(question, show);
    else show();
    this.hasNews = false;
    if (changes.length > 0) this.print();
  }

  show(message: Message, isLast: boolean): void {
    for (const line of progressLines(message)) this.print(colors.dim(`  ${this.clean(line)}`));
    if (isLast) for (const line of outputLines(message)) this.print(`  ${this.clean(line)}`);
  }

  note(text: string): void {
    this.print(`\n${colors.yellow(this.clean(text))}`);
  }

  stays(review: Review): boolean {
    this.print();
    for (const wait of this.clean(waitsOf(review.migration.phases[1] as Phase)))
      this.print(colors.cyan(wrap(wait, "  ", "    ")));
    const { wait, waitLimit } = this.options;
    if (wait && unreadyIn(review).length > 0)
      this.print(
        colors.dim(`  This run gives up after ${duration(waitLimit * 60_000)}. --wait-limit changes that.`),
      );
    if (wait)
      this.print(colors.dim("  No lock is held. You can stop here, and run the same command again later."));
    return wait;
  }

  async verify(progress: Progress, { migration }: Review): Promise<void> {
    if (this.options.verify === undefined) return;
    const next = (progress.left[0]?.steps ?? []).map(({ rule, at, does, says }) => {
      const change = migration.changes.at(at);
      return { rule, at, does, says, name: change && cloudName(change) };
    });
    await verify(this.options.verify, this.runner.stack.name, progress, this.clean(next));
    this.print(colors.dim("  The --verify command passed."));
  }

  during<T>(activity: "planning" | "applying" | "checking", work: Promise<T>): Promise<T> {
    const said = {
      planning: `Planning ${this.runner.stack.name}`,
      applying: `Applying ${this.runner.stack.name}`,
      checking: "Checking that nothing is left",
    };
    return during(() => said[activity], work);
  }

  waiting(review: Review, work: () => Promise<void>): Promise<void> {
    const [unready] = unreadyIn(review);
    const ends = soakEndsIn(review);
    const status = (): string =>
      unready
        ? `Waiting until ${this.clean(unready.says)}`
        : `Waiting, ${duration(Math.max(0, Math.max(...ends) - Date.now()))} left`;
    return this.options.slots.outside(() => during(() => this.label + status(), work(), LOG_SECONDS));
  }

  /** Says whose a line is, where stacks print in between each other. */
  private get label(): string {
    return this.options.isOneOfSeveral ? `${this.runner.stack.name} | ` : "";
  }

  private print(text = ""): void {
    print(this.label ? text.replace(/^(?=.)/gm, () => colors.dim(this.label)) : text);
  }

  private clean<T>(output: T): T {
    return withoutSecrets(this.runner.secrets, output);
  }
}
