import type { Resources } from "../test/harness/app-spec";
import type { Folder } from "./folder";
import type { Google } from "./google";

/** One thing to find out. It starts from nothing, and all that it makes is removed before the next. */
export interface Trial {
  readonly kind: "Assumption" | "Case";
  readonly name: string;
  /** What it has Terraform make. */
  readonly makes: Resources[];
  run(site: Site): Promise<Finding>;
}

export interface Site {
  readonly google: Google;
  readonly region: string;
  /** The start of every name that this trial may use. */
  readonly prefix: string;
  readonly plain: Folder;
  readonly ours: Folder;
}

/** `unsettled` is for a trial that Google's answers neither bear out nor contradict. */
export type Verdict = "holds" | "differs" | "unsettled";

export interface Finding {
  readonly verdict: Verdict;
  /** What Google answered. */
  readonly lines: string[];
}

export function worstOf(findings: Finding[]): Verdict {
  const has = (verdict: Verdict): boolean => findings.some((one) => one.verdict === verdict);
  return has("differs") ? "differs" : has("unsettled") ? "unsettled" : "holds";
}
