/** Synth cannot ask Google whether an apply that was cut short has left an object, so it says what can. */

import { typeOf } from "../core/address";
import { comes } from "../core/change";
import { type Intent, intentsIn } from "../core/intent";
import type { State } from "../core/state";
import { shellWord } from "../core/words";
import { isInState } from "../google/intents";
import { intentsOf, withIntents } from "../render/intents";
import type { Migration } from "../render/migration";
import { Secrets } from "../terraform/sensitive";

/** The intents whose objects the state lacks. */
function openIn(state: State): Intent[] {
  return intentsIn(state).filter((intent) => !isInState(intent, state));
}

export function aboutIntents(stack: string, state: State): string[] {
  return openIn(state).map(
    ({ at }) =>
      `An apply stopped while it was creating ${at}, so Google may have an object that the state lacks. This adopts it, or removes it if it is no longer wanted: npx cdktf-safe-migrate deploy ${shellWord(stack)}`,
  );
}

/** Each phase notes what it adds. A note is kept until a phase has made its object, or the command line has looked. */
export function notingIntents(migration: Migration, state: State, secrets = new Secrets()): Migration {
  const { phases, configs, changes } = migration;
  // The note is written to a file.
  const isOpen = (intent: Intent): boolean =>
    secrets.redact(JSON.stringify(intent)) === JSON.stringify(intent);
  const noted = configs.map((config, at) =>
    intentsOf(migration, phases[at]?.edits ?? [], config, state).filter(isOpen),
  );
  // The next plan may have the object at another address than the last had.
  const isMade = ({ at, settings: { name } }: Intent): boolean =>
    changes.ofType(typeOf(at)).some((change) => comes(change) && change.after?.name === name) ||
    noted.flat().some((other) => typeOf(other.at) === typeOf(at) && other.settings.name === name);
  const kept = openIn(state).filter((intent) => !isMade(intent));
  const noting = configs.map((config, at) => {
    const own = at < configs.length - 1 ? (noted[at] ?? []) : [];
    return withIntents(withIntents(config, kept, { stored: true }), own, { stored: false });
  });
  return { ...migration, configs: noting };
}
