import type { Inputs } from "../deploy/inputs";
import { Deployment } from "../deploy/loop";
import type { Runner } from "../deploy/runner";
import type { GiveWay } from "../deploy/side-by-side";
import { Slots } from "../deploy/slots";
import { Approval } from "./approval";
import { eachStack } from "./each-stack";
import { EXIT, type ExitCode } from "./exit-code";
import { TerminalOperator } from "./operator";
import { answersIn } from "./options";
import { colors, print } from "./terminal";

export interface DeployOptions {
  readonly autoApprove?: boolean;
  readonly parallelism: number;
  readonly wait: boolean;
  readonly waitLimit: number;
  readonly adopt?: string[];
  readonly plan?: string;
  readonly verify?: string;
  readonly forceUnlock?: string;
}

const CODES = {
  unchanged: EXIT.ok,
  deployed: EXIT.ok,
  refused: EXIT.refused,
  waiting: EXIT.waiting,
  partial: EXIT.phases,
};

export function deploy(names: string[], inputs: Inputs, options: DeployOptions): Promise<ExitCode> {
  const approval = options.autoApprove || options.plan !== undefined ? undefined : new Approval();
  const ours = answersIn(options.adopt);
  const slots = new Slots(options.parallelism);
  let isOneOfSeveral = false;
  const begin = (stacks: string[]): void => {
    isOneOfSeveral = stacks.length > 1;
  };
  const work = async (runner: Runner, giveWay: GiveWay): Promise<ExitCode> => {
    runner.commands.staleLock = options.forceUnlock;
    const operator = new TerminalOperator(runner, { ...options, approval, slots, isOneOfSeveral });
    const outcome = await new Deployment(runner, operator, {
      waitLimitMinutes: options.waitLimit,
      ours,
      giveWay,
      approved: options.plan,
    }).run();
    const { name } = runner.stack;
    if (outcome === "deployed") print(`\n${colors.green(`${name}: deployed. Nothing is left to change.`)}`);
    if (outcome === "waiting")
      print(`\n${name}: stopped at a wait. Run the same command again when it is over.`);
    if (outcome === "partial") print(`\n${name}: the saved phase has run, and more are left. Plan again.`);
    return CODES[outcome];
  };
  return eachStack(names, inputs, { readOnly: false, slots, begin, work }).finally(() => approval?.close());
}
