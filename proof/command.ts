/** All that comes before the first write: the guards, the announcement and the question. */

import * as fs from "node:fs";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { CommanderError } from "commander";
import { Failure } from "../lib/core/failure";
import { Interrupted, interruption } from "../lib/deploy/interrupt";
import { withPrivateFolder } from "../lib/deploy/private-folder";
import { run as runProgram } from "../test/harness/process";
import { terraformOf } from "./folder";
import type { Pace } from "./google";
import { newRunId } from "./names";
import { type Options, optionsIn, trialsOf } from "./options";
import { EXIT, Proof } from "./proof";
import { announcement, cleanUpCommand } from "./text";

/** The process around the command. */
export interface World {
  readonly env: NodeJS.ProcessEnv;
  readonly input: NodeJS.ReadableStream & { isTTY?: boolean };
  readonly write: (text: string) => void;
  /** The folder for each run's log. */
  readonly logs: string;
  readonly pace: Pace;
}

/** Some CI systems give a job a terminal. Those that set none of these give it none. */
const CI_VARIABLES = ["CI", "GITHUB_ACTIONS", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION"];

export async function command(args: string[], world: World): Promise<number> {
  try {
    const options = optionsIn(args, world.write);
    await checkSurroundings(world);
    if (options.cleanUp === undefined) return await prove(options, world);
    return await withProof(options, world, (proof) => cleanUp(proof, options, world));
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode;
    if (!(error instanceof Failure)) throw error;
    world.write(
      error instanceof Interrupted ? "Interrupted. Nothing was changed.\n" : `Error: ${error.message}\n`,
    );
    return EXIT.error;
  }
}

async function checkSurroundings({ env, input }: World): Promise<void> {
  const sign = CI_VARIABLES.find((name) => !["", "0", "false"].includes(env[name]?.toLowerCase() ?? ""));
  if (sign) throw new Failure(`${sign} is set. The proof costs money, so it never runs in CI.`);
  if (!input.isTTY) throw new Failure("The proof costs money, so it asks first, and only at a terminal.");
  const terraform = terraformOf(env);
  await runProgram(terraform, ["-help"], { env }).catch(() => {
    throw new Failure(
      `Cannot find "${terraform}" on PATH. Install Terraform 1.5 or later, or set TERRAFORM_BINARY_NAME to the binary to use.`,
    );
  });
}

async function prove(options: Options, world: World): Promise<number> {
  const [run, trials] = [newRunId(), trialsOf(options)];
  const said = announcement(options, run, trials);
  world.write(`${said}\n`);
  if (world.env.GOOGLE_OAUTH_ACCESS_TOKEN)
    world.write(
      "GOOGLE_OAUTH_ACCESS_TOKEN is set. If it expires during the run, the clean-up is left to you.\n",
    );
  await confirm(`Create them in ${options.project}?`, world);

  const file = path.resolve(world.logs, `${run}.log`);
  fs.mkdirSync(world.logs, { recursive: true });
  fs.writeFileSync(file, `${said}\n`);
  world.write(`The report and all of Terraform's output go to ${file}\n`);
  // A full disk must not end the clean-up.
  const stream = fs.createWriteStream(file, { flags: "a" }).on("error", () => undefined);
  try {
    return await withProof(
      options,
      world,
      (proof) => proof.run(run, trials),
      (text) => stream.write(`${text}\n`),
    );
  } finally {
    await new Promise((resolve) => stream.end(resolve));
  }
}

async function cleanUp(proof: Proof, { project, cleanUp: run }: Options, world: World): Promise<number> {
  const runs = await proof.survey();
  if (typeof run !== "string") {
    // One of them may be somebody else's, and still going.
    for (const [one, paths] of runs)
      world.write(
        `Objects of run ${one}: ${paths.length}. To remove them: ${cleanUpCommand(project, one)}\n`,
      );
    if (runs.size === 0) world.write(`Google lists nothing of any run in ${project}.\n`);
    return runs.size > 0 ? EXIT.leftovers : EXIT.ok;
  }
  const paths = runs.get(run);
  if (!paths) {
    world.write(`Google lists nothing of run ${run} in ${project}.\n`);
    return EXIT.ok;
  }
  world.write(`Run ${run} has left:\n${paths.map((one) => `  ${one}\n`).join("")}`);
  await confirm(`Delete them from ${project}?`, world);
  return proof.cleanUp(run);
}

function withProof(
  { project, region }: Options,
  { env, pace, write }: World,
  work: (proof: Proof) => Promise<number>,
  log: (text: string) => void = () => undefined,
): Promise<number> {
  const say = (text: string): void => {
    write(`${text}\n`);
    log(text);
  };
  say("Installing the Google provider, and signing in with it.");
  return withPrivateFolder((root) => work(new Proof({ project, region, env, root, log }, pace, say)));
}

async function confirm(question: string, { input, write }: World): Promise<void> {
  write(`\n${question} Only "yes" goes ahead: `);
  const reader = createInterface({ input, signal: interruption });
  const { value = "" } = await reader[Symbol.asyncIterator]().next();
  reader.close();
  write("\n");
  if (value.trim().toLowerCase() !== "yes") throw new Failure("Not approved, so nothing was changed.");
}
