/** A CDKTF project that holds one stack at a time, for plain Terraform or for `deploy`. */

import * as fs from "node:fs";
import * as path from "node:path";
import { Failure } from "../lib/core/failure";
import { track } from "../lib/deploy/interrupt";
import { buildApp } from "../test/harness/app.js";
import type { AppSpec, StackSpec, Using } from "../test/harness/app-spec";
import { type Outcome, run } from "../test/harness/process";
import { PROVIDER, ROOT } from "../test/harness/toolchain";

const APP = `require(${JSON.stringify(path.join(ROOT, "test/harness/app.js"))}).buildApp(require("./app.json")).synth();\n`;
const WAIT_LIMIT_MINUTES = 15;

/** These could point Terraform at a state of the user's, whose resources our config would then destroy. */
const REDIRECTS = /^(TF_(CLI_ARGS.*|DATA_DIR|WORKSPACE)|CDKTF_.*)$/;

export interface Setting {
  readonly project: string;
  readonly region: string;
  readonly env: NodeJS.ProcessEnv;
  /** A private folder for the whole run. */
  readonly root: string;
  readonly log: (text: string) => void;
}

export function terraformOf(env: NodeJS.ProcessEnv): string {
  return env.TERRAFORM_BINARY_NAME ?? "terraform";
}

export class Folder {
  private readonly dir: string;
  private readonly state: string;
  private readonly env: NodeJS.ProcessEnv;
  private isInitialised = false;

  constructor(
    private readonly setting: Setting,
    private readonly name: string,
  ) {
    const cache = path.join(setting.root, "providers");
    this.dir = path.join(setting.root, name);
    this.state = path.join(this.dir, "terraform.tfstate");
    this.env = {
      ...Object.fromEntries(Object.entries(setting.env).filter(([variable]) => !REDIRECTS.test(variable))),
      CHECKPOINT_DISABLE: "1",
      // One download of the provider serves every folder.
      TF_PLUGIN_CACHE_DIR: cache,
      TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE: "1",
    };
    for (const folder of [cache, this.dir]) fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(this.dir, "main.js"), APP);
    fs.writeFileSync(path.join(this.dir, "cdktf.json"), JSON.stringify({ app: "node main.js" }));
  }

  /** Makes `stack` from nothing, with plain Terraform. */
  async create(stack: StackSpec): Promise<void> {
    this.dropState();
    const outcome = await this.apply(stack);
    if (outcome.code !== 0) throw new Failure(errorIn(outcome));
  }

  /** One `terraform apply` of plain L1s. */
  async apply(stack: StackSpec): Promise<Outcome> {
    const outdir = path.join(this.dir, "cdktf.out");
    buildApp(this.appOf(stack, "plain"), { outdir }).synth();
    const terraform = (...args: string[]): Promise<Outcome> =>
      this.run(
        terraformOf(this.env),
        [...args, "-input=false", "-no-color"],
        path.join(outdir, "stacks/proof"),
      );
    if (!this.isInitialised) {
      const outcome = await terraform("init");
      if (outcome.code !== 0)
        throw new Failure(`Terraform could not install the provider. ${errorIn(outcome)}`);
      this.isInitialised = true;
    }
    return terraform("apply", "-auto-approve");
  }

  deploy(stack: StackSpec, using: Using = "constructs"): Promise<Outcome> {
    fs.writeFileSync(path.join(this.dir, "app.json"), JSON.stringify(this.appOf(stack, using)));
    const args = ["deploy", "--auto-approve", "--wait-limit", String(WAIT_LIMIT_MINUTES)];
    return this.run(process.execPath, [path.join(ROOT, "dist/cli/main.js"), ...args], this.dir);
  }

  /** The provider's own access token, so that every way of signing in that it knows works for us too. */
  async token(): Promise<string> {
    const overrides = {
      "data.google_client_config": [{ own: [{}] }],
      "output.token": { value: "${data.google_client_config.own.access_token}", sensitive: true },
    };
    try {
      await this.create({ resources: {}, overrides });
      return JSON.parse(fs.readFileSync(this.state, "utf8")).outputs.token.value;
    } finally {
      this.dropState();
    }
  }

  private dropState(): void {
    for (const file of [this.state, `${this.state}.backup`]) fs.rmSync(file, { force: true });
  }

  private appOf(stack: StackSpec, using: Using): AppSpec {
    const { project, region } = this.setting;
    const overrides = { ...stack.overrides, "provider.google.0": { project, region } };
    const proof: StackSpec = { ...stack, overrides, backend: ["LocalBackend", { path: this.state }] };
    return { using, provider: PROVIDER, stacks: { proof } };
  }

  private async run(program: string, args: string[], cwd: string): Promise<Outcome> {
    // In a process group of its own it gets one interrupt, from us. A second would end it in the middle of a write.
    const running = run(program, args, { cwd, env: this.env, detached: true });
    track(running.child, { writes: true });
    const outcome = await running;
    this.setting.log(`[${this.name}] $ ${[program, ...args].join(" ")}\n${outcome.output}`);
    return outcome;
  }
}

/** What a failed command gives as its reasons, on one line. */
export function errorIn({ output }: Outcome): string {
  const errors = output.split(/^Error: /m).slice(1);
  const brief = errors.map((error) => error.replace(/^\s+with \S+,\n[^]*?^\s+\d+:.*$/m, ""));
  return (brief.join(" ") || output.slice(-600)).replace(/\s+/g, " ").trim();
}
