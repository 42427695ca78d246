import { type ChildProcess, spawn } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { Failure } from "../core/failure";
import { readLimited } from "./size-limit";

export interface Invocation {
  readonly cwd: string;
  /** The folder that Terraform starts in and takes for `path.cwd`, if that is another. */
  readonly startIn?: string;
  readonly env?: NodeJS.ProcessEnv;
  /** Gets each line of standard output, which is then not kept. */
  readonly onLine?: (line: string) => void;
  readonly onStart?: (child: ChildProcess) => void;
  /** In a process group of its own, which the terminal's Ctrl-C does not reach. */
  readonly detached?: boolean;
  readonly signal?: AbortSignal;
}

export interface Result {
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** The same variable chooses the binary for `cdktf`. */
export function binaryName(): string {
  return process.env.TERRAFORM_BINARY_NAME ?? "terraform";
}

/**
 * What to run. The setup actions of Terraform and OpenTofu put a wrapper in the binary's place, which passes on neither
 * input nor interrupts, and copies all output, a state too, into the job's outputs. The binary lies beside it.
 */
export function binaryPath(): string {
  const name = binaryName();
  const tool = path.basename(name);
  const installed = process.env[`${tool.toUpperCase()}_CLI_PATH`];
  if (!installed) return name;
  const folders = tool === name ? (process.env.PATH ?? "").split(path.delimiter) : [path.dirname(name)];
  const found = folders.find((folder) => fs.existsSync(path.join(folder, tool)));
  const binary = path.join(installed, `${tool}-bin${process.platform === "win32" ? ".exe" : ""}`);
  return found !== undefined && path.relative(found, installed) === "" && fs.existsSync(binary)
    ? binary
    : name;
}

/** The environment for a Terraform command. Its check for a newer release would contact HashiCorp. */
export function terraformEnv(extra: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  return { ...process.env, CHECKPOINT_DISABLE: "1", TF_IN_AUTOMATION: "1", ...extra };
}

export async function terraform(args: string[], invocation: Invocation): Promise<Result> {
  const { cwd, startIn, env, onLine, onStart, detached, signal } = invocation;
  const child = spawn(binaryPath(), startIn === undefined ? args : [`-chdir=${cwd}`, ...args], {
    cwd: startIn ?? cwd,
    env: terraformEnv(env),
    stdio: ["ignore", "pipe", "pipe"],
    detached,
    signal,
    killSignal: "SIGKILL",
  });
  // The binary may be a version manager's script, with Terraform as its child.
  if (detached)
    child.on("error", () => {
      if (signal?.aborted) killGroup(child);
    });
  onStart?.(child);
  const exit = new Promise<number | null>((resolve, reject) => {
    child.on("close", resolve).on("error", (error: NodeJS.ErrnoException) => {
      reject(error.code === "ENOENT" ? notFound() : error);
    });
  });
  const stdout = onLine ? forEachLine(child.stdout, onLine) : readLimited(child.stdout, "Terraform's output");
  const [code, output, stderr] = await Promise.all([exit, stdout, text(child.stderr)]);
  return { code, stdout: output?.toString() ?? "", stderr };
}

/** Kills a child, with its process group if it leads one. */
export function killGroup(child: ChildProcess): void {
  try {
    if (child.pid !== undefined) process.kill(-child.pid, "SIGKILL");
  } catch {
    child.kill("SIGKILL");
  }
}

async function forEachLine(
  stream: NodeJS.ReadableStream,
  onLine: (line: string) => void,
): Promise<undefined> {
  for await (const line of createInterface(stream)) onLine(line);
}

export class NoTerraform extends Failure {}

function notFound(): Failure {
  return new NoTerraform(
    `Cannot find "${binaryName()}" on PATH. Install Terraform 1.5 or later, or set TERRAFORM_BINARY_NAME to the binary to use.`,
  );
}

/** The first error in Terraform's output that names a cause, on one line and with no password or query from a URL. */
export function firstError({ stderr }: Result): string {
  const [summary = "Terraform failed.", detail = ""] = (
    /Error:? (?!\w+ encountered problems during init)[^]*/.exec(stderr)?.[0] ?? stderr
  )
    .trim()
    .split(/\n\s*\n/)
    .filter((paragraph) => paragraph !== "" && !/^\s*on .* line \d/.test(paragraph));
  return `${summary.replace(/^Error: /, "")} ${detail}`
    .replace(/\s+/g, " ")
    .replace(/\/\/[^/@\s]*@/g, "//***@")
    .replace(/(https?:[^\s?"]*)\?[^\s"]*/g, "$1")
    .trim()
    .slice(0, 300);
}
