/** Runs the proof against a simulator, and only ever with the environment that leads there. */

import { Readable } from "node:stream";
import { command, World } from "../../proof/command";
import { Project } from "../harness/project";
import { Simulator } from "../simulator/simulator";
import { GoogleError, Request, Service } from "../simulator/api";

export const ID = "proof-sandbox";
export const PACE = { pollMs: 10, patienceMs: 100 };

export const terminal = (typed: string) => Object.assign(Readable.from([typed]), { isTTY: true });

/** One for a file's tests, which so share a running provider. Each starts with an empty cloud. */
export let project: Project;

export function shareProject(): void {
  beforeAll(async () => (project = await Project.open()));
  afterAll(() => project.close());
  beforeEach(() => project.restore({ cloud: new Simulator().cloud, state: undefined }));
}

export async function prove(args: string[], world: Partial<World> = {}) {
  let output = "";
  const code = await command(args, {
    input: terminal("yes\n"),
    write: (text) => void (output += text),
    logs: project.path("logs"),
    pace: PACE,
    ...world,
    env: { ...project.env, ...world.env },
  });
  return { code, output, report: output.split("\nReport\n")[1] };
}

export const only = (...names: string[]) => ["--project", ID, ...names.flatMap((name) => ["--only", name])];

export const objects = () => Object.keys(project.google.cloud.resources);

/** The simulator's record of the one object whose key matches. */
export const stored = (key: RegExp) =>
  project.google.cloud.resources[objects().find((one) => key.test(one))!];

/** Puts `answer` in front of a simulated service. `line` is the method and the path. `usual` is the service's own answer. */
export function intercept(
  service: Service,
  answer: (line: string, usual: () => any, request: Request) => unknown,
): void {
  const { handle } = service;
  jest
    .spyOn(service, "handle")
    .mockImplementation((cloud, request) =>
      answer(`${request.method} ${request.path}`, () => handle(cloud, request), request),
    );
}

export function refuse(code = 400, reason = "invalid", message = "Google says otherwise."): never {
  throw new GoogleError(code, reason, message);
}

/** Fails the `nth` request that matches, and no other. */
export function refuseOnce(
  service: Service,
  pattern: RegExp,
  nth = 1,
  ...error: Parameters<typeof refuse>
): void {
  intercept(service, (line, usual) => (pattern.test(line) && --nth === 0 ? refuse(...error) : usual()));
}

afterEach(() => jest.restoreAllMocks());
