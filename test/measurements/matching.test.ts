import { describe, expect, it } from 'vitest';
import { importReport } from '../../server/src/summary/import-report';
import { app, importing, otlp } from './support';

const hostsOf = ({ results }: any) =>
  Object.fromEntries([...results[0].hosts].map(([name, hosts]) => [name, [...hosts].sort().join()]));

describe('routes', () => {
  const ROUTES = app(`
    app.get('/users/:id', () => 1);
    app.get('/users/me', () => 1);
    app.post('/users/:id', () => 1);
    app.get('/files/*rest', () => 1);
    app.all('/hook', () => 1);`);
  it.each([
    ['GET /users/7', undefined, 'GET /users/:id'],
    ['GET /users/me/', undefined, 'GET /users/me'],
    ['POST /users/me', undefined, 'POST /users/:id'],
    ['GET /files/a/b.txt', undefined, 'GET /files/*rest'],
    ['PUT /hook', undefined, 'ALL /hook'],
    ['GET /api/v2/users/7', undefined, 'GET /users/:id'],
    ['GET /users/7', '/users/{userId}', 'GET /users/:id'],
    ['GET /users/7', '/:id', 'GET /users/:id'],
    ['GET /users/7', '/*', 'GET /users/:id'],
    ['GET /users/export', '/users/export', undefined],
    ['GET /admin/users/7', undefined, undefined],
  ])('%s with the route %s is %s', async (to, route, name) => {
    const { routes } = await importing(ROUTES).importText(otlp({ to, route }));
    expect(Object.keys(routes)).toEqual(name ? [name] : []);
  });
});

