import { diffOf } from "../../lib/cli/diff";
import { reportMarkdown } from "../../lib/cli/markdown";
import { progressLines } from "../../lib/cli/progress";
import type { Report } from "../../lib/cli/report";
import { Secrets } from "../../lib/terraform/sensitive";
import { lineText } from "../../lib/cli/text";
import { run } from "../harness/process";
import { CLI } from "../harness/project";
import { planOf, RANGE_SWAP } from "./plans";

type Change = Parameters<typeof planOf>[1];

describe("the diff", () => {
  const link = (project: string) => `projects/${project}/global/networks/vpc`;
  const stored = { network: `https://www.googleapis.com/compute/v1/${link("a")}` };

  test.each<[string, Change, string[]]>([
    [
      "matches members by key, in any order",
      {
        before: {
          flags: [
            { name: "a", level: 1 },
            { name: "b", level: 1 },
          ],
        },
        after: {
          flags: [
            { name: "b", level: 2 },
            { name: "a", level: 1 },
          ],
        },
      },
      ['~ flags["b"].level: 1 → 2'],
    ],
    [
      "shows a new order",
      { before: { list: ["a", "b"] }, after: { list: ["b", "a"] } },
      ['~ list: ["a", "b"] → ["b", "a"]'],
    ],
    [
      "takes a zero value for unset",
      { before: { text: "", list: [] }, after: { text: null, list: null } },
      [],
    ],
    ["takes a link for its short form", { before: stored, after: { network: link("a") } }, []],
    [
      "tells one project from another",
      { before: stored, after: { network: link("b") } },
      [`~ network: "${link("a")}" → "${link("b")}"`],
    ],
    [
      "shows an unknown",
      { before: { id: "a" }, after_unknown: { id: true } },
      ['~ id: "a" → (known after apply)'],
    ],
    [
      "leads a replacement with its cause, and leaves out what is merely unknown",
      {
        actions: ["delete", "create"],
        before: { count: 1, id: "a", node_config: [{ image_type: "COS", spot: false }], subnet: "a" },
        after: { count: 2, node_config: [{ spot: true }] },
        after_unknown: { id: true, node_config: [{ image_type: true }], subnet: true },
        replace_paths: [["node_config", 0, "spot"], ["subnet"]],
      },
      ["~ node_config.spot: false → true", '~ subnet: "a" → (known after apply)', "~ count: 1 → 2"],
    ],
    [
      "hides on both sides what is sensitive on one, however short",
      {
        before: { pin: 1, keys: [{ name: "a" }] },
        after: { pin: 2, keys: [{ name: "b" }] },
        after_sensitive: { pin: true, keys: true },
      },
      ["~ pin: (sensitive) → (sensitive)", "~ keys: (sensitive) → (sensitive)"],
    ],
  ])("%s", (_, change, lines) => {
    expect(diffOf(planOf("google_thing", change))[0].lines.map(lineText)).toEqual(lines);
  });
});

test("a secret is found in quotes, and in a resource that does not change", () => {
  const values = { key: 'two\n"lines"' };
  const plan = planOf("google_thing", {
    actions: ["no-op"],
    before: values,
    after: values,
    after_sensitive: { key: true },
  });
  expect(new Secrets().addPlan(plan).redact(`${values.key} or ${JSON.stringify(values.key)}`)).toBe(
    '(sensitive) or "(sensitive)"',
  );
});

test("progress keeps the time taken and drops the id", () => {
  const line = (text: string) => progressLines({ type: "apply_progress", "@message": text });
  expect(line("a.b: Still modifying... [id=hush, 10s elapsed]")).toEqual([
    "a.b: Still modifying... [10s elapsed]",
  ]);
  expect(line("a.b: Creation complete after 2s [id=hush]")).toEqual(["a.b: Creation complete after 2s"]);
});

describe("Markdown", () => {
  const says = 'add "<b>*x*</b>" [a](b) @team #1 `c`';
  const phase = { waits: ["wait"], steps: [{ rule: "rule", at: "a.b", says }] };
  const report: Report = {
    stack: "a_b_c",
    verdict: "phases",
    phases: [phase, phase],
    refusals: [],
    prevented: [],
    unjudged: [],
    warnings: [],
    changes: [{ address: "a.b", action: "update", lines: [{ path: "description", to: '"```"' }] }],
  };

  test("keeps users' text as text, in prose, in the diagram and in the diff", () => {
    expect(reportMarkdown(report).split("\n")).toEqual(
      expect.arrayContaining([
        "### a\\_b\\_c: needs 2 applies",
        '- add "\\<b\\>\\*x\\*\\</b\\>" \\[a\\](b) @&#8203;team #&#8203;1 \\`c\\`.',
        expect.stringMatching(/^ {2}p1\["<b>Phase 1<\/b><br>• add [\w #;/]+"\]$/),
        "  p1 -. wait .-> p2",
        "````diff",
      ]),
    );
  });

  test("lets no formula, line break or icon start in the diagram", () => {
    const steps = [{ ...phase.steps[0], says: "$$x \\n fa:fa-car" }];
    expect(reportMarkdown({ ...report, phases: [{ waits: [], steps }, phase] })).toContain(
      '<br>• #36;#8203;#36;#8203;x #92;#8203;n fa#58;#8203;fa-car"]',
    );
  });

  test("cuts a long diff to fit a comment", () => {
    const text = reportMarkdown({ ...report, changes: Array(5000).fill(report.changes[0]) });
    expect(text.length).toBeLessThan(65_536);
    expect(text).toMatch(/… and \d+ more lines/);
  });
});

test.each([
  ["on a terminal", true, {}, true],
  ["in a pipe", false, {}, false],
  ["in a CI log", false, { CI: "true" }, false],
  ["in a pipe with FORCE_COLOR", false, { FORCE_COLOR: "1" }, false],
  ["with NO_COLOR", true, { NO_COLOR: "1" }, false],
  ["on a dumb terminal", true, { TERM: "dumb" }, false],
])("colour %s", async (_, onTerminal, env, coloured) => {
  const terminal = onTerminal ? ["--import", "data:text/javascript,process.stdout.isTTY=true"] : [];
  const { code, output } = await run(process.execPath, [...terminal, CLI, "check", "-"], {
    env,
    input: JSON.stringify(RANGE_SWAP),
  });
  expect({ code, coloured: output.includes("\x1b[") }).toEqual({ code: 2, coloured });
});
