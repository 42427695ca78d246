/** A certificate or a backend in one stack, and its user in another. */

import { www, wwwRenewed } from "../fixtures/certificates";
import { succeeds } from "../harness/process";
import { Project } from "../harness/project";

/** The stacks are linked by CDKTF's own references. Each version has its object under another id and name. */
const APP = `
const { App, TerraformStack } = require("cdktf");
const google = (name) => Object.values(require("@cdktf/provider-google/lib/" + name));
const make = (name, ...args) => new (google(name).find((one) => one.tfResourceType))(...args);
const { provider, library, certificate, backend, pair } = require("./edit.json");
const app = new App();
const [shared, edge] = ["shared", "edge"].map((name) => {
  const stack = new TerraformStack(app, name);
  make("provider", stack, "google", { project: "acme-prod", region: "europe-west1" });
  stack.addOverride("terraform.required_providers.google.version", provider);
  if (library) require("cdktf-safe-migrate").SafeMigrations.of(stack);
  return stack;
});
const tls = make("compute-ssl-certificate", shared, certificate, { name: certificate, ...pair });
const service = make("compute-backend-service", shared, backend, { name: backend });
const routes = make("compute-url-map", edge, "routes", { name: "routes", defaultService: service.id });
const proxy = make("compute-target-https-proxy", edge, "web", { name: "web", urlMap: routes.id, sslCertificates: [tls.id] });
make("compute-global-forwarding-rule", edge, "front", { name: "front", target: proxy.id, portRange: "443" });
app.synth();
`;
const BEFORE = { certificate: "www", backend: "blue", pair: www };

describe.each([
  [
    "certificate",
    { certificate: "renewed", pair: wwwRenewed },
    "sslCertificates/www",
    "sslCertificates/renewed",
  ],
  ["backend", { backend: "green" }, "backendServices/blue", "backendServices/green"],
])("a %s that another stack uses is replaced", (_, edit, old, wanted) => {
  const code = (project: Project, version: object, library: boolean) => {
    project.write("main.js", APP);
    project.write("edit.json", JSON.stringify({ provider: project.tools.provider, library, ...version }));
    return project;
  };
  const edited = async (project: Project, library: boolean) => {
    await succeeds(code(project, BEFORE, library).applyAll());
    project.google.forget();
    return code(project, { ...BEFORE, ...edit }, library);
  };

  test("plain applies fail", () =>
    Project.use(async (project) => {
      expect((await (await edited(project, false)).applyAll()).output).toMatch(
        /Error 400.*already being used/,
      );
    }));

  test("the emitted stacks stop before any write, and deploy takes the stacks in turn", () =>
    Project.use(async (project) => {
      await edited(project, true);
      expect(await project.applyAll()).toMatchObject({
        code: 1,
        output: expect.stringMatching(/named-elsewhere.*deploy shared edge/),
      });
      expect(project.google.writes).toEqual([]);

      await succeeds(project.deploy("--soak", "google_compute_target_https_proxy.web=0"));
      expect([project.live(old), project.live(wanted)]).toEqual([undefined, expect.anything()]);
      expect([...project.google.refused, ...project.google.harm]).toEqual([]);
      await project.expectSettled();
    }));
});
