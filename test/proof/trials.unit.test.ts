/** The tests' cases change. These hold the ones that the proof takes to what is safe in a real project. */

import { prefixed, prefixOf } from "../../proof/names";
import { TYPES } from "../../proof/objects";
import { trialsOf } from "../../proof/options";
import { addressOf } from "../harness/app-spec";

const made = (pauses: boolean) => trialsOf({ pauses }).flatMap(({ makes }) => makes);

test("the clean-up knows every type that is made", () => {
  const types = made(true).flatMap((resources) =>
    Object.values(resources).map((one) => addressOf("", one).slice(0, -1)),
  );
  expect(types.filter((type) => !Object.values(TYPES).some((ending) => ending.test(type)))).toEqual([]);
});

test("every object has a name of the run's that leaves room for deploy's suffixes, and names no project", () => {
  const stacks = made(true).map((resources) => prefixed(resources, `${prefixOf("0123abcd")}99a-`));
  const names = stacks.flatMap((resources) => Object.values(resources).map(([, { name }]) => name));
  expect(names.filter((name) => !/^[a-z0-9-]{1,53}$/.test(name) || name.endsWith("undefined"))).toEqual([]);
  expect(JSON.stringify(stacks)).not.toMatch(/projects\/|"project"|"managed"|"region"/);
});

test("a scheme migration keeps Google's pauses unless told otherwise", () => {
  const soaks = (pauses: boolean) =>
    made(pauses).flatMap(({ app }) => (app?.[1].testPercentages ? [app[1].soakMinutes] : []));
  expect([soaks(true)[0], soaks(false)[0]]).toEqual([undefined, 0]);
});
