/** Plans the user's config, judges it, and plans and checks the first phase. `plan` and `deploy` both go by this. */

import { isDeepStrictEqual } from "node:util";
import type { Address } from "../core/address";
import { isLedger } from "../core/ledger";
import type { State } from "../core/state";
import type { Phase } from "../core/step";
import { isObject } from "../core/value";
import { refused } from "../engine/verdict";
import type { Migration } from "../render/migration";
import { type Config, isResource, nodesOf, singleBlock, withNodes } from "../terraform/config";
import { dataSourcesBefore, type Plan, touchedBy, writesOf } from "../terraform/plan-file";
import { overlay } from "../terraform/refresh";
import { TerraformFailure } from "./diagnostics";
import { editedBetween, type Excerpt, excerptOf } from "./excerpt";
import { checkPhase, migrationOf } from "./judge";
import type { Runner, SavedPlan } from "./runner";
import { straysOf } from "./strays";

export interface Review {
  readonly migration: Migration;
  /** The plan of the user's config. */
  readonly plan: Plan;
  readonly state: State;
  /** Objects that are gone from the cloud, and have to leave the state before the first phase can be planned. */
  readonly inTheWay?: Address[];
  /** The checked plan of the first phase. Absent if it is refused, has something in its way, or would only wait. */
  readonly first?: SavedPlan;
}

/** Reviews one stack again and again. Only the first plan refreshes everything. */
export class Reviewer {
  /** All that is known to differ from the state, or to have done so. Absent until there has been a full plan. */
  private touched?: Set<Address>;
  private readonly dataSources = new Set<Address>();
  /** The last phase, where it is next and holds nothing back. Its plan is then one of the user's config too. */
  private expected?: Config;

  constructor(private readonly runner: Runner) {}

  /** Has the next plan refresh everything, as after a wait. */
  forget(): void {
    this.touched = undefined;
  }

  /** To be told when the first phase of a review has been applied. */
  noteApplied({ migration: { phases, configs } }: Review): void {
    const [, next, ...later] = phases;
    if (next?.edits.length === 0 && next.waits.length + later.length === 0) this.expected = configs[1];
  }

  /** `settled` says that this run has applied all the edits that need no wait. */
  async review(settled = false): Promise<Review> {
    const { runner } = this;
    const state = await runner.state();
    const asked = this.expected ?? this.guarded(state);
    const probe = await this.plan(withoutPreventDestroy(asked), { toJudge: true });
    const migration = migrationOf(runner.stack, state, probe.plan, Date.now());
    const [[phase, next], [config]] = [migration.phases, migration.configs];
    this.expected = undefined;
    for (const at of migration.phases.flatMap(addressesIn)) this.touched?.add(at);
    const inTheWay = phase && vanishedUnder(phase, state, probe.plan);
    if (!phase || !config || inTheWay || (settled && next && onlyWaits(phase))) {
      runner.discard(probe);
      return { migration, plan: probe.plan, state, inTheWay };
    }

    const serves =
      !probe.hasCycle && isDeepStrictEqual(config, asked) && (probe.config === asked || !deletes(probe.plan));
    if (!serves) {
      runner.discard(probe);
      for (const id of editedBetween(asked, config)) this.touched?.add(id);
    }
    const first = serves ? { ...probe, config } : await this.plan(config);
    const refusals = [
      ...(serves ? [] : straysOf(probe.plan, first.plan, phase)),
      ...checkPhase(runner.stack, config, first.plan, Date.now()),
    ];
    if (refusals.length > 0)
      return { migration: { ...migration, ...refused(migration, ...refusals) }, plan: probe.plan, state };
    return { migration, plan: probe.plan, state, first };
  }

  /** A plan of `config`, as far as it can differ from the state. */
  async plan(config: Config, options = { toJudge: false }): Promise<SavedPlan> {
    const { runner } = this;
    const ofExcerpt = await this.inExcerpt(config, [], async (excerpt) => {
      const saved = await runner.plan(excerpt.config, excerpt.targets, options);
      if (!writesOf(saved.plan).some(({ address }) => excerpt.lacks(address))) return saved;
      runner.discard(saved);
      return undefined;
    });
    const saved = ofExcerpt ?? (await runner.plan(config, [], options));
    this.touched = new Set([...(this.touched ?? []), ...touchedBy(saved.plan)]);
    for (const { address } of dataSourcesBefore(saved.plan)) this.dataSources.add(address);
    return { ...saved, config };
  }

  /** What a plan of `config` would still change. A data source may read what was written, with no reference to it. */
  async leftOver(config: Config): Promise<Address[]> {
    const { runner } = this;
    const left = await this.inExcerpt(config, [...this.dataSources], (excerpt) =>
      runner.leftOver(excerpt.config, excerpt.targets),
    );
    return left?.length === 0 ? left : runner.leftOver(config);
  }

  /** `undefined` where only the whole config will do. Terraform's errors are then those of the user's own. */
  private async inExcerpt<T>(
    config: Config,
    also: Address[],
    work: (excerpt: Excerpt) => Promise<T>,
  ): Promise<T | undefined> {
    // A plan with targets leaves a deleted output in the state.
    if (!this.touched || this.runner.outputs.some((name) => !config.output?.[name])) return undefined;
    try {
      return await work(excerptOf(config, [...this.touched, ...also], this.runner.modulesWithProviders));
    } catch (error) {
      if (error instanceof TerraformFailure) return undefined;
      throw error;
    }
  }

  /** The user's config with the guard of a single apply. Most edits need no more, and then one plan does for both. */
  private guarded(state: State): Config {
    const { stack } = this.runner;
    return migrationOf(stack, state, {}, Date.now()).configs[0] ?? stack.config;
  }
}

/** A phase that starts no clock and has no step is there only because the next one has to wait. */
function onlyWaits({ steps, clocks }: Phase): boolean {
  return steps.length === 0 && !Object.values(clocks).includes("started");
}

/** What the state has, and the plan's refresh did not find. */
export function vanishedIn(state: State, plan: Plan): Address[] {
  const live = new Set(overlay(state, plan).map(({ address }) => address));
  return state.map(({ address }) => address).filter((at) => !live.has(at));
}

/** Terraform moves before it refreshes, and moves nothing onto an address that the state still has. */
function vanishedUnder({ edits }: Phase, state: State, plan: Plan): Address[] | undefined {
  const targets = new Set(edits.flatMap(({ op, at }) => (op === "move" ? [at] : [])));
  if (targets.size === 0) return undefined;
  const vanished = vanishedIn(state, plan).filter((at) => targets.has(at));
  return vanished.length > 0 ? vanished : undefined;
}

function addressesIn({ steps, waits, edits }: Phase): Address[] {
  return [...steps, ...waits, ...edits].flatMap((item) => ("at" in item ? [item.at] : []));
}

function deletes(plan: Plan): boolean {
  return writesOf(plan).some(
    ({ address, change }) => !isLedger(address) && change.actions.includes("delete"),
  );
}

/** The user's config may delete what the phases keep, and `prevent_destroy` must not stop us from finding that out. */
export function withoutPreventDestroy(config: Config): Config {
  const nodes = nodesOf(config);
  let found = false;
  for (const [id, body] of nodes) {
    if (!isObject(body) || !isResource(id) || !singleBlock(body.lifecycle)?.prevent_destroy) continue;
    nodes.set(id, { ...body, lifecycle: { ...singleBlock(body.lifecycle), prevent_destroy: false } });
    found = true;
  }
  return found ? withNodes(config, nodes) : config;
}
