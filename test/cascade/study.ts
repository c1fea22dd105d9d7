import { cascadeOfCall } from '../../server/src/cascade/cascade-of-call';
import { parseScenario } from '../../simulation/parse-scenario';
import { callsAt } from '../../simulation/study/cascade';
import { verdictOf } from '../../simulation/study/verdict';
import { type Files, project } from '../support/project';

/** The cascade of a call in `file`, by default the first, in a project with these files. */
export function study(
  files: Files,
  { file = 'app.ts', index = 0, entry = undefined as string | undefined } = {},
) {
  const { root, reviewer, calls } = project({ 'package.json': '{ "name": "@acme/shop" }', ...files });
  const { cascade, ledger } = cascadeOfCall(reviewer, calls(file)[index]!, {
    entry,
    nameFile: (name) => name.slice(root.length + 1),
  });
  parseScenario(cascade.scenario);
  return {
    root,
    workspace: reviewer.workspace,
    cascade,
    ledger,
    call: callsAt(cascade.scenario, cascade.calls)[0]!,
    sentence: verdictOf(cascade).sentence,
    figure: (label: string) => cascade.figures.find((figure) => figure.label === label)!,
  };
}

export const PAY = `await fetch('https://pay.example.com/charges', { method: 'POST' });`;

/** An Express app with a route that runs `body` and one that calls nothing. */
export function app(body = PAY, above = '') {
  return `import express from 'express';
${above}
const app = express();
app.post('/checkouts', async (request, response) => {
  ${body}
  response.end();
});
app.get('/events', (request, response) => response.json([]));
`;
}

export function configured(shop: object = {}) {
  const routes = {
    'POST /checkouts': { perSecond: 15, workMs: 0 },
    'GET /events': { perSecond: 40, workMs: 50 },
  };
  return JSON.stringify({ services: { shop: { folder: '.', slots: 20, routes, ...shop } } }, null, 2);
}
