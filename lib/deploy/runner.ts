import * as fs from "node:fs";
import * as path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { moduleCallOf } from "../core/address";
import { Failure } from "../core/failure";
import type { Location, State } from "../core/state";
import { backendArguments } from "../synth/stack";
import {
  backendBlockOf,
  backendEnv,
  backendOf,
  initialisedBackend,
  secretSettings,
  selectedWorkspace,
  stateBytes,
} from "../terraform/backend";
import { binaryName, firstError, type Result } from "../terraform/binary";
import type { Config } from "../terraform/config";
import type { Message } from "../terraform/messages";
import { parsePlan, type Plan } from "../terraform/plan-file";
import { Secrets } from "../terraform/sensitive";
import { parseStateFile, type StateFile, stateOf } from "../terraform/state-file";
import { Commands } from "./commands";
import { isCycleOfDeletes, runsRemotely } from "./diagnostics";
import { type Inputs, writeVariables } from "./inputs";
import { stopIfInterrupted } from "./interrupt";
import { asksForInit, type InitInputs, noteInit, reuseInit } from "./last-init";
import { planParallelism } from "./parallelism";
import { Slots } from "./slots";
import type { LoadedStack } from "./stacks";

export interface SavedPlan {
  readonly file: string;
  readonly plan: Plan;
  readonly config: Config;
  /** It cannot be applied. */
  readonly hasCycle: boolean;
}

/** Terraform's plugin cache is not safe for two at once. */
const INIT = new Slots(1);

/** Initialises, plans and applies one stack, on one state. */
export class Runner {
  /** All that is sensitive in the inputs, states and plans so far. */
  readonly secrets = new Secrets();
  readonly commands: Commands;
  /** Of the state as it was last read. */
  version: Pick<StateFile, "lineage" | "serial"> = {};
  /** By that state, the modules that configure a provider of their own. No plan can do without them. */
  modulesWithProviders: string[] = [];
  /** The names of that state's outputs. */
  outputs: string[] = [];
  private readonly workspace: string | undefined;
  private backend?: Location;
  private skippedInit?: InitInputs;
  private lineage?: string;
  private files = 0;

  constructor(
    /** After `init`, its config is the whole one. */
    public stack: LoadedStack,
    private readonly inputs: Inputs,
    private readonly privateFolder: string,
    private readonly readOnly: boolean,
    /** Its place among the stacks of the run. */
    rank = 0,
  ) {
    this.workspace = stack.settings.workspace ?? selectedWorkspace(stack.layout.home);
    this.commands = new Commands(stack, this.workspace, rank);
  }

  async init(): Promise<void> {
    if (this.backend) return;
    const { layout, config, settings } = this.stack;
    this.checkUnsavedState();
    layout.write(config);
    this.commands.variableFiles = writeVariables(layout.cwd, config, this.inputs.variables);
    const backend = [...backendArguments(settings), ...this.inputs.backendConfig];
    this.secrets.add([...secretSettings(backend), ...this.secretVariables()]);
    const inputs = {
      cwd: layout.cwd,
      config,
      backendConfig: backend.map((setting) => this.fromHome(setting)),
      workspace: this.workspace,
    };
    if (reuseInit(inputs)) this.skippedInit = inputs;
    else await this.runInit(inputs);
    this.backend = this.initialisedBackend();
    this.stack = { ...this.stack, config: layout.initialised(config, this.readOnly) };
  }

  private async runInit(inputs: InitInputs): Promise<void> {
    const env = backendEnv(inputs.backendConfig);
    const init = (...more: string[]): Promise<Result> =>
      INIT.within(() => this.commands.run(["init", "-input=false", "-no-color", ...more], { env }));
    let result = await init();
    // As `cdktf` does when the bindings have moved to another provider version.
    if (
      !this.stack.layout.keepsVersions &&
      /does not match configured version constraint/.test(result.stderr.replace(/\s+/g, " "))
    )
      result = await init("-upgrade");
    if (result.code !== 0)
      throw this.commands.failure([`${binaryName()} init failed: ${firstError(result)}`]);
    noteInit(inputs);
  }