describe('a dependency that only a variable names', () => {
  const TWINS = `
    app.get('/both', async () => {
      await fetch(\`\${process.env.STOCK_URL}/items/1\`);
      await fetch(\`\${process.env.PRICE_URL}/items/1\`);
    });
    app.get('/stock', () => fetch(\`\${process.env.STOCK_URL}/items/1\`));`;
  const both = {
    to: 'GET /both',
    calls: ['GET http://one.internal/items/1', 'GET http://two.internal/items/1'],
  };

  it('is never guessed, and the line that the report gives settles it', async () => {
    const service = importing(app(TWINS));
    const found = await service.importText(otlp(both));
    expect(found.dependencies).toEqual({});
    expect(found.unmatchedHosts['one.internal']!.candidates).toEqual(['PRICE_URL', 'STOCK_URL']);
    const line = importReport(found).find((each) => each.includes('"STOCK_URL": '));
    service.write('seawall.json', `{ "dependencies": { ${line} } }`);
    service.reviewer.workspace.changedOnDisk([`${service.root}/seawall.json`]);
    expect(hostsOf(await service.importText(otlp(both)))).toEqual({
      STOCK_URL: 'one.internal',
      PRICE_URL: 'two.internal',
    });
    expect(JSON.parse(service.storedText()).services['.'].unmatchedHosts).toEqual({});
  });

  it('is told from its twin by a route that reaches only one', async () => {
    const found = await importing(app(TWINS)).importText(
      otlp(both, { to: 'GET /stock', calls: ['GET http://two.internal/items/1'] }),
    );
    expect(hostsOf(found)).toEqual({ STOCK_URL: 'two.internal', PRICE_URL: 'one.internal' });
    expect(found.dependencies.STOCK_URL!.calls).toBe(40);
  });

  it('may share its host with another', async () => {
    const code = `app.get('/a', async () => { await fetch(process.env.TAX_URL + '/rates'); await fetch(process.env.MAIL_URL + '/send'); });`;
    const calls = ['GET http://mesh/tax/rates 30', 'GET http://mesh/mail/send 2'];
    const { dependencies } = await importing(app(code)).importText(otlp({ to: 'GET /a', calls }));
    expect(dependencies).toMatchObject({ TAX_URL: { calls: 20 }, MAIL_URL: { calls: 20, p50Ms: 2 } });
  });

  const WHOLE = app(`app.get('/a', () => fetch(process.env.HOOK_URL!));\napp.get('/b', () => 1);`);
  it('is matched by its route where the variable holds the whole URL', async () => {
    const service = importing(WHOLE);
    const agent = 'GET https://agent.example.net/beat';
    const found = await service.importText(
      otlp(
        { to: 'GET /a', calls: ['GET https://user:pw@hooks.example.com/T0/secret?key=1', agent] },
        { to: 'GET /b', calls: [agent] },
      ),
    );
    expect(hostsOf(found)).toEqual({ HOOK_URL: 'hooks.example.com' });
    expect(Object.keys(found.unmatchedHosts)).toEqual(['agent.example.net']);
    expect(found.unmatchedHosts['agent.example.net']).toMatchObject({
      calls: 40,
      routes: ['GET /a', 'GET /b'],
      candidates: undefined,
    });
    expect(service.storedText()).not.toMatch(/secret|key|pw/);
  });

  const TAX = 'process.env.TAX_URL';
  const during = (code: string, ...paths: string[]) =>
    importing(app(code)).importText(otlp({ to: 'GET /a', calls: paths.map((path) => `GET http://${path}`) }));

  it.each([
    ['/quote', '/v1/quote'],
    ['/quote${request.search}', '/quote?country=de'],
    ['/quote${request.rest}', '/quote/7'],
    ['/quote-${request.id}.json', '/quote-7.json'],
    ['/${request.id}.json', '/7.json'],
  ])('is not a host whose path contradicts %s', async (written, traced) => {
    const code = `app.get('/a', (request) => fetch(\`\${${TAX}}${written}\`));`;
    const wrong = await during(code, 'flags/v2/flags');
    expect(wrong.dependencies).toEqual({});
    expect(wrong.unmatchedHosts.flags).toMatchObject({ calls: 20, candidates: undefined });
    expect(hostsOf(await during(code, 'flags/v2/flags', `tax${traced}`))).toEqual({ TAX_URL: 'tax' });
  });

  it.each([
    `const ask = (path) => fetch(${TAX} + path);\napp.get('/a', () => ask('/quote'));`,
    `function ask(name) { const url = \`\${${TAX}}/v2/\${name}\`; return fetch(url); }\napp.get('/a', () => ask('quote'));`,
    `const send = (path) => fetch(new URL(path, ${TAX}));\nconst ask = (path) => send(path);\napp.get('/a', () => ask('/quote'));`,
    `import axios from 'axios';\nconst api = axios.create({ baseURL: ${TAX} });\nconst ask = (url) => api.request({ url });\napp.get('/a', () => ask('/quote'));`,
    `app.get('/a', () => fetch(\`\${${TAX}}quote\`));`,
  ])('is not matched against the path that its caller passes: %s', async (code) => {
    expect((await during(code, 'flags/v2/flags')).dependencies).toEqual({});
    expect(hostsOf(await during(code, 'flags/v2/flags', 'tax/v2/quote'))).toEqual({ TAX_URL: 'tax' });
  });

  it('keeps all the calls that one route makes through a helper', async () => {
    const code = `const ask = (path) => fetch(${TAX} + path);\napp.get('/a', async () => { await ask('/quote'); await ask('/file'); });`;
    const { endpoints } = await during(code, 'tax/quote', 'tax/file');
    expect(Object.values(endpoints.TAX_URL!)).toMatchObject([{ calls: 40 }]);
  });

  it('is ambiguous with no path while another call of its route is unexplained', async () => {
    const code = `app.get('/a', async () => { await fetch(${TAX} + '/quote'); await fetch(process.env.HOOK_URL); });`;
    const found = await during(code, 'one/v2/calculate');
    expect(found.dependencies).toEqual({});
    expect(importReport(found)).toContain('    "HOOK_URL": { "hosts": ["one"] }');
    expect(hostsOf(await during(code, 'one/v2/calculate', 'tax/quote'))).toEqual({
      TAX_URL: 'tax',
      HOOK_URL: 'one',
    });
  });

  it('is ambiguous where two hosts fit it', async () => {
    const found = await importing(WHOLE).importText(
      otlp({ to: 'GET /a', calls: ['GET http://x/1', 'GET http://y/1'] }),
    );
    expect(found.dependencies).toEqual({});
    expect(found.unmatchedHosts).toMatchObject({
      x: { candidates: ['HOOK_URL'] },
      y: { candidates: ['HOOK_URL'] },
    });
  });
});

