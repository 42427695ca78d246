/** Google's REST APIs, for what Terraform cannot tell: what is really there, and the answer to one request. */

import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../lib/core/failure";

const BASES = {
  COMPUTE: "https://compute.googleapis.com/compute/v1/",
  CERTIFICATE_MANAGER: "https://certificatemanager.googleapis.com/v1/",
};
const TIMEOUT_MS = 60_000;
const READ_ATTEMPTS = 3;
/** Certificate Manager's operations end with a gRPC code, and no HTTP status. */
const STATUSES: Record<number, number> = { 3: 400, 5: 404, 6: 409, 7: 403, 8: 429, 9: 400, 10: 409, 16: 401 };

/** An error that is about a quota or an organization's policy, whatever its status. */
export const PROJECT_LIMIT = /quota|constraints\//i;

export interface Pace {
  readonly pollMs: number;
  /** How long to wait for one operation, or for something to become free. */
  readonly patienceMs: number;
}

/** The fields of Google's answers that the proof reads. */
export interface Body {
  readonly name: string;
  readonly id?: string;
  readonly fingerprint?: string;
  readonly selfLink?: string;
  readonly IPAddress?: string;
  readonly address?: string;
  readonly state?: string;
  readonly sslCertificates?: string[];
  readonly [field: string]: unknown;
}

interface Status {
  readonly code?: number;
  readonly message?: string;
  readonly errors?: { reason?: string; code?: string; message: string }[];
}

interface Operation {
  readonly name: string;
  readonly status?: string;
  readonly done?: boolean;
  readonly region?: string;
  readonly httpErrorStatusCode?: number;
  readonly error?: Status;
}

/** Google said no, at once or at the end of an operation. */
export class GoogleFailure extends Failure {
  constructor(
    readonly status: number,
    error: Status = {},
  ) {
    const [first] = error.errors ?? [];
    const reason = first?.reason ?? first?.code;
    super(`${status}${reason ? ` ${reason}` : ""}: ${error.message ?? first?.message ?? "no reason given"}`);
  }

  /** It is about the request, and not about the caller, the project or Google's own health. */
  get isRefusal(): boolean {
    return [400, 409, 412].includes(this.status) && !PROJECT_LIMIT.test(this.message);
  }

  /** Asking again will not help. Compute answers 403 for a rate limit too. */
  get isDenial(): boolean {
    return [401, 403].includes(this.status) && !/rate.?limit/i.test(this.message);
  }
}

export class Google {
  private token?: string;

  constructor(
    readonly project: string,
    private readonly env: NodeJS.ProcessEnv,
    private readonly newToken: () => Promise<string>,
    readonly pace: Pace,
    private readonly log: (text: string) => void,
  ) {}

  /** Paths are relative to the project, such as `global/networks/vpc`. */
  async get<T = Body>(path: string): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.request<T>("GET", path);
      } catch (error) {
        const isFinal = error instanceof GoogleFailure && error.status < 500 && error.status !== 429;
        if (isFinal || attempt === READ_ATTEMPTS) throw error;
        await sleep(this.pace.pollMs);
      }
    }
  }

  /** Makes one change, and returns when its operation has succeeded. */
  async write(method: "POST" | "PATCH" | "DELETE", path: string, body?: object): Promise<void> {
    this.log(`${method} ${path} ${JSON.stringify(body) ?? ""}`);
    let operation = await this.request<Operation>(method, path, body);
    const isOver = (): boolean => operation.status === "DONE" || operation.done === true;
    const at = pathOf(operation);
    const poll = async (): Promise<boolean> => ((operation = await this.get<Operation>(at)), isOver());
    if (!isOver() && !(await this.until(poll)))
      throw new Failure(`Google has not finished ${method} ${path}.`);
    const { error, httpErrorStatusCode } = operation;
    if (error) throw new GoogleFailure(httpErrorStatusCode ?? STATUSES[error.code ?? 0] ?? 500, error);
  }

  /** Whether `isSo` comes true before our patience ends, or `signal` does. */
  async until(isSo: () => Promise<boolean>, signal?: AbortSignal): Promise<boolean> {
    const end = Date.now() + this.pace.patienceMs;
    while (!(await isSo())) {
      if (Date.now() >= end || signal?.aborted) return false;
      await sleep(this.pace.pollMs);
    }
    return true;
  }

  private async request<T>(method: string, path: string, body?: object): Promise<T> {
    const api = path.startsWith("locations/") ? "CERTIFICATE_MANAGER" : "COMPUTE";
    // The provider's own variables, so that it and we talk to the same Google.
    const base = this.env[`GOOGLE_${api}_CUSTOM_ENDPOINT`] || BASES[api];
    const send = (token: string): Promise<{ status: number; text: string }> =>
      fetch(`${base}projects/${this.project}/${path}`, {
        method,
        headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      })
        .then(async (response) => ({ status: response.status, text: await response.text() }))
        .catch((error: Error) => {
          throw new Failure(
            `Cannot reach ${new URL(base).host}: ${((error.cause ?? error) as Error).message}`,
          );
        });
    let { status, text } = await send((this.token ??= await this.newToken()));
    // A token lasts an hour at most, and a run may take longer.
    if (status === 401) ({ status, text } = await send((this.token = await this.newToken())));
    const answer = jsonIn(text);
    if (status >= 300 || !answer)
      throw new GoogleFailure(status, answer?.error ?? { message: text.slice(0, 200) });
    return answer as T;
  }
}

/** As the provider polls it. */
function pathOf({ name, region }: Operation): string {
  if (name.startsWith("projects/")) return inProject(name);
  return `${region ? inProject(region) : "global"}/operations/${name}`;
}

/** What follows the project in a link or a full name. */
export function inProject(link: string): string {
  return link.replace(/^.*?projects\/[^/]+\//, "");
}

/** Google's front ends answer some errors in HTML. */
function jsonIn(text: string): { error?: Status } | undefined {
  try {
    return JSON.parse(text) as { error?: Status };
  } catch {
    return undefined;
  }
}
