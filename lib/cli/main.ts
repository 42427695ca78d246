#!/usr/bin/env node
/** Each command loads its own code, and none loads `cdktf` or the bindings. */

import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { Command, Option } from "commander";
import { Failure } from "../core/failure";
import { backendSetting, type Inputs, variable, variableFile } from "../deploy/inputs";
import { catchInterrupts } from "../deploy/interrupt";
import type { DeployOptions } from "./deploy";
import { EXIT } from "./exit-code";
import type { Format } from "./formats";
import { countIn, minutesIn, optionsIn, type ResourceOptions } from "./options";
import type { PlanOptions } from "./plan";

/** Twice the hour that Google states for issuing a certificate. */
const WAIT_LIMIT_MINUTES = 120;

/** Each stack runs a Terraform and a provider of its own, which take about 512 MiB. A container has less than its host. */
const PARALLELISM = Math.ceil(Math.min(os.totalmem(), process.constrainedMemory() || Infinity) / 2 ** 29);

const inputs: Inputs = { variables: [], backendConfig: [] };
const { version } = JSON.parse(fs.readFileSync(path.join(__dirname, "../../package.json"), "utf8")) as {
  version: string;
};

const program = new Command("cdktf-safe-migrate")
  .description("Splits unsafe edits to Google Cloud into ordered applies, or refuses them before any write.")
  .version(version)
  .addHelpText(
    "afterAll",
    `
Exit codes:
  0  no known hazard in one apply, or deployed
  1  error
  2  needs phases (plan, check), or phases are left (deploy --plan)
  3  refused
  4  stopped at a wait (deploy --no-wait)`,
  );

function formatOption(): Option {
  return new Option("--format <format>", "markdown suits a pull request")
    .choices(["text", "markdown", "json"])
    .default("text");
}

function repeatable(flags: string, description: string): Option {
  return new Option(flags, `${description} (repeatable)`).argParser((text, all?: string[]) => [
    ...(all ?? []),
    text,
  ]);
}

function allowOption(): Option {
  return repeatable("--allow <address=rule>", "consent to one refusal");
}

function inputsWith(options: ResourceOptions): Inputs {
  return { ...inputs, options: optionsIn(options) };
}

function stackCommand(name: string): Command {
  return program
    .command(name)
    .argument("[stack...]", "stacks of the app in cdktf.json (default: all)")
    .option("--var <name=value>", "set a Terraform variable (repeatable)", (text) =>
      inputs.variables.push(variable(text)),
    )
    .option("--var-file <file>", "set variables from a file (repeatable)", (file) =>
      inputs.variables.push(variableFile(file)),
    )
    .option("--backend-config <name=value|file>", "as for terraform init (repeatable)", (text) =>
      inputs.backendConfig.push(backendSetting(text)),
    )
    .addOption(
      new Option("--parallelism <stacks>", "work on this many stacks at once")
        .argParser(countIn)
        .default(PARALLELISM, "one for each 512 MiB of memory"),
    )
    .addOption(allowOption())
    .addOption(repeatable("--soak <address=minutes>", "set the length of a resource's timed waits"))
    .addOption(
      repeatable(
        "--test-percentages <address=10,50>",
        "move a backend's traffic to EXTERNAL_MANAGED in shares",
      ),
    )
    .addHelpText(
      "after",
      "\nTF_VAR_*, TF_WORKSPACE and TERRAFORM_BINARY_NAME work as they do for Terraform and cdktf.",
    )
    .hook("preAction", catchInterrupts);
}

stackCommand("plan")
  .description("show every phase, wait and refusal, and change nothing")
  .option("--out <folder>", "save each stack's next phase there, for deploy --plan")
  .addOption(formatOption())
  .action(async (names: string[], options: ResourceOptions & PlanOptions) => {
    process.exitCode = await (await import("./plan.js")).plan(names, inputsWith(options), options);
  });

program
  .command("check")
  .description("judge any Terraform plan, from plain HCL too")
  .argument("<plan>", 'a saved plan, its "terraform show -json", or - for standard input')
  .addOption(formatOption())
  .addOption(allowOption())
  .addHelpText("after", "\nExample:\n  terraform plan -out=tfplan\n  cdktf-safe-migrate check tfplan")
  .action(async (file: string, options: { format: Format; allow?: string[] }) => {
    process.exitCode = await (await import("./check.js")).check(file, options);
  });

stackCommand("deploy")
  .description("plan, check and apply each phase, and wait where one has to")
  .option("--auto-approve", "do not ask before each phase")
  .option("--plan <folder>", "apply only the phase that plan --out has saved, and do not ask")
  .option("--no-wait", "stop at a wait, with exit code 4")
  .option(
    "--wait-limit <minutes>",
    "give up on a certificate that is not issued by then",
    (text) => minutesIn(text, "--wait-limit"),
    WAIT_LIMIT_MINUTES,
  )
  .addOption(repeatable("--adopt <address=yes|no>", "say whether an object that a run asks about is yours"))
  .option("--force-unlock <lock id>", "clear this lock, which a killed run has left, and go on")
  .option("--verify <command>", "run a health check after each phase and each wait; stop if it fails")
  .action(async (names: string[], options: ResourceOptions & DeployOptions) => {
    process.exitCode = await (await import("./deploy.js")).deploy(names, inputsWith(options), options);
  });

program
  .command("explain")
  .description("print what a rule is about, and what we do")
  .argument("<rule>", "the id that a refusal names")
  .action(async (rule: string) => {
    (await import("./explain.js")).explain(rule);
  });

program
  .command("comment")
  .description("in GitHub Actions: keep one comment on the pull request up to date, and annotate its files")
  .argument("<report>", 'what "plan" or "check" printed with --format json')
  .action(async (file: string) => {
    process.exitCode = await (await import("./comment.js")).comment(file);
  });

// A reader that goes away, as `head` does, must not end a running apply.
process.stdout.on("error", () => undefined);

program.parseAsync().catch((error: unknown) => {
  const isExpected = error instanceof Failure || (error instanceof Error && "syscall" in error);
  process.stderr.write(
    `Error: ${error instanceof Error ? (isExpected ? error.message : (error.stack ?? "")) : String(error)}\n`,
  );
  process.exitCode = EXIT.error;
});
