import assert from "node:assert";
import {
  type IResolvable,
  type ITerraformDependable,
  type ITerraformIterator,
  type ITerraformResource,
  type TerraformCount,
  type TerraformProvider,
  TerraformResource,
  type TerraformResourceLifecycle,
} from "cdktf";
import { Construct } from "constructs";
import { Unknown } from "../core/value";
import { problemsOf } from "../google/limits/limits";
import { isDeferred, toAttributes, toPropName } from "./limit-attributes";
import { SafeMigrations, type SafeResourceOptions } from "./safe-migrations";

/** CDKTF leaves this id out of logical ids, so the L1 inside has the address that a bare L1 would have. */
export const L1_ID = "Default";

/** What every Safe construct takes on top of its L1's config. */
export interface SafeResourceProps {
  /**
   * Ids of the rules whose refusal you consent to, for this resource only.
   *
   * @default - every refusal stands
   */
  readonly allow?: string[];
}

/** What both Safe proxies take on top of their L1's config. */
export interface SafeProxyProps extends SafeResourceProps {
  /**
   * How long the old certificates stay attached after the new ones are. 0 turns the wait off.
   *
   * @default - 30, or 90 for a new classic managed certificate
   */
  readonly soakMinutes?: number;
}

/** A construct around one L1. It answers to the L1's own methods, so that it can take the L1's place. */
export abstract class SafeResource extends Construct implements ITerraformResource, ITerraformDependable {
  /** The resource's Terraform id. */
  get id(): string {
    return this.getStringAttribute("id");
  }

  /** The resource's name in Google Cloud. */
  get name(): string {
    return this.getStringAttribute("name");
  }

  /** The project that the resource is in. */
  get project(): string {
    return this.getStringAttribute("project");
  }

  /** The resource's URL. */
  get selfLink(): string {
    return this.getStringAttribute("self_link");
  }

  /** A reference to the whole resource. With it, the construct can stand in `dependsOn`. */
  get fqn(): string {
    return this.l1.fqn;
  }

  /** The resource's name in its Terraform address. */
  get friendlyUniqueId(): string {
    return this.l1.friendlyUniqueId;
  }

  /** The resource's type in its Terraform address. */
  get terraformResourceType(): string {
    return this.l1.terraformResourceType;
  }

  /** The `depends_on` meta-argument. */
  get dependsOn(): string[] | undefined {
    return this.l1.dependsOn;
  }
  set dependsOn(value: string[] | undefined) {
    this.l1.dependsOn = value;
  }

  /** The `count` meta-argument. */
  get count(): number | TerraformCount | undefined {
    return this.l1.count;
  }
  set count(value: number | TerraformCount | undefined) {
    this.l1.count = value;
  }

  /** The `for_each` meta-argument. */
  get forEach(): ITerraformIterator | undefined {
    return this.l1.forEach;
  }
  set forEach(value: ITerraformIterator | undefined) {
    this.l1.forEach = value;
  }

  /** The `provider` meta-argument. */
  get provider(): TerraformProvider | undefined {
    return this.l1.provider;
  }
  set provider(value: TerraformProvider | undefined) {
    this.l1.provider = value;
  }

  /** The `lifecycle` meta-argument. */
  get lifecycle(): TerraformResourceLifecycle | undefined {
    return this.l1.lifecycle;
  }
  set lifecycle(value: TerraformResourceLifecycle | undefined) {
    this.l1.lifecycle = value;
  }

  /** Sets the name in the Terraform address. */
  overrideLogicalId(newLogicalId: string): void {
    this.l1.overrideLogicalId(newLogicalId);
  }

  /** Undoes `overrideLogicalId`. */
  resetOverrideLogicalId(): void {
    this.l1.resetOverrideLogicalId();
  }

  /** Sets a value in the resource's Terraform JSON, by its dotted path. */
  addOverride(path: string, value: unknown): void {
    this.l1.addOverride(path, value);
  }

  /** Imports an existing Google Cloud resource. */
  importFrom(id: string, provider?: TerraformProvider): void {
    this.l1.importFrom(id, provider);
  }

  /** Takes over the state of the resource at another Terraform address. */
  moveFromId(id: string): void {
    this.l1.moveFromId(id);
  }

  /** Hands the state over to another Terraform address. */
  moveToId(id: string): void {
    this.l1.moveToId(id);
  }

  /** Hands the state over to the resource that called `addMoveTarget` with this name. */
  moveTo(moveTarget: string, index?: string | number): void {
    this.l1.moveTo(moveTarget, index);
  }

  /** Names this resource as a destination for another's `moveTo`. */
  addMoveTarget(moveTarget: string): void {
    this.l1.addMoveTarget(moveTarget);
  }

  /** A reference to an attribute of any type, by its snake_case name. */
  interpolationForAttribute(terraformAttribute: string): IResolvable {
    return this.l1.interpolationForAttribute(terraformAttribute);
  }

  /** A reference to a string attribute. */
  getStringAttribute(terraformAttribute: string): string {
    return this.l1.getStringAttribute(terraformAttribute);
  }

  /** A reference to a number attribute. */
  getNumberAttribute(terraformAttribute: string): number {
    return this.l1.getNumberAttribute(terraformAttribute);
  }

  /** A reference to a boolean attribute. */
  getBooleanAttribute(terraformAttribute: string): IResolvable {
    return this.l1.getBooleanAttribute(terraformAttribute);
  }

  /** A reference to an attribute that is a list of strings. */
  getListAttribute(terraformAttribute: string): string[] {
    return this.l1.getListAttribute(terraformAttribute);
  }

  /** Checks the props, and puts the L1 under the stack's protection. Every constructor ends with this. */
  protected protect(limited: object, { allow, soakMinutes }: SafeResourceOptions): void {
    this.check(limited);
    SafeMigrations.of(this).configure(this.l1, { allow, soakMinutes });
  }

  /** Throws if Google would reject these props. Pass all that the resource's limits read. */
  protected check(limited: object): void {
    const problems = this.problemsIn(limited);
    if (problems.length > 0) this.fail(problems);
  }

  /** What Google would reject in these props. */
  protected problemsIn(limited: object): string[] {
    const ignored = this.lifecycle?.ignoreChanges ?? [];
    if (this.count === 0 || ignored === "all") return [];
    const attributes = toAttributes(limited);
    // What the config leaves out and ignores may be set outside Terraform, as a map attached with gcloud is.
    for (const name of ignored) attributes[name] ??= new Unknown();
    return problemsOf(this.terraformResourceType, attributes, toPropName);
  }

  /** Throws if a method cannot add to a prop, because only Terraform will know what it holds. */
  protected requireWritten(prop: string, value: unknown): void {
    if (isDeferred(value)) {
      this.fail([
        `Cannot add to ${prop}, because it is a token or a dynamic block. Add the entry to the value that it comes from, or write ${prop} out.`,
      ]);
    }
  }

  /** Throws if a method cannot refer to this resource, because it stands for several. */
  protected requireSingle(method: string): void {
    if (this.count !== undefined || this.forEach !== undefined)
      this.fail([
        `${method} needs one resource, and this has count or forEach. Declare the L1 with the same count or forEach.`,
      ]);
  }

  /** Throws an error that names the construct. */
  protected fail(problems: string[]): never {
    const separator = problems.length > 1 ? "\n  - " : " ";
    throw new Error([`${this.constructor.name} "${this.node.path}":`, ...problems].join(separator));
  }

  private get l1(): TerraformResource {
    const child = this.node.findChild(L1_ID);
    assert(TerraformResource.isTerraformResource(child));
    return child;
  }
}
