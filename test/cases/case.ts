import { allowing, Resources, StackSpec, Using } from "../harness/app-spec";
import type { Project, Snapshot } from "../harness/project";

/** What one apply of an edit on plain L1s does wrong. With nothing here, it succeeds and does no harm. */
export interface Control {
  error?: RegExp;
  harm?: RegExp;
  /** For an apply that succeeds and does no harm, and still leaves the cloud wrong. */
  leaves?: (project: Project) => boolean;
  /** The next plan is not empty. */
  unsettled?: true;
  /** The plan shows changes that are none. */
  shows?: RegExp;
}

/** What we make of an edit. A case has exactly one of the first four. */
interface Expected {
  /** All the steps of each phase, as a resource's name and what the step does: `nodes: update log_config`. */
  phases?: string[][];
  /** It is not refused, and takes any number of applies. */
  migrates?: true;
  /** One apply, and no warning. */
  quiet?: true;
  /** All the rules that refuse it, and perhaps something that they have to say. */
  refused?: (string | RegExp)[];
  /** All the rules that warn of it. */
  warns?: string[];
  /** Something that has to be said of the phases. */
  says?: RegExp;
  /** The rule for which `check` refuses the plain plan, where our stacks put it right. */
  checkRefuses?: string;
  /** What `check` says where a plan cannot tell the edit from a setting that was never declared. */
  checkWarns?: RegExp;
  /** Synth cannot judge it, so the emitted stack stops at plan time. */
  stopsAtPlan?: true;
  /** Whether the cloud is as the user meant it. `start` is how things stood before the edit. */
  reaches?: (project: Project, start: Snapshot) => boolean;
}

/** One edit, what it does on plain L1s, and what we make of it. */
export interface Case extends Expected {
  name: string;
  before: Resources | StackSpec;
  after: Resources | StackSpec;
  /** Something that happens in the cloud after `before` is deployed. The state is refreshed after it. */
  meanwhile?: (project: Project) => unknown;
  /** The state is not refreshed after `meanwhile`. */
  unrefreshed?: true;
  control: Control;
  /** The migration rests on what the last deploy recorded, so that deploy has to be ours. */
  needsRecord?: boolean;
  /** The failed plain apply saves values to the state that Google refused. */
  failureMisleads?: boolean;
  /** The harm that the edit asks for, or that Google leaves no way around. */
  accepts?: RegExp;
  /** For a refused edit: with these consents it migrates. */
  consented?: { allow: [address: string, rule: string][] } & Pick<Case, "accepts" | "reaches">;
  /** The harm that taking the edit back asks for. */
  revertAccepts?: RegExp;
  /** The consents that taking the edit back needs. */
  revertAllows?: [address: string, rule: string][];
  /** The rules that may refuse to take the edit back half way. */
  revertRefused?: string[];
  /** The config does not link objects that Google deletes only in order, so a destroy is a race. */
  destroyRaces?: true;
  /** Fail each write in turn, and revert and destroy after each phase. Other cases get one of each. */
  thorough?: true;
  /** `migrations` where a construct would throw first. */
  using?: Using;
  /** It also runs on provider 7, where this is different. */
  onProvider7?: Expected & Partial<Pick<Case, "control" | "accepts">>;
  /** One of the five reports that the library began with, which the version matrix runs everywhere. */
  founding?: boolean;
}

const VERDICTS = ["phases", "migrates", "quiet", "refused"] as const;
const CONTROL = ["error", "harm", "leaves", "unsettled", "shows"];
const EXPECTED = [...VERDICTS, "warns", "says", "checkRefuses", "checkWarns", "stopsAtPlan", "reaches"];
const KEYS = [
  ...EXPECTED,
  ...["name", "before", "after", "meanwhile", "unrefreshed", "control", "needsRecord", "failureMisleads"],
  ...[
    "accepts",
    "consented",
    "revertAccepts",
    "revertAllows",
    "revertRefused",
    "destroyRaces",
    "thorough",
    "using",
    "onProvider7",
    "founding",
  ],
];

/** Tests are not type-checked, and a misspelt key would drop its assertion. */
export function faultsOf(one: Case): string[] {
  const unknown = (object: object = {}, known: string[]) =>
    Object.keys(object).flatMap((key) => (known.includes(key) ? [] : [`has the unknown key "${key}"`]));
  const checks: [wrong: unknown, fault: string][] = [
    [!one.before || !one.after || !one.control, "needs before, after and control"],
    [VERDICTS.filter((key) => one[key]).length !== 1, `needs exactly one of ${VERDICTS.join(", ")}`],
    [!one.refused && !one.reaches, "needs reaches"],
    [one.refused && Object.keys(one.control ?? {}).length === 0, "is refused, but its control does no wrong"],
    [one.unrefreshed && !one.meanwhile, "is unrefreshed, but has no meanwhile"],
  ];
  return [
    ...unknown(one, KEYS),
    ...unknown(one.control, CONTROL),
    ...unknown(one.consented, ["allow", "accepts", "reaches"]),
    ...unknown(one.onProvider7, [...EXPECTED, "control", "accepts"]),
    ...unknown(one.onProvider7?.control, CONTROL),
    ...checks.flatMap(([wrong, fault]) => (wrong ? [fault] : [])),
  ];
}

/** The case as it goes with a version of the provider. A verdict for that version takes the place of the other. */
export function onProvider(one: Case, version: string): Case {
  const different = version.startsWith("7.") ? (one.onProvider7 ?? {}) : {};
  const dropped = VERDICTS.some((key) => different[key]) ? VERDICTS.map((key) => [key, undefined]) : [];
  return { ...one, ...Object.fromEntries(dropped), ...different };
}

/** The case that a refused one becomes with its consents. */
export function withConsent({ consented, ...one }: Case): Case {
  const { allow, ...expected } = consented!;
  const edit = Object.entries(one).filter(([key]) => !EXPECTED.includes(key));
  return {
    ...(Object.fromEntries(edit) as unknown as Case),
    after: allowing(one.after, allow),
    migrates: true,
    ...expected,
  };
}

export const refusingRules = ({ refused = [] }: Case): string[] =>
  refused.filter((item) => typeof item === "string").sort();

export const refusalTexts = ({ refused = [] }: Case): RegExp[] =>
  refused.filter((item) => typeof item !== "string");
