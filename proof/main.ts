/** `npm run proof -- --project <id>`: runs cases against real Google Cloud. See docs/proof.md. */

import { catchInterrupts } from "../lib/deploy/interrupt";
import { command } from "./command";

catchInterrupts();
// A terminal that is closed must not end the clean-up.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);

void command(process.argv.slice(2), {
  env: process.env,
  input: process.stdin,
  write: (text) => process.stdout.write(text),
  logs: "cdktf.out/proof",
  pace: { pollMs: 3000, patienceMs: 10 * 60_000 },
}).then((code) => (process.exitCode = code));
