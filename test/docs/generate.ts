/** `npm run docs` */

import * as fs from "node:fs";
import * as path from "node:path";
import { ROOT } from "../harness/toolchain";
import { regenerated } from "./generated";
import { PAGES } from "./pages";

for (const page of PAGES) fs.writeFileSync(path.join(ROOT, page), regenerated(page));
