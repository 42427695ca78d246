import type { Failure } from "../core/failure";
import { shellWord } from "../core/words";
import { firstError, type Invocation, type Result, terraform } from "../terraform/binary";
import { type Message, parseMessage } from "../terraform/messages";
import { failureOf, Locked, TerraformFailure, textOf } from "./diagnostics";
import { stopIfInterrupted, track } from "./interrupt";
import type { LoadedStack } from "./stacks";
import { whenCoreIsFree } from "./start-up";

type RunOptions = Pick<Invocation, "env" | "onLine"> & { readonly writes?: boolean };

/** Starts Terraform in one stack's folder, and turns what goes wrong into errors. */
export class Commands {
  /** A lock that the user has said to clear. */
  staleLock?: string;
  /** The variable files that we wrote, each with the user's name for it. */
  variableFiles = new Map<string, string>();

  constructor(
    private readonly stack: Pick<LoadedStack, "name" | "layout">,
    private readonly workspace: string | undefined,
    /** The stack's place among those of the run. */
    private readonly rank: number,
  ) {}

  async run(args: string[], options: RunOptions = {}): Promise<Result> {
    stopIfInterrupted();
    const result = await terraform(args, this.invocation(options));
    stopIfInterrupted();
    return result;
  }

  /** The JSON of a saved plan. */
  async show(file: string): Promise<string> {
    const shown = await whenCoreIsFree(this.rank, () => this.run(["show", "-json", file]));
    if (shown.code !== 0) throw new TerraformFailure(firstError(shown));
    return shown.stdout;
  }

  /** Runs a plan or an apply that has `-json`, and throws its errors. */
  async stream(args: string[], onMessage: (message: Message) => void, writes: boolean): Promise<void> {
    const errors = new Set<string>();
    const result = await whenCoreIsFree(this.rank, (hasLoaded) => {
      const onLine = (line: string): void => {
        const message = parseMessage(line);
        if (!message) return;
        if (message.type.endsWith("_start")) hasLoaded();
        if (message.diagnostic?.severity === "error")
          errors.add(textOf(message.diagnostic, this.variableFiles));
        onMessage(message);
      };
      return this.run(args, { onLine, writes });
    });
    if (result.code !== 0) throw this.failure(errors.size > 0 ? [...errors] : [firstError(result)]);
  }

  /** Tries `write` once more if the stale lock is in its way. */
  async unlocking(write: () => Promise<void>): Promise<void> {
    try {
      await write();
    } catch (error) {
      if (!(error instanceof Locked) || error.id === undefined || error.id !== this.staleLock) throw error;
      const result = await this.run(["force-unlock", "-no-color", "-force", error.id], { writes: true });
      if (result.code !== 0) throw new TerraformFailure(firstError(result));
      await write();
    }
  }

  failure(errors: string[]): Failure {
    const again = `npx cdktf-safe-migrate deploy ${shellWord(this.stack.name)}`;
    return failureOf(errors, (id) => `${again} --force-unlock ${shellWord(id)}  # and your other options`);
  }

  invocation({ env, onLine, writes = false }: RunOptions = {}): Invocation {
    return {
      cwd: this.stack.layout.cwd,
      startIn: this.stack.layout.startIn,
      env: { ...env, TF_DATA_DIR: undefined, TF_WORKSPACE: this.workspace },
      onLine,
      onStart: (child) => {
        track(child, { writes });
      },
      detached: process.platform !== "win32",
    };
  }
}
