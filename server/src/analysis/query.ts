import type { MemoTable, WhenCut } from '../queries/memo';
import type { Project } from './project';

/** A query's first argument tells which project it is about. */
type Subject = { project: Project } | { frame: { project: Project } };
type Arguments = [Subject, ...unknown[]];

/**
 * A function whose result is kept until something that it read changes. Arguments are compared by identity, and
 * it must depend on nothing but them and what it reads through the project.
 */
export function query<Given extends Arguments, Result>(
  compute: (...given: Given) => Result,
): (...given: Given) => Result {
  return (...given) => {
    const project = projectOf(given[0]);
    return project.memo.once(tableFor<Result>(project, compute, given), given[compute.length - 1], () =>
      compute(...given),
    );
  };
}

/** A query that may lead back to itself. */
export function recursiveQuery<Given extends Arguments, Result>(
  whenCut: WhenCut<NoInfer<Result>>,
  compute: (...given: Given) => Result,
): (...given: Given) => Result {
  return (...given) => {
    const project = projectOf(given[0]);
    return project.memo.run(
      tableFor<Result>(project, compute, given),
      given[compute.length - 1],
      whenCut,
      () => compute(...given),
    );
  };
}

function projectOf(subject: Subject): Project {
  return 'project' in subject ? subject.project : subject.frame.project;
}

type Tables = Map<unknown, unknown>;

/** A level of tables for each parameter but the last. Further arguments, as `map` gives, are no part of the key. */
function tableFor<Result>(
  project: Project,
  compute: { length: number },
  given: Arguments,
): MemoTable<unknown, Result> {
  let table = within(project.tables, compute);
  for (let index = given[0] === project ? 1 : 0; index < compute.length - 1; index++)
    table = within(table, given[index]);
  return table as MemoTable<unknown, Result>;
}

function within(tables: Tables, key: unknown): Tables {
  let table = tables.get(key) as Tables | undefined;
  if (!table) tables.set(key, (table = new Map()));
  return table;
}
