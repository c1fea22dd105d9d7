import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { isWithin, NO_OPTIONS, requiredIn } from '../../../server/src/catalog/signatures';
import { fixable } from '../../fixes/support/fixing';
import { modulesWith } from '../support/modules-with';
import { declaredMethods, versionOf, type Method } from './declared-methods';
import { RULED, TABLED, type Sdk } from './sdks';
import { tableFileOf, tableSourceOf } from './table';

const releasesOf = (sdks: Sdk[]) =>
  sdks.flatMap((sdk) =>
    sdk.releases.map((release) => ({ sdk, release, name: `${sdk.package} ${versionOf(release)}` })),
  );

test.for(TABLED)(
  'the table of $id is current: run "npx tsx test/clients/signatures/generate.ts" if not',
  // Stripe's table is read from the types of several releases.
  { timeout: 300_000 },
  (sdk) => {
    expect(readFileSync(tableFileOf(sdk), 'utf8').replaceAll('\r\n', '\n')).toBe(tableSourceOf(sdk));
  },
);

test.for(releasesOf(RULED))(
  'every method of $name has its options where its form says',
  ({ sdk, release }) => {
    const methods = declaredMethods(sdk, release);
    const wrong = methods.filter(({ form, signatures }) =>
      signatures.every((each) => (each === NO_OPTIONS ? undefined : each.length) !== form.options),
    );
    expect(methods.length).toBeGreaterThan(1);
    expect(wrong.map(({ path, signatures }) => `${path} ${signatures}`)).toEqual([]);
  },
);

describe.for(releasesOf(TABLED))('$name', ({ sdk, release }) => {
  test('the catalog knows which methods have a table, and whether options may come early', () => {
    const methods = declaredMethods(sdk, release);
    const taking = methods.filter(({ signatures }) => !signatures.includes(NO_OPTIONS));
    expect(taking.filter(({ form }) => !form.signatures)).toEqual([]);
    const versions = taking[0]!.form.signatures!.earlyOptions?.versions;
    const isEarly = taking.some(({ signatures }) => signatures.some((each) => each.includes('~')));
    expect(versions !== undefined && isWithin(versionOf(release), versions)).toBe(isEarly);
  });

  test('on every method, a timeout in the place that the review gives compiles and counts', () => {
    const methods = declaredMethods(sdk, release).filter(
      // The review takes every `find` for an array's.
      ({ path, signatures: [first, rival] }) => first !== NO_OPTIONS && !rival && !path.endsWith('.find'),
    );
    const made = fixable({ 'a.ts': callsOf(sdk, methods, () => []) }, modulesWith(sdk.package, release));
    const places = made.calls('a.ts').map(({ optionsArgument }) => optionsArgument!);
    expect(places).toHaveLength(methods.length);
    const uncertain = methods.filter((_, index) => places[index]!.uncertainty).map(({ path }) => path);
    expect(uncertain).toEqual([]);

    const withTimeout = callsOf(sdk, methods, (index, count) => {
      const { indexes, filler = 'undefined' } = places[index]!;
      const [key] = sdk.optionKeys;
      return [
        ...Array(indexes[0]! - count).fill(filler),
        `{ ${key}: ${key === 'timeout' ? 1000 : 'AbortSignal.timeout(1000)'} }`,
      ];
    });
    const timed = fixable({ 'a.ts': withTimeout }, modulesWith(sdk.package, release));
    expect(timed.errors()).toEqual([]);
    expect(timed.calls('a.ts').map(({ timeout }) => timeout.state)).toEqual(methods.map(() => 'present'));
  });
});

/** A call of each method, with its required arguments and then those that `rest` gives. */
function callsOf(sdk: Sdk, methods: Method[], rest: (index: number, count: number) => string[]): string {
  const clients = sdk.classes.map(
    (each) =>
      `import { ${each} as The${each} } from '${sdk.package}';\n// @ts-ignore\nconst the${each} = new The${each}();`,
  );
  const calls = methods.map(({ owner, path, signatures: [signature = ''] }, index) => {
    const required = [...signature.slice(0, requiredIn(signature))];
    const args = required.map((letter) => `${letter === 's' ? "'a'" : '{ a: 1 }'} as never`);
    return `export const call${index} = () => the${owner}.${path}(${[...args, ...rest(index, args.length)].join(', ')});`;
  });
  return [...clients, ...calls].join('\n');
}
