import ts from 'typescript';
import { accessesInProject } from '../../analysis/graph/references';
import type { Breaker } from '../../analysis/inventory';
import { Project } from '../../analysis/project';
import { calleeName, callOf, receiverOf, type CallNode } from '../../syntax/nodes';
import { isReturned } from '../../analysis/timeouts/bodies';
import { laterMentionsOf } from '../../analysis/timeouts/request-handles';
import { prefixesOf, madeBy, ofKind } from '../../analysis/values/value';
import { CLIENTS } from '../../catalog/clients';
import type { Reviewer } from '../../reviewer';
import { valuesOf } from '../callers';
import type { Draft } from '../edits/draft';
import { operand, writtenAt } from '../edits/options';
import { withhold } from '../fix';
import { setBreakerOptions, traitsOf } from './breaker-settings';
import { guardedCalls } from './guarded-calls';
import { exportName } from './library-exports';

/** Code that reads the HTTP status from a value, wherever the guarded clients keep it. */
function statusCode(
  reviewer: Reviewer,
  breaker: Breaker,
  value: string,
  shows: 'throws' | 'resolves',
): string {
  const paths = guardedCalls(reviewer, breaker).flatMap(({ client }) => {
    const failure = CLIENTS.find(({ id }) => id === client)?.failure;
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
  const { filter = withhold('it takes no error filter'), optionsArgument } = traitsOf(breaker);
  if (filter.mechanism === 'predicate-option') {
    if (writtenAt(made.arguments?.[optionsArgument], filter.option))
      withhold('it has an error filter of its own');
    if (hasFallback(draft, made))
      withhold(
        `${breaker.library} skips the fallback for a filtered error, so callers that get it on a 4xx would throw`,
      );
    return setBreakerOptions(draft, breaker, [{ name: filter.option, value: test }]);
  }
  let head = made.arguments?.[0];
  while (head && ts.isCallExpression(head) && /^or(When)?Result/.test(calleeName(head) ?? ''))
    head = receiverOf(head);
  if (!head || head.getText().replace(/^\w+\./, '') !== filter.all)
    withhold('it has an error filter of its own');
  draft.replace(
    head,
    `${exportName(draft, made, breaker.library, filter.when, head)}((error) => !${test}(error))`,
  );
}

function hasFallback({ workspace }: Draft, made: CallNode): boolean {
  const project = new Project(workspace);
  return accessesInProject(project, 'fallback').some(({ node }) => {
    const receivers = callOf(node) ? valuesOf(project, node.expression) : [];
    // A helper that is handed a breaker may be handed this one.
    if (receivers.some(({ kind }) => kind === 'parameter')) return true;
    return ofKind(receivers, 'external')
      .flatMap(prefixesOf)
      .some((each) => madeBy(each)?.node === made);
  });
}

export function countServerErrors(draft: Draft, reviewer: Reviewer, breaker: Breaker): void {
  const { filter } = traitsOf(breaker);
  if (filter?.mechanism !== 'builder') {
    withhold(`${breaker.library} counts only what is thrown, and throwing would change what callers get`);
  }
  const isHandedBack = (node: ts.Node): boolean => [node, ...laterMentionsOf(node)].some(isReturned);
  if (!guardedCalls(reviewer, breaker).every(({ expression }) => isHandedBack(draft.callAt(expression))))
    withhold('its callback does not return the response, so the breaker cannot see the status');
  draft.note(
    'Once 5xx responses open the breaker, its calls throw a BrokenCircuitError in place of returning one.',
  );
  const written = draft.callAt(breaker.expression).arguments?.[0] ?? withhold('it has no filter');
  const body = `  const status = ${statusCode(reviewer, breaker, 'result', 'resolves')};\n  return status >= 500;`;
  const test = addTest(draft, breaker.at.file, 'isServerError', 'result', body);
  draft.replace(written, `${operand(written)}.${filter.orResult}(${test})`);
}
