import * as fs from "node:fs";
import { SIZE_LIMIT } from "../../lib/terraform/size-limit";
import { Outcome } from "../harness/process";
import { CLI, Project } from "../harness/project";
import { planOf, RANGE_SWAP } from "./plans";
import { OLD_RANGES } from "./scenario";

let project: Project;
beforeEach(async () => void (project = await Project.open()));
afterEach(() => project.close());

function expectOneLine({ code, stdout, output }: Outcome, says: RegExp): void {
  expect({ code, stdout, lines: output.split("\n") }).toEqual({
    code: 1,
    stdout: "",
    lines: [expect.stringMatching(says), ""],
  });
}

const PLAN = JSON.stringify(RANGE_SWAP);

describe("check", () => {
  test.each<[string, string | Buffer, RegExp]>([
    [
      "a saved plan that is cut short",
      Buffer.from("PK\x03\x04\x14\0\b\0"),
      /not a whole saved plan.*terraform plan -out/,
    ],
    ["a state", '{"version":4,"lineage":"a","resources":[]}', /is a state, not a plan.*terraform plan -out/],
    ["a state, as show prints it", '{"format_version":"1.0","values":{}}', /is a state, not a plan/],
    [
      "an encrypted plan",
      '{"meta":{},"encrypted_data":"eA==","encryption_version":"v0"}',
      /is encrypted.*tofu show/,
    ],
    ["half a plan", PLAN.slice(0, 200), /is cut short.*terraform show -json/],
    ["nothing", "", /is empty.*terraform show -json/],
    ["a plan for people", "Terraform will perform the following actions:", /is not JSON.*show -json/],
    ["a log", '{"@level":"info"}\n{"@level":"info"}\n', /is the log of a Terraform command.*show -json/],
    ["UTF-16", Buffer.from(`\ufeff${PLAN}`, "utf16le"), /is in UTF-16.*Out-File -Encoding utf8" instead\.$/],
    ["a plan that failed", JSON.stringify({ ...RANGE_SWAP, errored: true }), /a plan that failed/],
    ["a later format", JSON.stringify({ ...RANGE_SWAP, format_version: "2.0" }), /format.*cannot read/],
    ["an unknown action", PLAN.replace("update", "Update"), /damaged resource_changes/],
    ["a change with no values", PLAN.replace('"before"', '"prior"'), /damaged resource_changes/],
  ])("names the cause and the fix for %s", async (_, content, says) => {
    project.write("plan.json", content);
    expectOneLine(await project.cli("check", "plan.json"), says);
  });

  test("names a missing file, a folder, a file over the size limit and a bad option", async () => {
    expectOneLine(await project.cli("check", "plan.json"), /plan.json does not exist\. Give the file/);
    expectOneLine(await project.cli("check", "tmp"), /tmp is a folder/);
    project.write("plan.json", "");
    fs.truncateSync(project.path("plan.json"), SIZE_LIMIT + 1);
    expectOneLine(await project.cli("check", "plan.json"), /limit of 256 MiB\. Split the stack/);
    expectOneLine(await project.cli("check", "-", "--allow", "data-loss"), /takes <address>=<rule id>/);
    expectOneLine(await project.cli("check", "-", "--allow", "a.b=all"), /rule ids: .*data-loss/);
    expectOneLine(await project.cli("check", "-", "--format", "html"), /text, markdown, json/);
  });

  test("reads what PowerShell saves as UTF-8, from standard input too", async () => {
    const input = `\ufeff${JSON.stringify(RANGE_SWAP, undefined, 2).replaceAll("\n", "\r\n")}`;
    expect(await project.run(process.execPath, [CLI, "check", "-"], { input })).toMatchObject({
      code: 2,
      output: expect.stringContaining("plan: needs 2 applies"),
    });
  });

  test("the consent that a refusal suggests lifts it", async () => {
    const deletion = planOf("google_sql_database_instance", {
      actions: ["delete"],
      before: { name: "db" },
      after: null,
    });
    project.write("plan.json", JSON.stringify(deletion));
    const { code, output } = await project.cli("check", "plan.json");
    expect(code).toBe(3);
    expect((await project.cli("check", "plan.json", .../pass: (.*)/.exec(output)![1].split(" "))).code).toBe(
      0,
    );
  });
});

describe("plan and deploy", () => {
  test.each<[string[], RegExp]>([
    [["--soak", "google_compute_target_https_proxy.web=soon"], /takes a plain number/],
    [["--soak", "google_sql_database.app=5"], /soakMinutes cannot apply/],
    [["--allow", "google_sql_database.each[a]=data-loss"], /is not a resource's address.*quotes/],
    [["--adopt", "google_compute_address.ip=maybe"], /takes <address>=yes or <address>=no/],
    [["--wait-limit", "-1"], /takes a plain number/],
    [["--var-file", "tmp"], /tmp, which is a folder/],
  ])("name what is wrong with %j", async (options, says) => {
    expectOneLine(await project.deploy(...options), says);
  });

  test.each<[string, string, RegExp]>([
    ["cdktf.json", '{"app": ""}', /cdktf.json has no "app"/],
    ["cdktf.json", '{"app": "node main.js\\u0000"}', /cdktf.json has no "app"/],
    ["cdktf.json", '{"app": "node main.js", "output": "main.js"}', /main\.js/],
    ["main.js", 'fs.writeFileSync(process.env.CDKTF_OUTDIR + "/manifest.json", "{}")', /lists no stacks/],
    ["terraform.prod.tfstate", '{"version": 4, "resources": [null]}', /.*/],
  ])("name what is wrong with a %s of %s", async (file, content, says) => {
    project.code(OLD_RANGES).write(file, content.replace(/^fs/, 'require("fs")'));
    expectOneLine(await project.cli("plan"), says);
  });

  test("name the cause of a failed init", async () => {
    project.code({ resources: OLD_RANGES, overrides: { "terraform.colour": "red" } });
    expectOneLine(await project.cli("plan"), /init failed: .*"colour"/);
  });

  test("name a damaged CDKTF_CONTEXT_JSON, and a variable file by the user's name for it", async () => {
    project.code({ resources: OLD_RANGES, overrides: { "variable.size": { type: "number" } } });
    project.write("mine.tfvars", Buffer.from('\ufeffsize = "large"', "utf16le"));
    expect((await project.cli("plan", "--var-file", "mine.tfvars")).output).toMatch(
      /^Error: mine\.tfvars: Invalid value/,
    );
    project.env.CDKTF_CONTEXT_JSON = "{";
    expectOneLine(await project.cli("plan"), /CDKTF_CONTEXT_JSON is cut short/);
  });

  test("name an unknown stack, a stray variable and a missing Terraform", async () => {
    project.code(OLD_RANGES);
    expectOneLine(await project.cli("plan", "prd"), /no stack "prd"\. Name one of prod/);
    expectOneLine(await project.deploy("--var", "rnage=a"), /"rnage", which none of these stacks declares/);
    project.env.TERRAFORM_BINARY_NAME = "no-such-terraform";
    expectOneLine(await project.deploy(), /Cannot find "no-such-terraform" on PATH\. Install Terraform/);
  });

  test("name a bad option and a bad project", async () => {
    expectOneLine(await project.cli("plan", "--var", "hush"), /^Error: --var takes name=value\.$/);
    expectOneLine(await project.cli("plan", "--var-file", "a.tfvars"), /a.tfvars, which does not exist/);
    project.write("main.js", "");
    expectOneLine(await project.cli("plan"), /wrote no .*manifest.json.*app\.synth\(\)/);
    project.write("main.js", "process.exit(1)");
    expectOneLine(await project.cli("plan"), /The app failed: node main.js/);
    project.write("cdktf.json", "{");
    expectOneLine(await project.cli("plan"), /cdktf.json is cut short/);
    fs.rmSync(project.path("cdktf.json"));
    expectOneLine(await project.cli("plan"), /no cdktf.json here/);
  });
});

test("--help and docs/cli.md name the same options", async () => {
  const helps = await Promise.all(["plan", "check", "deploy"].map((name) => project.cli(name, "--help")));
  const optionsIn = (text: string, line: RegExp) =>
    new Set([...text.matchAll(line)].map(([, option]) => option));
  const docs = fs.readFileSync(`${__dirname}/../../docs/cli.md`, "utf8");
  expect(optionsIn(helps.map(({ stdout }) => stdout).join(""), /^ {2}(--[\w-]+)/gm)).toEqual(
    optionsIn(docs, /^\| `(--[\w-]+)/gm),
  );
  for (const help of helps)
    expect(help).toMatchObject({ code: 0, stdout: expect.stringContaining("Exit codes:") });
});
