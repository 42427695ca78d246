import { Failure } from "../core/failure";
import type { Progress } from "../deploy/loop";
import { runShell } from "../deploy/shell";
import { shellWord } from "../core/words";

/** Runs the user's health check, and tells it the `next` steps. Throws if it fails. */
export async function verify(
  command: string,
  stack: string,
  { applied, left }: Progress,
  next: object[],
): Promise<void> {
  const done = applied.length;
  const env = {
    ...process.env,
    CDKTF_SAFE_MIGRATE_STACK: stack,
    CDKTF_SAFE_MIGRATE_PHASE: String(done),
    CDKTF_SAFE_MIGRATE_NEXT: JSON.stringify(next),
  };
  if (await runShell(command, env)) return;
  const when = done === 0 ? "after the wait" : `after phase ${done} of ${done + left.length}`;
  const lost = applied.flatMap(({ steps }) => steps.flatMap(({ irreversible }) => irreversible ?? []));
  throw new Failure(
    [
      `The --verify command failed ${when}, so nothing more was run.`,
      `To go back, revert your edit and run: npx cdktf-safe-migrate deploy ${shellWord(stack)}`,
      ...lost.map((fact) => `That does not undo this: ${fact}`),
      ...(left.length > 0 ? ["To go on, run the same command again."] : []),
    ].join("\n"),
  );
}
