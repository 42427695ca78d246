import { mergedOptions } from "../core/change";
import { automaticVariables, checkVariables, type Inputs } from "./inputs";
import { withPrivateFolder } from "./private-folder";
import { Runner } from "./runner";
import { type LoadedStack, loadStacks } from "./stacks";

/** Gives `work` a runner for each of the named stacks, or for all, each after those that it depends on. */
export function withRunners<T>(
  names: string[],
  given: Inputs,
  { readOnly }: { readOnly: boolean },
  work: (runners: Runner[]) => Promise<T>,
): Promise<T> {
  return withPrivateFolder(async (folder) => {
    const inputs = { ...given, variables: [...automaticVariables(), ...given.variables] };
    const stacks = await loadStacks(names, folder, inputs);
    checkVariables(
      stacks.map(({ config }) => config),
      inputs,
    );
    return work(
      stacks.map(
        (stack, at) =>
          new Runner(withOptions(stack, inputs, stacks.length > 1), inputs, folder, readOnly, at),
      ),
    );
  });
}

function withOptions(stack: LoadedStack, { options: given = {} }: Inputs, isShared: boolean): LoadedStack {
  const options = { ...stack.settings.options };
  for (const [at, more] of Object.entries(given))
    options[at] = { ...mergedOptions(options[at], more), isShared };
  return { ...stack, settings: { ...stack.settings, options } };
}