it('knows the host of an SDK, and lists only the busiest unknown hosts', async () => {
  const code = `import Stripe from 'stripe';\nconst stripe = new Stripe('key');\napp.post('/pay', () => stripe.charges.create({}));`;
  const others = Array.from({ length: 60 }, (_, index) => `PUT http://host${index}/`);
  const found = await importing(app(code)).importText(
    otlp({ to: 'POST /pay', times: 2, calls: ['POST https://api.stripe.com/v1/charges', ...others] }),
  );
  expect(Object.values(hostsOf(found))).toEqual(['api.stripe.com']);
  expect(Object.keys(found.unmatchedHosts)).toHaveLength(51);
  expect(found.unmatchedHosts['(other hosts)']!.calls).toBe(20);
});

describe('several services in one file', () => {
  const ORDERS = app(
    `app.get('/orders', () => fetch('https://tax.example.com/rate'));\napp.get('/health', () => 1);`,
  );
  const orders = (service: string) => ({
    service,
    to: 'GET /orders',
    calls: ['GET https://tax.example.com/rate'],
  });
  const gateway = {
    service: 'gateway',
    to: 'GET /orders',
    times: 70,
    calls: ['GET http://orders.internal/orders'],
  };

  it.each(['app', 'orders-prod'])("count only if they are this project's, here named %s", async (name) => {
    const found = await importing(ORDERS).importText(
      otlp(orders(name), gateway, { service: 'mail', to: 'GET /health' }),
    );
    expect(found).toMatchObject({ otherServices: ['gateway', 'mail'], unmatchedHosts: {} });
    expect(Object.entries(found.routes).map(([route, { requests }]) => [route, requests])).toEqual([
      ['GET /orders', 20],
    ]);
  });

  it('are left to the user where two fit alike, or none does', async () => {
    const service = importing(ORDERS);
    const text = otlp(orders('eu'), orders('us'));
    await expect(service.importText(text)).rejects.toThrow(/eu and us .* --service/);
    expect((await service.importText(text, { services: ['eu', 'us'] })).routes['GET /orders']!.requests).toBe(
      40,
    );
    await expect(service.importText(text, { services: ['asia'] })).rejects.toThrow(
      /no service "asia", but eu, us/,
    );
    await expect(service.importText(otlp({ service: 'mail', to: 'GET /health' }))).rejects.toThrow(
      /no service in the traces \(mail\)/,
    );
  });

  it('each get their own figures in a monorepo', async () => {
    const part = (name: string) => ({
      [`apps/${name}/package.json`]: `{ "name": "@acme/${name}", "dependencies": { "express": "5.3.0" } }`,
      [`apps/${name}/app.ts`]: ORDERS['app.ts']!,
    });
    const service = importing({
      'package.json': '{ "workspaces": ["apps/*"] }',
      ...part('web'),
      ...part('admin'),
    });
    await service.importText(otlp(orders('web'), { ...orders('admin'), times: 5 }));
    expect(JSON.parse(service.storedText()).services).toMatchObject({
      'apps/admin': { routes: { 'GET /orders': { requests: 5 } } },
      'apps/web': { routes: { 'GET /orders': { requests: 20 } } },
    });
  });
});
