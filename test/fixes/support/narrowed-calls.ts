const send = (options: string) => `await fetch('https://pay.example.com', ${options});`;
const withId = (code: string) => send(`{ headers: { id: ${code} } }`);

/** Calls whose arguments the compiler has narrowed, or may seem to have, with the constants that a wrap needs. */
export const NARROWED: [body: string, constants: string[]][] = [
  [`if (!p.user.id) return;\n${withId('p.user.id')}`, ['id']],
  [`if (!p.user.id) return;\n${withId('p.user.name')}`, []],
  [`if (p.user.id) console.log(p.user.id);\n${withId("p.user.id ?? ''")}`, []],
  [`if (!p.user.id) return;\n${withId('`Bearer ${p.user.id}`')}`, []],
  [`if (!p.user.id) return;\n${send("{ method: 'POST', body: JSON.stringify({ ids: [p.user.id] }) }")}`, []],
  [`if (!p.user.id) return;\n${send('{ headers: { id: p.user.id } as Record<string, string> }')}`, []],
  [
    `if (p.user.id && p.user.key)\n{\n${send('{ headers: { a: p.user.id, b: p.user.key } }')}\n}`,
    ['{ id, key }'],
  ],
  [`if (p.user.id) {\n${withId('p.user.id')}\n}\nif (p.team?.id) {\n${withId('p.team.id')}\n}`, ['id', 'id']],
  [`const id = 'a';\nif (!p.user.id) return id;\n${withId('p.user.id')}`, ['userId']],
  [`if (!p.team?.id) return;\n${withId('p.team.name')}`, ['team']],
  [`if (!p.team?.id) return;\n${withId('`${p.team.id}`')}`, ['team']],
  [`if (!p.user.id) fail();\n${withId('p.user.id')}`, ['id']],
  [`p.user.id || fail();\n${withId("p.user.id ?? ''")}`, []],
  [`assertSet(p.user.id);\n${withId('p.user.id')}`, ['id']],
  [`p.user.id ??= 'a';\n${withId('p.user.id')}`, ['id']],
  [`const isSet = p.fixed !== undefined;\nif (!isSet) return;\n${withId('p.fixed')}`, ['fixed']],
  [`if (typeof p.any !== 'string') return;\n${withId('p.any')}`, ['any']],
  [`if (!Array.isArray(p.any)) return;\n${withId('p.any.join()')}`, ['any']],
  [`if (p.auth.kind !== 'key') return;\n${withId('p.auth.key')}`, ['auth']],
  [`switch (p.auth.kind) {\ncase 'key': {\n${withId('p.auth.key')}\n}\n}`, ['auth']],
  [`if (!('key' in p.auth)) return;\n${withId('p.auth.key')}`, ['auth']],
  [`if (!p.login.isDone) return;\n${withId('p.login.token')}`, ['login']],
  [
    `if (!p.user.id || p.user.id === p.user.name) return;\n${send('{ headers: { id: p.user.id } as Record<string, string> }')}`,
    [],
  ],
  [
    `if (!p.user.id) return;\nawait axios.post('https://pay.example.com', { id: p.user.id }, { headers: { id: p.user.id }, params: { id: p.user.id } });`,
    [],
  ],
  [
    `if (!p.user.id) return;\nawait axios.post<object, unknown, { id: string }>('https://pay.example.com', { id: p.user.id });`,
    ['id'],
  ],
  [`if (!p.sign) return;\n${withId('p.sign()')}`, []],
  [`console.log(p.media?.length ? 1 : 0);\n${withId("p.media?.length ? p.media[0]!.path : ''")}`, []],
  [`if (!p.media?.length) return;\n${withId("p.media?.length ? p.media[0]!.path : ''")}`, []],
  [`if (p.team) p.team.id = 'a';\n${withId("p.team?.id ? p.team.id : ''")}`, []],
  [`let id;\nid = p.user.name;\n${withId('`${id}`')}`, ['currentId']],
  [`let id: string;\nid = p.user.name;\n${withId('id')}`, []],
  [`let id = p.user.id;\nif (!id) id = 'a';\n${withId('id')}`, ['currentId']],
  [
    `let page = 0;\nconst all = [];\nwhile (page < 3) {\nall.push(fetch('https://pay.example.com/' + page));\npage++;\n}\nreturn all;`,
    ['currentPage'],
  ],
  [`for (let page = 0; page < 3; page++) {\nvoid fetch('https://pay.example.com/' + page);\n}`, []],
];

const REDIRECTS = `export async function follow(url: string) {
  let current = url;
  let response: Response | undefined;
  for (let hop = 0; hop < 5; hop++) {
    response = await fetch(current, { redirect: 'manual' });
    const location = response.headers.get('location');
    if (!location) break;
    current = new URL(location, current).toString();
  }
  return response;
}
`;

const TYPES = `export interface Payload {
  user: { name: string; id?: string; key?: string };
  team?: { name: string; id?: string };
  media?: { path: string }[];
  auth: { kind: 'key'; key: string } | { kind: 'none' };
  login: { isDone: true; token: string } | { isDone: false };
  any: unknown;
  readonly fixed?: string;
  sign?(): string;
}
declare global {
  function fail(): never;
  function assertSet(value: unknown): asserts value;
}
`;

export function narrowedFiles() {
  const files = NARROWED.map(([body], index) => [
    `f${index}.ts`,
    `${body.includes('axios') ? "import axios from 'axios';\n" : ''}import type { Payload } from './types.js';\nexport async function run(p: Payload) {\nvoid p;\n${body}\n}\n`,
  ]);
  return { ...Object.fromEntries(files), 'types.ts': TYPES, 'redirects.ts': REDIRECTS };
}
