/** The texts in the source of lib/, as the compiler reads them. */

import ts from "typescript";
import { filesIn, read } from "./pages";

export interface Literal {
  file: string;
  /** With `…` for each value that is put in. */
  text: string;
  /** The call that it is part of, if that shows it to a user as an error. */
  raisedAt?: string;
}

/** Errors of the commands, and stops of the emitted stacks. */
const RAISES = /^(Failure|Interrupted|Halted|Locked|NoTerraform|writeStopped|.*\.require)$/;

function textOf(node: ts.Node): string | undefined {
  if (ts.isStringLiteralLike(node)) return node.text;
  if (!ts.isTemplateExpression(node)) return undefined;
  return [node.head, ...node.templateSpans.map(({ literal }) => literal)].map(({ text }) => text).join("…");
}

export const LITERALS: Literal[] = filesIn("lib", ".ts").flatMap((file) => {
  const source = ts.createSourceFile(file, read(file), ts.ScriptTarget.Latest);
  const found: Literal[] = [];
  const visit = (node: ts.Node, raisedAt?: string): void => {
    const text = textOf(node);
    if (text !== undefined) found.push({ file, text, raisedAt });
    const raises = ts.isCallOrNewExpression(node) && RAISES.test(node.expression.getText(source));
    node.forEachChild((child) => visit(child, raises ? `${file} ${node.pos}` : raisedAt));
  };
  visit(source);
  return found;
});
