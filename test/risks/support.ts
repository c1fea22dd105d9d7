import { risksOf } from '../../server/src/risks/rank';
import { project, type Files } from '../support/project';

export const MANIFEST = JSON.stringify({
  name: 'shop',
  dependencies: { express: '4.21.0', axios: '1.7.0', knex: '3.1.0', pg: '8.13.0', cockatiel: '3.2.1' },
});

export const DB = `import knex from 'knex';
export const db = knex({ client: 'pg', pool: { max: 5 }, acquireConnectionTimeout: 2000 });
`;

export function app(...lines: string[]) {
  return `import express from 'express';\nconst app = express();\n${lines.join('\n')}\n`;
}

export function route(path: string, body: string) {
  return `app.get('${path}', async (req, res) => { ${body}; res.end(); });`;
}

export function risksIn(files: Files) {
  const { reviewer, root } = project({ 'package.json': MANIFEST, ...files });
  const { workspace } = reviewer;
  const risks = risksOf(reviewer).map((risk) => ({
    ...risk,
    place: `${risk.fixAt.file.slice(root.length + 1)}:${workspace.position(risk.fixAt.file, risk.fixAt.start).line}`,
    why: risk.reasons.join(' '),
  }));
  return { workspace, risks, order: risks.map(({ dependency }) => dependency) };
}
