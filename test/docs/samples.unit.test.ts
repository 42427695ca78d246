/** Compiles every TypeScript sample of the docs against the built package. */

import * as path from "node:path";
import ts from "typescript";
import { ROOT } from "../harness/toolchain";
import { PAGES, samplesIn } from "./pages";

/** What a sample of a stack takes for given. */
const STACK = `
  import type * as cdktf from "cdktf";
  import type * as safe from "cdktf-safe-migrate";
  import type * as address from "@cdktf/provider-google/lib/compute-address";
  import type * as rule from "@cdktf/provider-google/lib/compute-forwarding-rule";
  declare global {
    const SafeMigrations: typeof safe.SafeMigrations;
    const SafeSqlInstance: typeof safe.SafeSqlInstance;
    const SafeTargetHttpsProxy: typeof safe.SafeTargetHttpsProxy;
    const ComputeAddress: typeof address.ComputeAddress;
    const ComputeForwardingRule: typeof rule.ComputeForwardingRule;
    const stack: cdktf.TerraformStack, backendService: cdktf.TerraformResource, routes: { id: string };
    const subnet: safe.SafeSubnetwork, batchRange: safe.SecondaryRange;
    const cluster: safe.SafeGkeCluster, db: safe.SafeSqlInstance;
    const instanceProps: safe.SafeSqlInstanceProps, ruleProps: rule.ComputeForwardingRuleConfig;
  }`;

const IMPORT = /^import .*\n/gm;

const inAStack = (code: string) => `${code.match(IMPORT)?.join("") ?? ""}
  export function sample(this: typeof stack) {\n${code.replace(IMPORT, "")}}`;

/** The pages whose samples are not part of a stack. */
const FRAMES: Record<string, (code: string) => string> = {
  "docs/adding-a-rule.md": (code) => `
    import { differs, stays } from "../../dist/core/change";
    import { type Rule, runsBefore, stepOf } from "../../dist/core/findings";
    import { isOn } from "../../dist/core/value";
    import { SUBNETWORK } from "../../dist/google/types";
    import type { Case } from "../cases/case";
    import { network, PODS } from "../cases/parts";
    ${code}`,
  "docs/json.md": (code) => `
    import type { Report } from "../../dist/cli/report";
    ${code}
    type Whole<T> = T extends object ? { [Key in keyof T]-?: Whole<T[Key]> } : T;
    export const documented: Whole<Output["stacks"]> = [] as Whole<Report[]>;
    export const printed: Whole<Report[]> = documented;`,
};

test("every TypeScript sample compiles, and the JSON report has the fields that its page gives", () => {
  const samples = PAGES.flatMap((page) =>
    samplesIn(page, "ts").map((code, at) => [
      `${path.basename(page)}-${at + 1}`,
      (FRAMES[page] ?? inAStack)(code),
    ]),
  );
  expect(samples.length).toBeGreaterThan(10);
  const files = new Map(
    [["stack", STACK], ...samples].map(([name, code]) => [path.join(ROOT, `test/docs/${name}.ts`), code]),
  );
  const options = {
    strict: true,
    target: ts.ScriptTarget.ES2023,
    module: ts.ModuleKind.Node16,
    types: ["node", "jest"],
  };
  const host = ts.createCompilerHost(options);
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseNone;
  host.readFile = (file) => files.get(file) ?? ts.sys.readFile(file);
  const program = ts.createProgram([...files.keys()], options, host);
  const errors = [...files.keys()]
    .map((file) => program.getSourceFile(file))
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]);
  expect(ts.formatDiagnostics(errors, host)).toBe("");
});
