/** What makes a folder the user's: its variables, workspace, backend, lock file and override files. */

import * as fs from "node:fs";
import { succeeds } from "../harness/process";
import { direct, toolchain } from "../harness/toolchain";
import { database, network, PODS, PODS_V2 } from "./edits";
import { PlainFolder } from "./plain-folder";

const SUBNET = `
variable "range" { default = "unused" }
variable "cidr" {}

/* A brace in a comment: { */
resource "google_compute_network" "vpc" {
  name                    = "vpc-\${terraform.workspace}"
  auto_create_subnetworks = false
}

resource "google_compute_subnetwork" "nodes" {
  name          = "replaced-by-the-override"
  network       = google_compute_network.vpc.id
  ip_cidr_range = trimspace(file("../cidr.txt"))
  description   = <<-EOT
    $\${kept} "as" it is %{if var.cidr != ""}written%{endif}
  EOT
  secondary_ip_range {
    range_name    = var.range
    ip_cidr_range = var.cidr
  }
}

resource "terraform_data" "note" {
  triggers_replace = var.range
  provisioner "local-exec" {
    command = "echo \${var.range} > range.txt"
  }
}`;
const variables = ({ name, cidr }: typeof PODS) => `range = "${name}"\ncidr = "${cidr}"\n`;

test("a folder migrates with its own workspace, backend settings, variables and overrides, as Windows saves them", () =>
  PlainFolder.use(async (folder) => {
    const { project } = folder;
    project.write("cidr.txt", "10.0.0.0/20\n");
    folder.write("override.tf", 'resource "google_compute_subnetwork" "nodes" {\n  name = "nodes"\n}\n');
    folder.write("backend.tf.json", JSON.stringify({ terraform: [{ backend: [{ local: [{}] }] }] }));
    folder
      .write("main.tf", `\ufeff${SUBNET.replaceAll("\n", "\r\n")}\r\n`)
      .write("terraform.tfvars", variables(PODS));
    await succeeds(folder.terraform("init", "-backend-config=workspace_dir=../states"));
    await succeeds(folder.terraform("workspace", "new", "prod"));
    await succeeds(folder.apply());
    fs.rmSync(`${folder.dir}/range.txt`);

    const files = folder.write("terraform.tfvars", variables(PODS_V2)).files();
    expect(await folder.cli("plan")).toMatchObject({
      code: 2,
      output: expect.stringMatching(/^infra: needs 2 applies/),
    });
    expect(folder.files()).toEqual(files);
    await succeeds(folder.deploy());
    expect([project.ranges(), project.google.refused]).toEqual([["pods-v2"], []]);
    expect(folder.files()).toEqual({ ...files, "infra/range.txt": "pods-v2\n" });
    expect(project.read("states/prod/terraform.tfstate")).not.toContain("safe_migrate");
    await succeeds(folder.terraform("plan", "-detailed-exitcode"));
    expect(fs.readdirSync(project.path("tmp"))).toEqual([]);
  }));

test("a folder that OpenTofu has locked runs on OpenTofu, with the bucket and the provider of its last init", () =>
  PlainFolder.use(
    async (folder) => {
      const { project } = folder;
      delete project.env.TERRAFORM_BINARY_NAME;
      folder.write("backend.tf", 'terraform {\n  backend "gcs" {}\n}\n');
      const backend = ["bucket=states", `storage_custom_endpoint=${project.google.url}/storage/v1/`];
      await folder.start(network([PODS]), ...backend.map((setting) => `-backend-config=${setting}`));
      await folder.write("main.tf", network([PODS_V2])).expectMigrates();
      expect(project.ranges()).toEqual(["pods-v2"]);
    },
    direct(toolchain("opentofu=1.11.5")),
  ));

test("a folder that has had no init is planned and left as it is, and its mistakes are named", () =>
  PlainFolder.use(async (folder) => {
    const files = folder.write("main.tf", network([PODS])).files();
    expect((await succeeds(folder.cli("plan"))).output).toContain(
      "+ module.net.module.subnets.google_compute_subnetwork",
    );
    expect(folder.files()).toEqual(files);
    expect(await folder.cli("plan", "prod")).toMatchObject({
      code: 1,
      output: expect.stringContaining('no stack "prod"'),
    });
    expect(await folder.write("main.tf", 'resource "a" "b" {\n  c =\n}\n').cli("plan")).toMatchObject({
      code: 1,
      output: expect.stringMatching(/^Error: Cannot read main\.tf: .*main\.tf:2.*\n$/),
    });
  }));

test("check sees into a saved plan's modules, and gives the file and line of each finding", () =>
  PlainFolder.use(async (folder) => {
    const checked = async (hcl: string, ...args: string[]) => {
      await succeeds(folder.write("main.tf", hcl).terraform("plan", "-out=tfplan"));
      return folder.cli("check", "tfplan", ...args);
    };
    await folder.start(network([PODS]) + database({}));
    expect((await succeeds(checked(network([PODS]) + database({})))).output).toBe(
      "tfplan: nothing to change\n",
    );
    expect(await checked(network([PODS_V2]) + database({}))).toMatchObject({
      code: 2,
      output: expect.stringContaining("../modules/network/modules/subnets/main.tf:12: "),
    });
    const { code, stdout } = await checked(network([]) + database({ database: "shop" }), "--format=json");
    expect([code, JSON.parse(stdout).stacks[0]]).toMatchObject([
      3,
      {
        refusals: expect.arrayContaining([
          expect.objectContaining({ rule: "data-loss", place: "../modules/database/main.tf:52" }),
        ]),
      },
    ]);
  }));

test("path.cwd is the user's folder, and no resource is given a path in the mirror", () =>
  PlainFolder.use(async (folder) => {
    const noting = (code: string) => `resource "terraform_data" "where" {\n  input = ${code}\n}\n`;
    const paths = '["${path.cwd}/${path.module}", basename(abspath(path.root))]';
    await folder.start(network([PODS]) + noting(paths));
    await folder.write("main.tf", network([PODS_V2]) + noting(paths)).expectMigrates();

    folder.google.forget();
    folder.write("main.tf", network([PODS]) + noting("abspath(path.module)"));
    expect(await folder.deploy()).toMatchObject({
      code: 1,
      output: expect.stringMatching(/abspath\(\) gives terraform_data.where a path/),
    });
    expect(folder.google.writes).toEqual([]);
  }));
