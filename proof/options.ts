import { Command } from "commander";
import { Failure } from "../lib/core/failure";
import { assumptionTrials } from "./assumptions";
import { caseTrials } from "./cases";
import { RUN_ID } from "./names";
import type { Trial } from "./trial";

export interface Options {
  readonly project: string;
  readonly region: string;
  readonly only?: string[];
  readonly pauses: boolean;
  /** A run's id, or `true` to list the runs that have left something. */
  readonly cleanUp?: string | true;
}

const PROJECT_ID = /^([a-z0-9.-]+:)?[a-z][a-z0-9-]{4,28}[a-z0-9]$/;
const REGION = /^[a-z]+-[a-z]+\d+$/;

/** Throws a `CommanderError` where it has written the help, or an error. */
export function optionsIn(args: string[], write: (text: string) => void): Options {
  const options = new Command("npm run proof --")
    .description(
      "Runs the load balancer and subnetwork cases in a real Google Cloud project. This costs money.",
    )
    .requiredOption("--project <id>", "the project to work in; it is never taken from the environment")
    .option("--region <region>", "where regional objects go", "europe-west1")
    .option(
      "--only <text>",
      "run only what has this in its name (repeatable)",
      (text, all: string[] = []) => [...all, text],
    )
    .option("--no-pauses", "skip the pauses that Google asks for in a scheme migration")
    .option("--clean-up [run]", "remove what that run has left, or list the runs that have left something")
    .addHelpText(
      "after",
      "\nExit codes:\n  0  all holds\n  1  error, or not run to its end\n  2  something differs or is unsettled\n  3  something may be left in the project",
    )
    .configureOutput({ writeOut: write, writeErr: write })
    .showHelpAfterError('Usage: npm run proof -- --project <id>. npm needs the first "--".')
    .exitOverride()
    .parse(args, { from: "user" })
    .opts<Options>();
  const { project, region, cleanUp } = options;
  if (!PROJECT_ID.test(project))
    throw new Failure(
      `"${project}" is not a project id: 6 to 30 lowercase letters, digits and hyphens, starting with a letter. A project's name or number will not do.`,
    );
  if (!REGION.test(region)) throw new Failure(`"${region}" is not a region, such as europe-west1.`);
  if (typeof cleanUp === "string" && !RUN_ID.test(cleanUp))
    throw new Failure(
      `"${cleanUp}" is not a run's id, which is 8 hexadecimal digits. --clean-up alone lists them.`,
    );
  return options;
}

export function trialsOf(options: Pick<Options, "only" | "pauses">): Trial[] {
  const all = [...assumptionTrials, ...caseTrials(options)];
  const matches = ({ kind, name }: Trial, text: string): boolean =>
    `${kind}: ${name}`.toLowerCase().includes(text.toLowerCase());
  const { only = [""] } = options;
  const unknown = only.find((text) => !all.some((trial) => matches(trial, text)));
  if (unknown !== undefined)
    throw new Failure(
      `Nothing has "${unknown}" in its name. There are:\n${all.map(({ kind, name }) => `  ${kind}: ${name}`).join("\n")}`,
    );
  return all.filter((trial) => only.some((text) => matches(trial, text)));
}
