/** Waits between phases. It holds no lock, and the clocks are in the state, so it can be stopped at any time. */

import { setTimeout } from "node:timers/promises";
import { Failure } from "../core/failure";
import { isSoak, type Phase, type Readiness } from "../core/step";
import { textAt } from "../core/value";
import { duration } from "../engine/wording";
import { refreshedState } from "../terraform/plan-file";
import { interruption, stopIfInterrupted } from "./interrupt";
import type { Review } from "./review";

const FIRST_POLL_MS = 1000;
const LONGEST_POLL_MS = 30_000;
/** A timer takes no more, and a laptop that sleeps does not advance one. */
const LONGEST_SLEEP_MS = 30_000;

/** One stretch of waiting, from when a run first finds nothing to do until a step can run. */
export class Waiting {
  private readonly began = Date.now();
  private poll = FIRST_POLL_MS;

  /** The limit is for what Google has to finish. A soak ends by itself. */
  constructor(private readonly limitMinutes: number) {}

  /** Returns when it is worth planning again. */
  async pause(review: Review): Promise<void> {
    const [unready] = unreadyIn(review);
    if (unready && Date.now() - this.began >= this.limitMinutes * 60_000) {
      const waited = duration(this.limitMinutes * 60_000);
      throw new Failure(
        `Stopped after waiting ${waited} until ${unready.says}. Nothing is lost: run the same command again to wait on.\n${unready.todo}`,
      );
    }
    const ends = soakEndsIn(review);
    const end = Math.min(...ends, unready || ends.length === 0 ? Date.now() + this.poll : Infinity);
    this.poll = Math.min(this.poll * 2, LONGEST_POLL_MS);
    while (Date.now() < end) {
      const sleep = Math.min(end - Date.now(), LONGEST_SLEEP_MS);
      await setTimeout(sleep, undefined, { signal: interruption }).catch(stopIfInterrupted);
    }
  }
}

/** What the next steps wait for. */
function waitsIn({ migration }: Review): Phase["waits"] {
  return migration.phases[1]?.waits ?? [];
}

/** The times at which the running soaks are over. */
export function soakEndsIn(review: Review): number[] {
  return waitsIn(review).flatMap((wait) => (isSoak(wait) && wait.endsAt ? [Date.parse(wait.endsAt)] : []));
}

export function unreadyIn(review: Review): Readiness[] {
  return waitsIn(review).flatMap((wait) => (isSoak(wait) || wait.met ? [] : [wait]));
}

/** Throws if Google has given up on something that is waited for. */
export function checkNotFailed(review: Review): void {
  const state = refreshedState(review.plan);
  for (const wait of unreadyIn(review)) {
    if (textAt(state.find(({ address }) => address === wait.at)?.attributes, wait.path) !== "FAILED")
      continue;
    throw new Failure(
      `Cannot wait until ${wait.says}: Google reports FAILED. Correct ${wait.at}, then run this again.\n${wait.todo}`,
    );
  }
}
