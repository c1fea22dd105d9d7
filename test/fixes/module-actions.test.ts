import * as prettier from 'prettier';
import { describe, expect, test } from 'vitest';
import { workOut } from '../../server/src/fixes/work-out';
import { additionsIn } from '../../server/src/fixes/module/additions';
import { moduleFixes } from '../../server/src/fixes/module/module-fixes';
import { addPolicy, requireAddition } from '../../server/src/fixes/module/policy-module';
import { mendModule } from '../../server/src/fixes/module/released';
import { render } from '../../server/src/fixes/module/render';
import { released, withModule } from './support/module';

const NEW = `${render({ engine: 'cockatiel', dialect: 'typescript', additions: [] })}
export const stock = createPolicy({ name: "stock", breaker: { openMs: 5000 } });
export const tax = createPolicy({ name: "tax", bulkhead: { limit: 5 } });
`;

function opened(text: string, extension = 'ts') {
  const name = `resilience.${extension}`;
  const made = withModule({ [name]: text }, undefined, `a.${extension}`);
  const at = (word = '') => moduleFixes(made.reviewer, `${made.root}/${name}`, made.text(name).indexOf(word));
  return {
    ...made,
    module: () => made.text(name),
    titles: (word?: string) => at(word).map(({ title }) => title),
    choose: (title: string, word?: string) =>
      made.applyChanges(
        workOut(
          made.reviewer,
          at(word).find((fix) => fix.title === title)!,
        ),
      ),
  };
}

describe('with the cursor in the module', () => {
  test('each addition is on offer once, and says how to use it', () => {
    const { titles, choose, module } = opened(NEW);
    for (const title of titles()) expect(choose(title).notes).toHaveLength(1);
    expect(titles()).toEqual([]);
    expect(additionsIn(module())).toEqual([
      'keys',
      'probes',
      'retries',
      'metrics',
      'observe-only',
      'rejection-handler',
    ]);
  });

  test('an option is turned on for the policy at the cursor only', () => {
    const { titles, choose, module } = opened(NEW);
    choose('Close after several probes', '"stock"');
    choose('Add observe-only', '"tax"');
    expect(module()).toContain('{ name: "stock", breaker: { openMs: 5000, probes: 3 } }');
    expect(module()).toContain('{ name: "tax", bulkhead: { limit: 5 }, observeOnly: true }');
    expect(titles('"tax"').join()).not.toMatch(/probes|observe/);
    expect(titles('"stock"')).toContain('Add observe-only');
  });

  test('a module with a syntax error gets nothing', () => {
    expect(opened(`${NEW}\nexport const (`).titles()).toEqual([]);
  });
});

describe.for(['cockatiel', 'opossum'].flatMap((engine) => ['ts', 'mjs', 'cjs'].map((end) => [engine, end])))(
  'the released module on %s, as .%s',
  ([engine, extension]) => {
    const text = released(`${engine}.${extension}`);
    const exportsOf = (code: string) => code.match(/^(export \w+ \w+|exports\.\w+)/gm);

    test('takes a policy, and needs no addition', () => {
      const made = opened(text, extension);
      const outcome = made.attempt((draft, module) => {
        expect(module.isReleased).toBe(true);
        requireAddition(draft, module, 'keys');
        addPolicy(draft, module, 'taxPolicy', ["name: 'tax'"]);
      });
      made.applyChanges(outcome);
      expect(made.module().replace(text, '')).toMatch(/^\n(export )?const taxPolicy = createPolicy\(/);
      expect(made.titles()).toEqual(['Mend this module']);
    });

    test('is mended once, however it is formatted, and keeps its exports', async () => {
      const style = { semi: false, useTabs: true, printWidth: 60, endOfLine: 'crlf' } as const;
      const made = opened(await prettier.format(text, { parser: 'typescript', ...style }), extension);
      made.choose('Mend this module');
      expect(exportsOf(made.module())).toEqual(exportsOf(text));
      expect(made.module()).not.toMatch(/[^\r]\n/);
      expect(made.titles()).toEqual([]);
    });
  },
);

test.for([
  ['MAX_KEYS = 100', 'MAX_KEYS = 200'],
  ['status >= 400', 'status > 400'],
  ['    deadline.stop();\n', '    deadline.stop(); // Ours.\n'],
  ['const CONNECTION_ERROR', '// Ours.\nconst CONNECTION_ERROR'],
])('a released module in which %j became %j is left alone', ([from, to]) => {
  const made = opened(released('cockatiel.ts').replace(from!, to!));
  expect(made.titles()).toEqual([]);
  const outcome = made.attempt(mendModule);
  expect(outcome).toHaveProperty('withheld');
});
