import { regenerated, rulesAtWork } from "./generated";
import { PAGES, read } from "./pages";

/** A case has one stack and provider 6. The first needs two stacks, and the second provider 7. */
const WITHOUT_A_CASE = ["named-elsewhere", "deletion-policy"];

test.each(PAGES.filter((page) => read(page).includes("<!--")))(
  "%s is not stale. To rewrite it: npm run docs",
  (page) => expect(read(page)).toBe(regenerated(page)),
);

test("each rule's example is a case in which that rule is at work", () => {
  const entries = read("docs/rules.md").split(/^### /m).slice(1);
  const lacking = entries.flatMap((entry) => {
    const [id, name] = [/^`(.*?)`/, /^<!-- example: (.*) -->/m].map((pattern) => pattern.exec(entry)?.[1]);
    return name && rulesAtWork(name).includes(id!) ? [] : [id];
  });
  expect(lacking.sort()).toEqual(WITHOUT_A_CASE.sort());
});
