import type { EntryPoint } from '../analysis/inventory';
import type { Mention, Sketch } from '../analysis/outline';
import type { StoreClient } from '../analysis/store-client';
import { matches, packageNameOf } from '../catalog/lookup';
import { QUERY_HANDLES } from '../catalog/sharing';
import { GENERATED_CLASSES } from '../catalog/stores';
import { countLeading, getOrCreate, groupBy } from '../collections';
import { indexOf } from '../facts/index-of';
import { TOLD_APART } from '../limits';
import type { Reviewer } from '../reviewer';

/** A pool's own creation, or the package of a handle that is known only by its type. */
export type Need = StoreClient | string;

interface Step {
  needs: Set<Need>;
  /** The steps that lead to this one. */
  above: Step[];
}

/**
 * Which pools an entry point may query. It follows names, imports and declared types from the handler, member by
 * member, and evaluates nothing. Code that it cannot follow counts as needing none.
 */
export class PoolNeeds {
  private readonly steps = new Map<string, Step>();
  private readonly pending: (() => void)[] = [];
  private readonly poolsByFile: Map<string, StoreClient[]>;

  constructor(
    private readonly reviewer: Reviewer,
    pools: StoreClient[],
  ) {
    this.poolsByFile = groupBy(pools, ({ at }) => at.file);
  }

  of({ at }: EntryPoint): Need[] {
    const sketch = this.reviewer.analysis.sketch(at.file);
    const code = sketch?.handlers.get(at.end);
    const top: Step = { needs: new Set(), above: [] };
    if (sketch && code) this.followUses(top, at.file, sketch, code);
    for (let next = this.pending.pop(); next; next = this.pending.pop()) next();
    return [...top.needs];
  }

  private followUses(from: Step, file: string, { uses }: Sketch, [start, end]: [number, number]): void {
    const [first, last] = [start, end].map((offset) => countLeading(uses, ({ at }) => at < offset));
    for (const { mention } of uses.slice(first, last)) this.follow(from, file, mention);
  }

  private follow(from: Step, file: string, [root, ...all]: Mention): void {
    const members = all.slice(0, TOLD_APART.members);
    if (typeof root === 'number')
      return this.link(from, `${file} ${root} ${members.join('.')}`, (step) =>
        this.enterUnit(step, file, root, members),
      );
    const target = this.reviewer.workspace.resolve(root, file);
    const name = target.kind === 'package' ? target.name : packageNameOf(root);
    const isHandle = QUERY_HANDLES.some(
      ({ packages, handle }) => packages.includes(name) && members.some((member) => matches(handle, member)),
    );
    if (isHandle || members.some((member) => GENERATED_CLASSES.includes(member))) this.add(from, name);
    else if (target.kind === 'file')
      this.link(from, `${target.file} exports ${members.join('.')}`, (step) =>
        this.enterModule(step, target.file, members),
      );
  }

  private enterModule(step: Step, file: string, members: string[]): void {
    const { exports, stars = [] } = this.reviewer.analysis.sketch(file) ?? {};
    const [name = 'default', ...rest] = members;
    const [named, whole] = [exports?.get(name), exports?.get('')];
    if (named !== undefined) this.follow(step, file, [named, ...rest]);
    else if (whole !== undefined) this.follow(step, file, [whole, ...(name === 'default' ? rest : members)]);
    else if (name !== 'default') for (const star of stars) this.follow(step, file, [star, ...members]);
    else if (rest.length > 0) this.enterModule(step, file, rest);
  }

  private enterUnit(step: Step, file: string, id: number, members: string[]): void {
    const sketch = this.reviewer.analysis.sketch(file);
    const unit = sketch?.units[id];
    if (!sketch || !unit) return;
    const [name = '', ...rest] = members;
    const member = unit.members?.get(name);
    if (member !== undefined) return this.follow(step, file, [member, ...rest]);
    const { code } = unit;
    const made =
      code && this.poolsByFile.get(file)?.find(({ at }) => code[0] <= at.start && at.end <= code[1]);
    if (made) return this.add(step, made);
    if (code) this.link(step, `${file} ${id} code`, (own) => this.followUses(own, file, sketch, code));
    for (const mention of unit.is) this.follow(step, file, [...mention, ...members]);
    if (unit.name && name) this.followHeirs(step, unit.name, members);
  }

  private followHeirs(step: Step, base: string, [name = '', ...rest]: string[]): void {
    for (const file of indexOf(this.reviewer.workspace).filesWith('heritage', base)) {
      const sketch = this.reviewer.analysis.sketch(file);
      for (const heir of sketch?.heirs.get(base) ?? []) {
        const member = sketch?.units[heir]?.members?.get(name);
        if (member !== undefined) this.follow(step, file, [member, ...rest]);
      }
    }
  }

  /** Each step is entered once for all entry points, and passes what it needs up, so cycles cost nothing. */
  private link(from: Step, key: string, enter: (step: Step) => void): void {
    const step = getOrCreate(this.steps, key, () => {
      const made: Step = { needs: new Set(), above: [] };
      this.pending.push(() => enter(made));
      return made;
    });
    step.above.push(from);
    for (const need of step.needs) this.add(from, need);
  }

  private add(step: Step, need: Need): void {
    if (step.needs.has(need)) return;
    step.needs.add(need);
    this.pending.push(() => step.above.forEach((each) => this.add(each, need)));
  }
}
