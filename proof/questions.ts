/** What an assumption asks Google with. It keeps each answer for the report. */

import { Failure } from "../lib/core/failure";
import { interruption, stopIfInterrupted } from "../lib/deploy/interrupt";
import { duration } from "../lib/engine/wording";
import { type Body, type Google, GoogleFailure } from "./google";
import type { Site } from "./trial";

export type Request = Parameters<Google["write"]>;

const NOT_READY = /not.?ready/i;

export class Questions {
  readonly answers: string[] = [];
  readonly region: string;
  private readonly google: Google;

  constructor(private readonly site: Site) {
    this.google = site.google;
    this.region = `regions/${site.region}`;
  }

  name(short: string): string {
    return `${this.site.prefix}-${short}`;
  }

  path(collection: string, short: string): string {
    return `${collection}/${this.name(short)}`;
  }

  link(collection: string, short: string): string {
    return `projects/${this.google.project}/${this.path(collection, short)}`;
  }

  get(path: string): Promise<Body> {
    return this.google.get(path);
  }

  /** A write that only sets the scene. If it fails, the assumption stays unsettled. */
  async prepare(...request: Request): Promise<void> {
    let busy: unknown;
    // The provider too tries again while a subnetwork is not ready.
    const isTaken = (): Promise<boolean> =>
      this.google.write(...request).then(
        () => true,
        (error: Error) => {
          if (!NOT_READY.test(error.message) || !error.message.includes("/subnetworks/")) throw error;
          busy = error;
          return false;
        },
      );
    stopIfInterrupted();
    if (!(await this.google.until(isTaken, interruption))) throw busy;
  }

  async accepts(what: string, ...request: Request): Promise<boolean> {
    try {
      await this.prepare(...request);
      return this.note(`${what}: accepted.`, true);
    } catch (error) {
      if (!(error instanceof GoogleFailure && error.isRefusal)) throw error;
      return this.note(`${what}: refused with ${error.message.replaceAll(this.name(""), "")}`, false);
    }
  }

  /** That Google was busy does not show that it never takes the request. */
  async refuses(what: string, ...request: Request): Promise<boolean> {
    if (await this.accepts(what, ...request)) return false;
    const answer = this.answers.at(-1) ?? "";
    if (NOT_READY.test(answer)) throw new Failure(answer);
    return true;
  }

  async becomes(what: string, path: string, state: string): Promise<boolean> {
    const start = Date.now();
    let last: string | undefined;
    await this.google.until(async () => (last = (await this.get(path)).state) === state, interruption);
    return this.note(`${what} is ${last} after ${duration(Date.now() - start)}.`, last === state);
  }

  note(answer: string, result: boolean): boolean {
    this.answers.push(answer);
    return result;
  }
}
