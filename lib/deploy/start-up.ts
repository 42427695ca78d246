/**
 * A Terraform command needs a whole core while it loads its providers, and after that mostly waits for Google. If all
 * stacks started at once they would all reach their first write late, so those that come first get the cores first.
 */

import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { Slots } from "./slots";

/** A command that takes longer is probably waiting for its backend. */
const START_UP_LIMIT_MS = 3000;
/** The one more fills the gaps in which a command reads its state. */
const CORES = new Slots(availableParallelism() + 1);

/** Starts `command` once a core is free, and keeps the core until it says that it has loaded. A lower `rank` goes first. */
export async function whenCoreIsFree<T>(
  rank: number,
  command: (hasLoaded: () => void) => Promise<T>,
): Promise<T> {
  const { running } = await CORES.within(async () => {
    let hasLoaded = (): void => undefined;
    const loading = new Promise<void>((resolve) => (hasLoaded = resolve));
    const started = command(hasLoaded);
    await Promise.race([started, loading, sleep(START_UP_LIMIT_MS, undefined, { ref: false })]);
    return { running: started };
  }, rank);
  return running;
}
