/**
 * A Terraform command needs a whole core while it loads its providers, and after that mostly waits for Google. If all
 * stacks started at once they would all reach their first write late, so those that come first get the cores first.
 */

import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { Slots } from "./slots";

const START_UP_MS = 700;
const CORES = new Slots(availableParallelism());

/** Starts `command` once a core is free of other commands' start-up. A lower `rank` goes first. */
export async function whenCoreIsFree<T>(rank: number, command: () => Promise<T>): Promise<T> {
  const { running } = await CORES.within(async () => {
    const started = command();
    await Promise.race([started, sleep(START_UP_MS, undefined, { ref: false })]);
    return { running: started };
  }, rank);
  return running;
}
