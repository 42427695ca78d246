/** A gap in the rules costs a refusal, ours or Google's, and never harm. */

import * as fs from "node:fs";
import * as path from "node:path";
import { GOOGLE } from "../../lib/engine/verdict";
import { fromState } from "../../lib/synth/migration";
import { readStateFile } from "../../lib/terraform/state-file";
import { Case } from "../cases/case";
import { knowing, migrations, orderingRules, without } from "../engine/without-rule";
import { begin } from "../harness/control";
import { Project } from "../harness/project";
import { recordingOf } from "../harness/recording";
import { asRecorded, inputsOf, shapeOf, verdictOf } from "../harness/replay";

const all = migrations();

/** Applies the phases that an engine with no such rule gives, up to the first that fails. */
async function harmWithout(rule: string, one: Case): Promise<string[]> {
  let harm: string[] = [];
  await Project.use(async (project) => {
    await begin(project, one);
    await project.code(one.after, "plain").synth();
    const [recording, file] = [recordingOf(one), path.join(project.folder("prod"), "cdk.tf.json")];
    const stack = { ...inputsOf(one, recording).stack, config: JSON.parse(fs.readFileSync(file, "utf8")) };
    const state = readStateFile(project.path("terraform.prod.tfstate"));
    const { configs } = asRecorded(recording, () =>
      knowing(without(rule), () => fromState(stack, state, {})),
    );
    expect(configs).not.toEqual([]);
    for (const config of configs) {
      fs.writeFileSync(file, JSON.stringify(config));
      if ((await project.apply("prod")).code !== 0) break;
    }
    harm = project.google.harm;
  });
  return harm;
}

/** A normaliser may have no step to its name. */
function changesVerdict(rule: string, one: Case): boolean {
  const verdict = () => JSON.stringify(shapeOf(verdictOf(one, "synth")));
  return GOOGLE.normalisers.some(({ id }) => id === rule) && verdict() !== knowing(without(rule), verdict);
}

test.each(orderingRules(all))("with %s switched off, its cases do no harm", async (rule) => {
  const cases = all
    .filter(({ one, rules }) => rules.has(rule) || changesVerdict(rule, one))
    .map(({ one }) => one);
  expect(cases).not.toEqual([]);
  const harmed: Record<string, string[]> = {};
  for (const one of cases) {
    const { refusals, phases, assumptions } = knowing(without(rule), () => verdictOf(one, "synth"));
    if (refusals.length > 0) continue;
    const isPlain =
      phases.length === 1 &&
      phases[0].edits.length === 0 &&
      !assumptions.some(({ that }) => that === "passes");
    if (isPlain && recordingOf(one).control.harm.length === 0) continue;
    const harm = await harmWithout(rule, one);
    const unasked = harm.filter((text) => !one.accepts?.test(text));
    if (unasked.length > 0) harmed[one.name] = unasked;
  }
  expect(harmed).toEqual({});
});
