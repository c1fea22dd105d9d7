import ts from 'typescript';
import type { Breaker } from '../../analysis/inventory';
import { sameSpan } from '../../analysis/same-span';
import { calleeName, receiverOf } from '../../analysis/syntax/nodes';
import { CLIENTS } from '../../catalog/clients';
import type { Reviewer } from '../../reviewer';
import type { Draft } from '../edits/draft';
import { operand, writtenAt } from '../edits/options';
import { withhold } from '../fix';
import { setBreakerOptions } from './breaker-settings';
import { cockatielName } from './cockatiel-names';

/** Code that reads the HTTP status from a value, wherever the guarded clients keep it. */
function statusCode(
  reviewer: Reviewer,
  { dependencies }: Breaker,
  value: string,
  shows: 'throws' | 'resolves',
): string {
  const paths = dependencies.flatMap(({ at }) => {
    const call = reviewer.review(at.file).inventory?.calls.find((each) => sameSpan(each.at, at));
    const failure = CLIENTS.find(({ id }) => id === call?.client)?.failure;
    return failure?.shows === shows ? failure.status : [];
  });
  if (paths.length === 0) withhold('it is not known where its calls keep the HTTP status');
  return [...new Set(paths)].map((path) => `Object(${value}).${path.replaceAll('.', '?.')}`).join(' ?? ');
}

function addTest(draft: Draft, file: string, wantedName: string, parameter: string, body: string): string {
  return draft.once(`test ${file} ${body}`, () => {
    const name = draft.freshName(file, wantedName);
    const signature = draft.styleOf(file).isTypeScript
      ? `(${parameter}: unknown): boolean`
      : `(${parameter})`;
    draft.append(file, draft.styled(file, `function ${name}${signature} {\n${body}\n}`));
    return name;
  });
}

export function skipClientErrors(draft: Draft, reviewer: Reviewer, breaker: Breaker): void {
  const made = draft.callAt(breaker.expression);
  const body = `  const status = ${statusCode(reviewer, breaker, 'error', 'throws')};\n  return status >= 400 && status < 500;`;
  const test = addTest(draft, breaker.at.file, 'isClientError', 'error', body);
  if (breaker.library === 'opossum') {
    if (writtenAt(made.arguments?.[1], 'errorFilter')) withhold('it has an error filter of its own');
    return setBreakerOptions(draft, breaker, [{ name: 'errorFilter', value: test }]);
  }
  let head = made.arguments?.[0];
  while (head && ts.isCallExpression(head) && /^or(When)?Result/.test(calleeName(head) ?? ''))
    head = receiverOf(head);
  if (!head || !/^(\w+\.)?handleAll$/.test(head.getText())) withhold('it has an error filter of its own');
  draft.replace(head, `${cockatielName(draft, made, 'handleWhen', head)}((error) => !${test}(error))`);
}

export function countServerErrors(draft: Draft, reviewer: Reviewer, breaker: Breaker): void {
  if (breaker.library !== 'cockatiel') {
    withhold(`${breaker.library} counts only what is thrown, and throwing would change what callers get`);
  }
  const filter = draft.callAt(breaker.expression).arguments?.[0] ?? withhold('it has no filter');
  const body = `  const status = ${statusCode(reviewer, breaker, 'result', 'resolves')};\n  return status >= 500;`;
  const test = addTest(draft, breaker.at.file, 'isServerError', 'result', body);
  draft.replace(filter, `${operand(filter)}.orWhenResult(${test})`);
}
