import ts from 'typescript';
import { callsWithin } from '../../syntax/file-index';
import { chainedCalls, calleeName, contains, isOwner, nameOf, ownerOf } from '../../syntax/nodes';
import { withhold } from '../fix';
import type { Site } from '../site';
import { COMPUTED, isOfAnItem, RELISTED, type Answer, type Reach } from './answer';
import { failureCheckAt } from './branches';
import { excerpt, wordsOf } from './known-calls';
import { decides } from './refusals';

const ACCESS =
  /^(o?auth[nz]?|(un)?auth(enticat|ori[sz])\w+|forbidden|login|sso|session|token|jwk?[st]|credential|secret|permission|permitted|privilege|role|acl|rbac|entitlement|scope|grant|access|can|(allow|deny|block|black|white)(ed|list)?|denied|ban|banned|revoked|revocation|suspended|admin|membership|verif(y|ied|ication)|valid(ate)?|introspect|check|exist|licen[sc]e|consent|quota|fraud|sanction|balance|credit)s?$/;
const MONEY =
  /^(price|pricing|rate|tax|taxe|fee|charge|payment|payout|invoice|refund|discount|billing|cost|amount|debt|ledger|transaction)s?$/;
const ACTS =
  /^(save|insert|update|upsert|delete|remove|create|destroy|post|put|patch|charge|refund|transfer|publish|enqueue|execute|commit|sendMail|writeFile)([A-Z]|$)/;
const REFUSES = /\b40[134]\b|unauthori[sz]ed|unauthenticated|forbidden|denied|not_?found/i;
const PASSES_ON = /\bthrow\b|\bnext\(\w|\breject\(|\b5\d\d\b/;
const ENVELOPE = /^(ok|status(Code|Text|Message)?|headers|redirected|error|\$metadata)$/;

/** What every kind of fallback needs: the answer is there for its content, and is not a check. */
export function requireOnlyShown(site: Site, answer: Answer): void {
  const status = statusReadsIn(answer).find(({ node }) => !isPlainFailureCheck(node));
  if (status) withhold(readsStatus(status));
  const ends = answer.reaches.filter(({ end }) => end !== undefined && end !== 'logged');
  const isEnveloped = site.form.url !== undefined && !isBodyItself(site, answer);
  if (isEnveloped && ends.some(({ path, end }) => path.length === 0 && end !== 'tested'))
    withhold('the whole response is handed on, so its status may be read');
  if (!ends.some(({ end }) => end !== 'tested') || site.call.request.method === 'HEAD')
    withhold('only its success matters, so it is a check, and a fallback would pass it');
  const field = ends.find((reach) => reach.end === 'tested' && !testsPresence(reach));
  if (field) withhold(decides(field.node));
  const word = [...wordsOf(site.call.dependency.name), ...wordsAround(site, answer)].find((each) =>
    ACCESS.test(each),
  );
  if (word) withhold(`it looks like a check of access or existence ("${word}"), which needs a real answer`);
  const action = answer.calls.flatMap(actionsAfter)[0];
  if (action)
    withhold(
      `its failure now keeps "${excerpt(action)}" from running, and a fallback would let that go ahead`,
    );
  const handler = answer.calls.flatMap(failureHandlersOf).find((each) => !onlyPassesOn(each));
  if (handler) withhold(`its failure is already handled, by "${excerpt(handler)}"`);
}

/** An answer that is empty or missing would be read as nothing to pay. */
export function refuseMoney(site: Site, answer: Answer): void {
  const word = wordsAround(site, answer).find((each) => MONEY.test(each));
  if (word) withhold(`it looks to be about money ("${word}"), where no answer is not the same as none due`);
}

export function statusReadsIn({ reaches }: Answer): Reach[] {
  return reaches.filter(({ path, within }) => within.length === 0 && ENVELOPE.test(path.join('.')));
}

export function readsStatus({ node }: Reach): string {
  return `the code reads "${excerpt(node)}", and a fallback would pass for a real response`;
}

/** Whether the call gives the parsed body, with no response around it. */
export function isBodyItself({ form }: Site, { calls: [result] }: Answer): boolean {
  return form.givesBody ?? (!!result && /\.json(<.*>)?\(\)/s.test(result.getText()));
}

function isPlainFailureCheck(node: ts.Node): boolean {
  const check = failureCheckAt(node);
  return check !== undefined && !REFUSES.test(check.getText());
}

/** Whether a test asks only if there is anything to show. */
function testsPresence(reach: Reach): boolean {
  const { path, node } = reach;
  const isLength = path.at(-1) === 'length' || path.at(-1) === RELISTED;
  const isBody = path.length === 0 || /^(json\(\)|text\(\)|data|body)$/.test(path.join());
  const isHeld = ts.isIdentifier(node) && path.at(-1) !== COMPUTED;
  const other = ts.isBinaryExpression(node.parent) ? node.parent : undefined;
  const isWithNothing = !other || /&&|\|\||\b(undefined|null|0)$/.test(other.getText());
  return isOfAnItem(reach) || (isWithNothing && (isLength || isBody || (isHeld && isShownToo(node))));
}

function isShownToo(name: ts.Identifier): boolean {
  const test = ts.findAncestor(name, (each) => ts.isIfStatement(each) || ts.isConditionalExpression(each));
  return (test?.getText().split(name.text).length ?? 0) > 2;
}

/** Names can only withhold a fallback. Those of a list's items say nothing of what the list is for. */
function wordsAround({ call }: Site, { reaches, calls }: Answer): string[] {
  const own = reaches.filter((reach) => !isOfAnItem(reach) && reach.path[0] !== COMPUTED);
  return [
    call.request.path?.replace(/\?.*/, '') ?? '',
    ...calls.map((each) => nameOf(ownerOf(each)) ?? ''),
    ...calls
      .slice(1)
      .flatMap((each) => each.arguments?.filter(ts.isStringLiteralLike) ?? [])
      .map(({ text }) => text),
    ...own.flatMap(({ node, path }) => (ts.isIdentifier(node) ? [node.text, ...path] : path)),
  ].flatMap(wordsOf);
}

function actionsAfter(call: ts.Node): ts.Node[] {
  return callsWithin(ownerOf(call)).filter((each) => {
    const name = calleeName(each) ?? '';
    const acts = name === 'next' ? each.arguments?.length === 0 : ACTS.test(name);
    return acts && each.pos >= call.end;
  });
}

/** The `catch` clauses and callbacks of its own function that see a call fail. */
function failureHandlersOf(call: ts.Node): ts.Node[] {
  const handlers: ts.Node[] = chainedCalls(call).flatMap(
    (each) => each.arguments?.[['catch', 'then'].indexOf(calleeName(each) ?? '')] ?? [],
  );
  for (let node = call.parent; !isOwner(node); node = node.parent) {
    if (ts.isTryStatement(node) && node.catchClause && contains(node.tryBlock, call))
      handlers.push(node.catchClause);
  }
  return handlers;
}

function onlyPassesOn(handler: ts.Node): boolean {
  const code = handler.getText();
  return (code === 'next' || PASSES_ON.test(code)) && !REFUSES.test(code);
}
