/** A case's edit as a diff, in Terraform's names. It has only what changes. */

import { Case } from "../cases/case";
import { addressOf, stackOf } from "../harness/app-spec";

const snake = (name: string) => name.replace(/[A-Z]/g, "_$&").toLowerCase();
const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;
const entriesOf = (value: object) => Object.entries(value).filter(([, item]) => item !== undefined);

function hcl(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(hcl).join(", ")}]`;
  if (isObject(value))
    return `{ ${entriesOf(value)
      .map(([name, item]) => `${snake(name)} = ${hcl(item)}`)
      .join(", ")} }`;
  const reference = /^\$\{([^}]*)\}$/.exec(String(value))?.[1];
  return reference ?? (String(value).includes("-----BEGIN") ? '"…"' : JSON.stringify(value));
}

/** A line for each setting, and for each of a list of blocks. `whole` tells apart keys and certificates, which are not shown. */
function settingsOf(value: unknown, path = ""): { line: string; whole: string }[] {
  const setting = (line: string, item: unknown) => ({ line, whole: path + JSON.stringify(item) });
  if (isObject(value) && !Array.isArray(value))
    return entriesOf(value).flatMap(([name, item]) => settingsOf(item, (path && `${path}.`) + snake(name)));
  if (Array.isArray(value) && value.some(isObject))
    return value.map((block) => setting(`${path} ${hcl(block)}`, block));
  return [setting(`${path} = ${hcl(value)}`, value)];
}

export function editOf({ before, after }: Case): string[] {
  const [old, wanted] = [before, after].map(
    (stack) =>
      new Map(
        Object.entries(stackOf(stack).resources).map(([id, spec]) => {
          const { soakMinutes, ...props } = spec[1];
          return [addressOf(id, spec), settingsOf(props)];
        }),
      ),
  );
  return [...new Set([...old.keys(), ...wanted.keys()])].flatMap((address) => {
    const [from, to] = [old.get(address), wanted.get(address)];
    if (!from || !to) return [`${from ? "-" : "+"} ${address}`];
    const only = (sign: string, these: typeof from, others: typeof from) =>
      these
        .filter(({ whole }) => !others.some((other) => other.whole === whole))
        .map(({ line }) => `${sign}   ${line}`);
    const lines = [...only("-", from, to), ...only("+", to, from)];
    return lines.length > 0 ? [`  ${address}`, ...lines] : [];
  });
}
