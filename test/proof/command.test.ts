import * as fs from "node:fs";
import * as path from "node:path";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { run, Running } from "../harness/process";
import { ROOT } from "../harness/toolchain";
import { certificateManager } from "../simulator/certificate-manager";
import { compute } from "../simulator/compute";
import {
  ID,
  intercept,
  objects,
  only,
  project,
  prove,
  refuse,
  refuseOnce,
  shareProject,
  terminal,
} from "./session";

shareProject();

const QUICK = only("cannot be renamed");
const runIn = (output: string) => /--clean-up (\w+)/.exec(output)![1];

function addNetwork(name: string): string {
  const link = `projects/${ID}/global/networks/${name}`;
  project.google.cloud.resources[`compute/${link}`] = {
    name,
    selfLink: `https://www.googleapis.com/compute/v1/${link}`,
  };
  return `compute/${link}`;
}

test.each<[string, string[], object, RegExp]>([
  [
    "no project",
    [],
    { env: { GOOGLE_PROJECT: ID, CLOUDSDK_CORE_PROJECT: ID } },
    /'--project <id>' not specified/,
  ],
  ["a project's name", ["--project", "My Project"], {}, /not a project id/],
  ["a project's number", ["--project", "123456789012"], {}, /not a project id/],
  ["a zone", [...QUICK, "--region", "europe-west1-b"], {}, /not a region/],
  ["an unknown trial", only("databases"), {}, /Nothing has "databases".*\n +Assumption: /],
  ["part of a run's id", ["--project", ID, "--clean-up", "ab"], {}, /not a run's id/],
  ["an empty run id", ["--project", ID, "--clean-up", ""], {}, /not a run's id/],
  ["CI", QUICK, { env: { CI: "true" } }, /never runs in CI/],
  ["Jenkins", QUICK, { env: { JENKINS_URL: "x" } }, /never runs in CI/],
  ["a yes from a pipe", QUICK, { input: Readable.from(["yes\n"]) }, /only at a terminal/],
  ["no Terraform", QUICK, { env: { TERRAFORM_BINARY_NAME: "not-installed" } }, /Cannot find "not-installed"/],
  ["no", QUICK, { input: terminal("no\n") }, /1 +1 +google_compute_network\n[^]*costs money[^]*Not approved/],
  ["y", QUICK, { input: terminal("y\n") }, /Not approved/],
  ["no answer", QUICK, { input: terminal("") }, /Not approved/],
])("Google hears nothing after %s", async (_, args, world, says) => {
  expect(await prove(args, world)).toMatchObject({ code: 1, output: expect.stringMatching(says) });
  expect(project.google.calls).toEqual([]);
});

test.each([
  [compute, 401, "Request had invalid authentication credentials.", /gcloud auth application-default login/],
  [compute, 403, "Required 'compute.forwardingRules.list' permission.", /the roles that/],
  [compute, 404, "The resource 'projects/proof-sandbox' was not found", /Check the project's id/],
  [
    certificateManager,
    403,
    "The API has not been used in project 1 before or it is disabled.",
    /services enable/,
  ],
])("a project that cannot be read gets no write: %#", async (service, status, message, advice) => {
  intercept(service, () => refuse(status, "reason", message));
  const { code, output } = await prove(QUICK);
  expect(output).toContain(`so nothing was changed. ${status} reason: ${message}`);
  expect(output).toMatch(advice);
  expect({ code, writes: project.google.writes }).toEqual({ code: 1, writes: [] });
});

test("somebody who may create and may not delete creates nothing", async () => {
  refuseOnce(certificateManager, /^DELETE/, 1, 403, "forbidden", "Permission 'certmaps.delete' denied.");
  const { code, output } = await prove(QUICK);
  expect(output).toMatch(/nothing was changed.*certmaps.delete/);
  expect({ code, made: project.google.writes.filter((line) => !/^DELETE .*-none$/.test(line)) }).toEqual({
    code: 1,
    made: [],
  });
});

test("what the run did not make stays, whatever its name, and the token reaches no log", async () => {
  const others = ["vpc", "safe-migrate-proof-vpc", "safe-migrate-proof-00000000-1-vpc"].map(addNetwork);
  const { code, output } = await prove(QUICK);
  expect(output).toContain("Run 00000000 has objects here");
  expect({ code, left: objects() }).toEqual({ code: 0, left: others });
  expect(project.read(`logs/${runIn(output)}.log`)).not.toContain(project.env.GOOGLE_OAUTH_ACCESS_TOKEN);
});

test("a delete that fails at first is tried again", async () => {
  refuseOnce(compute, /^DELETE .*-nodes$/);
  const { code, output } = await prove(QUICK);
  expect(output).toMatch(/Not removed yet, so trying again/);
  expect({ code, left: objects() }).toEqual({ code: 0, left: [] });
});

test("a delete that keeps failing stops the run, and the command that it prints removes the rest", async () => {
  const other = addNetwork("safe-migrate-proof-00000000-1-vpc");
  intercept(compute, (line, usual) => (/^DELETE .*-vpc$/.test(line) ? refuse(403, "forbidden") : usual()));
  const { code, output } = await prove(only("cannot be renamed", "can be used again"));
  expect(output).toMatch(/Not removed: global\/networks\/\S+ 403[^]*Not run: 1[^]*OBJECTS MAY BE LEFT/);
  expect({ code, left: objects().length }).toEqual({ code: 3, left: 2 });

  jest.restoreAllMocks();
  const printed = output.trim().split("npm run proof -- ").at(-1)!.split(" ");
  const listed = await prove(printed.slice(0, -1));
  expect(listed).toMatchObject({ code: 3, output: expect.stringContaining(printed.join(" ")) });
  expect(await prove(printed, { input: terminal("no\n") })).toMatchObject({ code: 1 });
  expect(objects()).toHaveLength(2);
  expect(await prove(printed)).toMatchObject({ code: 0 });
  expect(objects()).toEqual([other]);
});

/** The script of package.json, in a process group of its own as at a terminal. */
function start(args: string[]) {
  const main = ["--require", require.resolve("tsx/cjs"), path.join(ROOT, "proof/main.ts")];
  project.write("terminal.js", "process.stdin.isTTY = true;");
  const asTerminal = ["--require", project.path("terminal.js")];
  return project.run(process.execPath, [...asTerminal, ...main, ...args], { input: "yes\n", detached: true });
}

const reached = (held: Promise<() => void>, running: Running) =>
  Promise.race([held, running.then(({ output }) => Promise.reject(new Error(`It ended early:\n${output}`)))]);

test("Ctrl-C in the middle of a deploy, and again during the clean-up, leaves nothing", async () => {
  const reserving = project.google.holdNextWrite(/^POST .*addresses$/);
  const deleting = project.google.holdNextWrite(/^DELETE .*-kept-ip$/);
  const running = start(only("from some ports to all", "a URL map is swapped"));
  for (const held of [reserving, deleting]) {
    const release = await reached(held, running);
    process.kill(-running.child.pid!, "SIGINT");
    while (!running.outputSoFar().includes("Interrupted.")) await sleep(10);
    release();
  }
  const { code, output } = await running;
  expect(output).toMatch(/Not run: 2[^]*Google lists nothing/);
  expect({ code, left: objects() }).toEqual({ code: 1, left: [] });
  expect(fs.readdirSync(project.env.TMPDIR).filter((name) => name.startsWith("cdktf-safe"))).toEqual([]);
});

test("after a hard kill, the command that was announced removes what no state knows", async () => {
  const reserving = project.google.holdNextWrite(/^POST .*addresses$/);
  const running = start([...only("IP of an internal rule"), "--region", "us-east1"]);
  const release = await reached(reserving, running);
  running.child.kill("SIGKILL");
  const { output } = await running;
  release();
  const cleaned = await prove(["--project", ID, "--clean-up", runIn(output)]);
  expect(cleaned).toMatchObject({
    code: 0,
    output: expect.stringMatching(/regions\/us-east1\/addresses\/\S+-kept/),
  });
  expect(objects()).toEqual([]);
});

test("the proof type-checks", async () => {
  const args = [require.resolve("typescript/bin/tsc"), "--project", "proof"];
  expect(await run(process.execPath, args, { cwd: ROOT })).toMatchObject({ code: 0, output: "" });
});