  /** Makes up for a skipped `init` if Terraform turns out to need it. */
  private async initialised<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      const inputs = this.skippedInit;
      if (!inputs || !(error instanceof Failure) || !asksForInit(error)) throw error;
      this.skippedInit = undefined;
      this.stack.layout.write(inputs.config);
      await this.runInit(inputs);
      this.stack.layout.initialised(inputs.config, this.readOnly);
      return work();
    }
  }

  async state(): Promise<State> {
    const state = stateOf(await this.stateFile());
    this.secrets.addState(state);
    return state;
  }

  /** What the backend holds. Throws if that is not the state which this run began on. */
  async stateFile(): Promise<StateFile> {
    const { layout, config, name } = this.stack;
    layout.check();
    stopIfInterrupted();
    const location = this.initialisedBackend();
    const reading = this.initialised(() =>
      stateBytes(location, backendBlockOf(config), this.commands.invocation()),
    );
    const file = parseStateFile(await reading.finally(stopIfInterrupted), "The state");
    this.version = { lineage: file.lineage, serial: file.serial };
    this.modulesWithProviders = file.resources.flatMap(({ provider = "" }) => moduleCallOf(provider) ?? []);
    this.outputs = Object.keys(file.outputs ?? {});
    // An empty state may get another lineage when it is first written.
    if (file.resources.length > 0) this.lineage ??= file.lineage;
    if (isDeepStrictEqual(location, this.backend) && (this.lineage ?? file.lineage) === file.lineage)
      return file;
    throw new Failure(
      `The state of ${name} is no longer the one that this run began on, so nothing more was run. Check the backend's settings and the workspace, then run the same command again.`,
    );
  }

  /** Replaces the state that `file` was read as. Terraform refuses if somebody else has written it since. */
  async push(file: StateFile): Promise<void> {
    const name = this.privateFile("tfstate");
    fs.writeFileSync(name, JSON.stringify({ ...file, serial: (file.serial ?? 0) + 1 }));
    const push = async (): Promise<void> => {
      const result = await this.commands.run(["state", "push", "-no-color", name], { writes: true });
      if (result.code !== 0) throw this.commands.failure([result.stderr.trim().replace(/^Error: /, "")]);
    };
    try {
      await this.initialised(() => this.commands.unlocking(push));
    } finally {
      fs.rmSync(name);
    }
  }

  /**
   * It takes no lock, so a kill leaves none. Terraform refuses to apply a plan whose state has changed since. One that
   * is only `toJudge` need not have an order to be applied in.
   */
  async plan(config: Config, targets: string[] = [], { toJudge = false } = {}): Promise<SavedPlan> {
    const file = this.privateFile("tfplan");
    let hasCycle = false;
    try {
      await this.runPlan(config, targets, `-out=${file}`);
    } catch (error) {
      hasCycle = toJudge && isCycleOfDeletes(error) && fs.existsSync(file);
      if (!hasCycle) throw error;
    }
    if (isBookmark(file)) throw runsRemotely();
    return { file, config, plan: await this.show(file), hasCycle };
  }

  async show(file: string): Promise<Plan> {
    const plan = parsePlan(Buffer.from(await this.commands.show(file)), "Terraform's plan");
    this.secrets.addPlan(plan);
    this.stack.layout.checkPlan?.(plan);
    return plan;
  }

  discard({ file }: SavedPlan): void {
    fs.rmSync(file, { force: true });
  }

  /** What a plan from the state, with no refresh, would still change. */
  async leftOver(config: Config, targets: string[] = []): Promise<string[]> {
    const messages = await this.runPlan(config, targets, "-refresh=false");
    return messages.flatMap(({ type, change }) =>
      type === "planned_change" && change && change.action !== "read" ? [change.resource.addr] : [],
    );
  }

  async apply(saved: SavedPlan, onMessage: (message: Message) => void): Promise<void> {
    // Terraform holds the plan to the backend's state, and this holds that state to the run.
    await this.stateFile();
    try {
      await this.commands.unlocking(() =>
        this.commands.stream(["apply", "-input=false", "-json", saved.file], onMessage, true),
      );
    } finally {
      this.discard(saved);
      this.checkUnsavedState();
      this.stack.layout.applied?.();
    }
  }

  private runPlan(config: Config, targets: string[], option: string): Promise<Message[]> {
    // Naming the files puts them above any variables in TF_CLI_ARGS.
    const variables = [...this.commands.variableFiles.keys()].map((name) => `-var-file=${name}`);
    const args = ["plan", "-input=false", "-json", "-lock=false", ...planParallelism(config, process.env)];
    const options = [option, ...targets.map((target) => `-target=${target}`)];
    return this.initialised(async () => {
      this.stack.layout.check();
      this.stack.layout.write(config);
      const messages: Message[] = [];
      await this.commands.stream(
        [...args, ...variables, ...options],
        (message) => messages.push(message),
        false,
      );
      return messages;
    });
  }

  /** Terraform may quote one in an error before there is a plan to learn it from. */
  private secretVariables(): string[] {
    return Object.entries(this.stack.config.variable ?? {})
      .filter(([, { sensitive, ephemeral }]) => sensitive === true || ephemeral === true)
      .flatMap(([name]) => [
        process.env[`TF_VAR_${name}`] ?? "",
        ...this.inputs.variables.flatMap((one) => ("name" in one && one.name === name ? [one.value] : [])),
      ]);
  }

  /** A local state's relative path starts from the user's folder, as it does when they run Terraform. */
  private fromHome(setting: string): string {
    const [, name, file] = /^(path|workspace_dir)=(.+)$/.exec(setting) ?? [];
    const isLocal = backendOf(backendBlockOf(this.stack.config)).type === "local";
    return name && file && isLocal ? `${name}=${path.resolve(this.stack.layout.home, file)}` : setting;
  }

  private initialisedBackend(): Location {
    const backend = initialisedBackend(path.join(this.stack.layout.cwd, ".terraform"));
    return { type: "local", settings: {}, ...backend, workspace: this.workspace };
  }

  private checkUnsavedState(): void {
    const message = this.stack.layout.unsavedState();
    if (message) throw new Failure(message);
  }

  private privateFile(extension: string): string {
    return path.join(
      this.privateFolder,
      `${encodeURIComponent(this.stack.name)}.${++this.files}.${extension}`,
    );
  }
}

/** Where HCP Terraform runs the plan, the file only says where to find that run. */
function isBookmark(file: string): boolean {
  return fs.statSync(file).size < 1000 && fs.readFileSync(file, "utf8").includes('"remote_plan_format"');
}
