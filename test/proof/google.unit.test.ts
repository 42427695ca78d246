/** What real Google does and the simulator does not: slow operations, pages, and tokens that expire. */

import { Google } from "../../proof/google";
import { removeAll } from "../../proof/objects";
import { environment } from "../harness/environment";
import { Toolchain } from "../harness/toolchain";
import { Reply } from "../simulator/api";
import { certificateManager } from "../simulator/certificate-manager";
import { create, GLOBAL, google as simulator } from "../simulator/client";
import { compute } from "../simulator/compute";
import { intercept, PACE, refuse, refuseOnce } from "./session";

function client(): Google {
  let tokens = 0;
  const env = environment(simulator.url, "", { binary: "terraform" } as Toolchain);
  return new Google(
    "p",
    env,
    async () => `token-${++tokens}`,
    { ...PACE, patienceMs: 5000 },
    () => undefined,
  );
}

test.each([
  ["global/networks/vpc", {}, "global"],
  [
    "regions/r/subnetworks/nodes",
    { region: "https://www.googleapis.com/compute/v1/projects/p/regions/r" },
    "regions/r",
  ],
])("an operation on %s is polled to its end, and its error is the answer", async (path, place, scope) => {
  const error = { errors: [{ code: "RESOURCE_IN_USE_BY_ANOTHER_RESOURCE", message: "It is in use." }] };
  const answers = [
    { status: "PENDING" },
    { status: "RUNNING" },
    { status: "DONE", httpErrorStatusCode: 400, error },
  ];
  intercept(compute, () => ({ name: "op", ...place, ...answers.shift() }));
  await expect(client().write("DELETE", path)).rejects.toMatchObject({
    isRefusal: true,
    message: "400 RESOURCE_IN_USE_BY_ANOTHER_RESOURCE: It is in use.",
  });
  expect(simulator.calls.at(-1)!.line).toBe(`GET /compute/v1/projects/p/${scope}/operations/op`);
});

test.each([
  [9, true],
  [13, false],
])("Certificate Manager's operation that ends with code %d is a refusal: %s", async (code, isRefusal) => {
  const answers = [{}, { done: true, error: { code, message: "No." } }];
  intercept(certificateManager, () => ({
    name: "projects/123/locations/global/operations/op",
    ...answers.shift(),
  }));
  await expect(client().write("DELETE", "locations/global/certificateMaps/map")).rejects.toMatchObject({
    isRefusal,
  });
  expect(simulator.calls.at(-1)!.line).toBe(
    "GET /certificatemanager/v1/projects/p/locations/global/operations/op",
  );
});

test("an expired token is renewed, and a read that meets an outage is repeated", async () => {
  await create(`${GLOBAL}/networks/vpc`);
  let outages = 2;
  intercept(compute, (_, usual, { headers }) => {
    if (headers.authorization !== "Bearer token-2") refuse(401);
    return outages-- > 0 ? new Reply(502, "<html>") : usual();
  });
  expect(await client().get("global/networks/vpc")).toMatchObject({ name: "vpc" });
});

test("the clean-up reads every page, and finds what appears while it runs", async () => {
  for (const name of ["theirs", "ours-a"]) await create(`${GLOBAL}/networks/${name}`);
  const late = "compute/projects/p/global/networks/ours-late";
  intercept(compute, (line, usual, { query }) => {
    if (/^DELETE .*ours-a$/.test(line))
      simulator.cloud.resources[late] = { name: "ours-late", selfLink: late };
    return /^GET .*\/networks$/.test(line) && query.get("pageToken") !== "a+b="
      ? { nextPageToken: "a+b=" }
      : usual();
  });
  expect(await removeAll(client(), "ours-", () => undefined)).toEqual([]);
  expect(Object.keys(simulator.cloud.resources)).toEqual(["compute/projects/p/global/networks/theirs"]);
});

test("a collection that cannot be listed is reported, and the rest goes", async () => {
  await create(`${GLOBAL}/networks/ours-a`);
  refuseOnce(compute, /aggregated\/addresses/, 1, 403, "forbidden");
  expect(await removeAll(client(), "ours-", () => undefined)).toEqual([
    "the addresses, which cannot be listed: 403 forbidden: Google says otherwise.",
  ]);
  expect(simulator.cloud.resources).toEqual({});
});
