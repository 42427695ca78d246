import * as path from "node:path";
import type { Address } from "../core/address";
import { sha256 } from "../core/digest";
import { literalCode } from "../terraform/expression";
import { ORIGIN } from "../core/ledger";
import type { Location } from "../core/state";
import type { JsonObject } from "../core/value";
import { ALWAYS, type Draft } from "./draft";

/** The backend settings that choose a state. */
const CHOOSERS = ["bucket", "prefix", "key", "address", "conn_str", "schema_name", "container_name"];

/**
 * An empty state looks like a new environment, and so does the wrong one. Until a state has a token to show which
 * it is, the stack checks that `terraform init` set up the backend that synth read.
 */
export function checkLocation(
  draft: Draft,
  at: Address,
  { type, settings, workspace = "default" }: Location,
  dataFolder: string,
): void {
  // HCP Terraform may run the plan elsewhere, under a workspace of another name.
  if (type === "cloud" || type === "remote") return;
  const fix =
    "Give synth the same, through SafeMigrations.of(stack, { backendConfig, workspace }), TF_CLI_ARGS_init or TF_WORKSPACE, or use npx cdktf-safe-migrate deploy.";
  draft.require(
    at,
    "precondition",
    `terraform.workspace == ${literalCode(workspace)}`,
    `Synth read the state of the workspace "${workspace}", and this run uses another. ${fix}`,
  );

  // Testing.fullSynth writes no backend block, and init then has nothing to set up.
  if (!draft.input.config.terraform?.backend) return;
  const file = literalCode(`${dataFolder}/terraform.tfstate`);
  const initialised = `jsondecode(file(${file})).backend.config`;
  // Recent versions fail `file` during an apply if it has changed since the plan, as it does when somebody else
  // runs init with other credentials. A saved plan carries its own backend, so there is nothing to check again.
  const changedSincePlan = `!can(file(${file}))`;
  const same =
    type === "local"
      ? sameFile(initialised, settings, workspace, draft.input.stack)
      : sameSettings(initialised, settings);
  draft.require(
    at,
    "precondition",
    `${ALWAYS} && fileexists(${file}) && (${changedSincePlan} || ${same})`,
    `Synth read another state than this run uses: terraform init had other -backend-config settings, or another TF_DATA_DIR. ${fix}`,
  );
}

/**
 * Environments with the same history have the same tokens, and a phase holds the values of the one that synth
 * read. The origin's id is random, and tells them apart.
 */
export function checkOrigin(draft: Draft, id: string): void {
  draft.require(
    ORIGIN,
    "postcondition",
    `self.id == ${literalCode(id)}`,
    "Synth read another state than this run uses. Synth again with this run's backend settings and workspace, or use npx cdktf-safe-migrate deploy.",
  );
}

/** A relative path starts from the folder that Terraform runs in, and each phase has its own. */
function sameFile(initialised: string, settings: JsonObject, workspace: string, stack: string): string {
  const [name, fallback] =
    workspace === "default" ? ["path", "terraform.tfstate"] : ["workspace_dir", "terraform.tfstate.d"];
  const read = typeof settings[name] === "string" ? settings[name] : fallback;
  const expected = path.isAbsolute(read) ? read : `../${stack}/${read}`;
  return `abspath(try(coalesce(${initialised}.${name}), "${fallback}")) == abspath(${literalCode(expected)})`;
}

/** An address or a connection string may hold a password, and a digest of it would confirm a guess. */
const CREDENTIALS = String.raw`//[^/]*@|\w*(password|token|secret|key|sig)\w*=('[^']*'|[^\s&]*)`;

function sameSettings(initialised: string, settings: JsonObject): string {
  const setting = `replace(try(coalesce(${initialised}[name]), ""), ${literalCode(`/${CREDENTIALS}/`)}, "")`;
  const expected = CHOOSERS.map((name) =>
    typeof settings[name] === "string" ? settings[name].replace(new RegExp(CREDENTIALS, "g"), "") : "",
  );
  return `sha256(join("\\n", [for name in ${literalCode(CHOOSERS)} : ${setting}])) == "${sha256(expected.join("\n"))}"`;
}
