/** The sentences that synth and the command line share. */

import { isSoak, type Phase, type Refusal } from "../core/step";
import { shellWord } from "../core/words";

export function phaseName(stack: string, index: number, count: number): string {
  return index === count - 1 ? stack : `${stack}-phase-${index + 1}`;
}

export function consentTo({ rule, at, consentable }: Refusal): string | undefined {
  return consentable ? `To go ahead anyway, consent to "${rule}" on ${at} with allow.` : undefined;
}

export function refusalText(refusal: Refusal): string {
  return [`Refused (${refusal.rule}): ${refusal.breaks}`, refusal.instead, consentTo(refusal) ?? []]
    .flat()
    .join("\n");
}

export function duration(milliseconds: number): string {
  const seconds = Math.ceil(milliseconds / 1000);
  return seconds < 120 ? `${seconds} s` : `${Math.ceil(seconds / 60)} min`;
}

/** What a phase still has to wait for, until when, and what the user has to do. */
export function waitsOf({ waits }: Phase, now = Date.now()): string[] {
  const sentences = waits
    .filter((wait) => isSoak(wait) || !wait.met)
    .map((wait) => [waitText(wait, now), wait.todo].filter(Boolean).join(". "));
  return [...new Set(sentences)];
}

function waitText(wait: Phase["waits"][number], now: number): string {
  if (!isSoak(wait)) return `wait until ${wait.says}`;
  if (!wait.endsAt) return `wait ${duration(wait.minutes * 60_000)} for ${wait.says}`;
  return `wait ${duration(Date.parse(wait.endsAt) - now)} more, until ${wait.endsAt}, for ${wait.says}`;
}

/** Each phase's waits and steps, a line each. */
export function linesOf(phase: Phase): string[] {
  const steps = phase.steps.map(({ says, interrupts, irreversible }) => {
    const notes = [interrupts, irreversible && `Cannot be undone: ${irreversible}`].filter(
      (note) => note !== undefined,
    );
    return notes.length > 0 ? `${says}. ${notes.join(" ")}` : says;
  });
  return [...waitsOf(phase), ...(steps.length > 0 ? steps : ["apply the edits that need no wait"])];
}

/** What synth says about a migration. Nothing, if it is one apply with nothing to announce. */
export function summaryOf(stack: string, phases: Phase[]): string | undefined {
  if (phases.length < 2) {
    const announced = phases
      .flatMap(({ steps }) => steps)
      .filter(({ interrupts, irreversible }) => interrupts ?? irreversible);
    return phases[0] && announced.length > 0
      ? linesOf({ ...phases[0], steps: announced }).join("\n")
      : undefined;
  }
  const listing = phases.flatMap((phase, index) => [
    `  ${phaseName(stack, index, phases.length)}`,
    ...linesOf(phase).map((line) => `    ${line}`),
  ]);
  return [
    `${stack} needs ${phases.length} applies:`,
    ...listing,
    `Run: npx cdktf deploy ${shellWord(`${stack}{,-phase-*}`)}`,
  ].join("\n");
}
