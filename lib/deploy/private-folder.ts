import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";

const PREFIX = "cdktf-safe-migrate-";

/** Runs `work` with a folder that only this user can read. Saved plans go there, because they hold secrets. */
export async function withPrivateFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  removeOrphans();
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), `${PREFIX}${process.pid}-`));
  const remove = (): void => {
    fs.rmSync(folder, { recursive: true, force: true });
  };
  process.on("exit", remove);
  try {
    return await work(folder);
  } finally {
    process.off("exit", remove);
    remove();
  }
}

/** What a killed run has left. */
function removeOrphans(): void {
  for (const name of fs.readdirSync(os.tmpdir())) {
    const pid = new RegExp(`^${PREFIX}(\\d+)-\\w{6}$`).exec(name)?.[1];
    const folder = path.join(os.tmpdir(), name);
    const isOurs =
      pid !== undefined && fs.lstatSync(folder, { throwIfNoEntry: false })?.uid === process.getuid?.();
    if (isOurs && !isRunning(Number(pid))) fs.rmSync(folder, { recursive: true, force: true });
  }
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}
