/** One run in a project: its trials, and the removal of all that they make. */

import { Failure } from "../lib/core/failure";
import { interruption, stopIfInterrupted } from "../lib/deploy/interrupt";
import { Folder, type Setting } from "./folder";
import { Google, GoogleFailure, type Pace } from "./google";
import { prefixOf, runOf, STEM } from "./names";
import { checkMayDelete, lastOf, objectsUnder, removeAll } from "./objects";
import { cleanUpCommand, findingText, summary } from "./text";
import type { Finding, Trial } from "./trial";

export const EXIT = { ok: 0, error: 1, differs: 2, leftovers: 3 } as const;

const SIGN_IN = "Sign in with: gcloud auth application-default login";

export class Proof {
  private readonly google: Google;

  constructor(
    private readonly setting: Setting,
    pace: Pace,
    private readonly say: (text: string) => void,
  ) {
    const signIn = new Folder(setting, "token");
    let asking: Promise<string> | undefined;
    // The two sides of a case may find out together that the token has expired.
    const newToken = (): Promise<string> => (asking ??= signIn.token().finally(() => (asking = undefined)));
    this.google = new Google(setting.project, setting.env, newToken, pace, setting.log);
  }

  /** Only reads. Returns the paths of what each run has in the project. */
  async survey(): Promise<Map<string, string[]>> {
    const runs = new Map<string, string[]>();
    const objects = await objectsUnder(this.google, STEM).catch((error: Error) => this.cannotStart(error));
    for (const path of objects.keys()) {
      const run = runOf(lastOf(path));
      if (run) runs.set(run, [...(runs.get(run) ?? []), path]);
    }
    return runs;
  }

  async run(run: string, trials: Trial[]): Promise<number> {
    const { setting, google, say } = this;
    const { project, region } = setting;
    for (const other of (await this.survey()).keys()) {
      if (other === run)
        throw new Failure(`${project} has objects with this run's names. Run the command again.`);
      say(`Run ${other} has objects here. Unless it is still going, run: ${cleanUpCommand(project, other)}`);
    }
    try {
      // Google turns down a region that it does not have.
      await google.get(`regions/${region}/subnetworks`);
      await checkMayDelete(google, region, prefixOf(run));
    } catch (error) {
      this.cannotStart(error as Error);
    }

    const [plain, ours] = [new Folder(setting, "plain"), new Folder(setting, "ours")];
    const findings = new Map<Trial, Finding>();
    let isClean = true;
    this.answerInterrupts();
    for (const [index, trial] of trials.entries()) {
      if (interruption.aborted || !isClean) break;
      say(`\n[${index + 1}/${trials.length}] ${trial.kind}: ${trial.name}`);
      const finding = await trial
        .run({ google, region, prefix: `${prefixOf(run)}${index + 1}`, plain, ours })
        .catch((error: Error): Finding => this.unsettled(error));
      // What an interrupted command says is not Google's answer.
      if (!interruption.aborted) {
        findings.set(trial, finding);
        say(findingText(finding));
      }
      isClean = await this.remove(run);
    }
    say(`\n${summary(trials, findings)}`);
    this.sayWhatIsLeft(run, isClean, interruption.aborted);
    if (!isClean) return EXIT.leftovers;
    if (findings.size < trials.length) return EXIT.error;
    return [...findings.values()].every(({ verdict }) => verdict === "holds") ? EXIT.ok : EXIT.differs;
  }

  async cleanUp(run: string): Promise<number> {
    this.answerInterrupts();
    const isClean = await this.remove(run);
    this.sayWhatIsLeft(run, isClean, true);
    return isClean ? EXIT.ok : EXIT.leftovers;
  }

  private answerInterrupts(): void {
    const text =
      "Interrupted. What was made is removed first, which takes some minutes. Please let it finish.";
    interruption.addEventListener("abort", () => this.say(text));
  }

  private async remove(run: string): Promise<boolean> {
    const problems = await removeAll(this.google, prefixOf(run), this.say);
    for (const problem of problems) this.say(`  Not removed: ${problem}`);
    return problems.length === 0;
  }

  private sayWhatIsLeft(run: string, isClean: boolean, wasCutShort: boolean): void {
    const command = cleanUpCommand(this.setting.project, run);
    if (!isClean)
      this.say(
        `\nOBJECTS MAY BE LEFT, and may cost money. Put right what "Not removed" names above, then run:\n  ${command}`,
      );
    else if (wasCutShort)
      this.say(
        `\nGoogle lists nothing of run ${run}. A create that was cut short may yet finish, so in a few minutes run:\n  ${command}`,
      );
    else this.say(`\nGoogle lists nothing of run ${run}.`);
  }

  private unsettled(error: Error): Finding {
    this.setting.log(error.stack ?? error.message);
    return { verdict: "unsettled", lines: [`Could not be tried: ${error.message}`] };
  }

  private cannotStart(error: Error): never {
    stopIfInterrupted();
    if (!(error instanceof Failure)) throw error;
    const { project } = this.setting;
    const status = error instanceof GoogleFailure ? error.status : undefined;
    const advice = /has not been used|is disabled|accessNotConfigured/.test(error.message)
      ? `Enable the APIs with: gcloud services enable compute.googleapis.com certificatemanager.googleapis.com --project ${project}`
      : status === 401 || /credentials|oauth2/i.test(error.message)
        ? SIGN_IN
        : status === 403 || status === 404
          ? "Check the project's id, and that you have the roles that docs/proof.md lists."
          : "";
    throw new Failure(
      `Cannot work in project ${project}, so nothing was changed. ${error.message}\n${advice}`.trim(),
    );
  }
}
