import { stripVTControlCharacters } from "node:util";
import { explain } from "../../lib/cli/explain";
import { CONSENTS, INVARIANTS, NORMALISERS, RULES } from "../../lib/google/rules";

afterEach(() => jest.restoreAllMocks());

function printed(id: string): string {
  const write = jest.spyOn(process.stdout, "write").mockReturnValue(true);
  explain(id);
  return stripVTControlCharacters(String(write.mock.lastCall![0]));
}

test("every id that a refusal can name has an entry, with no Markdown left in it", () => {
  const ids = [...RULES, ...NORMALISERS, ...INVARIANTS].map(({ id }) => id);
  for (const id of [...ids, ...CONSENTS, "cannot-hold", "stray-change", "newer-state"]) {
    expect(printed(id)).toMatch(new RegExp(`^${id}\\n\\n.{20,}`));
    expect(printed(id)).not.toMatch(/\*\*|`|<!--|\]\(|^[#|]|\n\n\n/m);
  }
  expect(() => explain("keep_ip")).toThrow(/no rule "keep_ip".*keep-ip/);
});

test("an entry has its example, its table a row at a time, and the pages that it links to", () => {
  const text = printed("prerequisite");
  expect(text).toMatch(/^One apply: .*\n[^]*^We: /m);
  expect(text).toMatch(
    /^ {2}· First: Relax an instance's password policy\n {4}Then: Change its root password$/m,
  );
  expect(text).toMatch(/^ {2}\+ +workload_identity_config[^]*^ {2}Plain Terraform: Error 400[^]*Phase 2/m);
  expect(text).toMatch(/\n\nSee also: .*coverage\.md\n$/);
});
