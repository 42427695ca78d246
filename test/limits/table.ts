import { Unknown } from "../../lib/core/value";
import { problemsOf } from "../../lib/google/limits/limits";

export const UNKNOWN = new Unknown();

/** A name, the attributes, and a pattern for each problem that they have. */
export type Row = [string, Record<string, unknown>, ...RegExp[]];

export function checkRows(type: string, rows: Row[]): void {
  for (const [name, attributes, ...expected] of rows) {
    test(`${expected.length > 0 ? "rejects" : "accepts"} ${name}`, () => {
      expect(problemsOf(type, attributes)).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
    });
  }
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
