import { expect, test } from 'vitest';
import { saveFigures } from '../../server/src/cascade/save-figures';
import { app, configured, PAY, study } from './study';

function save(files: Record<string, string>, values: Record<string, number>) {
  const { root, workspace, cascade, ledger, figure } = study(files);
  const edits = Object.fromEntries(Object.entries(values).map(([label, value]) => [figure(label).id, value]));
  const saved = saveFigures(workspace, `${root}/app.ts`, { cascade, ledger }, edits);
  if ('withheld' in saved) return saved;
  return {
    ...files,
    ...Object.fromEntries(saved.map(({ file, after }) => [file.slice(root.length + 1), after])),
  };
}

test('every assumed number can be saved to a new seawall.json, and is then read back as configured', () => {
  const editable = study({ 'app.ts': app() }).cascade.figures.filter(({ field }) => field);
  const values = Object.fromEntries(editable.map(({ label, value }) => [label, value * 2 || 20]));
  const { figure, sentence } = study(save({ 'app.ts': app() }, values));
  for (const { label, isWhatIf } of editable) {
    const value = values[label];
    expect(figure(isWhatIf ? 'slots' : label)).toMatchObject({ value, origin: 'configured' });
  }
  expect(sentence).not.toMatch(/^If/);
});

test("the user's comments and layout stay", () => {
  const text = `// ours\n{ "services": { "shop": { "folder": ".", "slots": 20 } } }\n`;
  expect(save({ 'app.ts': app(), 'seawall.json': text }, { slots: 64 })).toMatchObject({
    'seawall.json': text.replace('20', '64'),
  });
});

test('a number from a comment goes back to the comment', () => {
  const source = (settings: string) => app(`// seawall: ${settings} -- measured\n${PAY}`);
  const saved = save(
    { 'app.ts': source('rate=60/min slots=8 p99=1s') },
    { slots: 120, 'POST /checkouts: rate': 2.5, 'POST /charges: p99': 700 },
  );
  expect(saved).toEqual({ 'app.ts': source('rate=2.5/s slots=120 p99=700ms') });
});

test('a broken seawall.json, or a value that would break it, changes nothing', () => {
  expect(save({ 'app.ts': app(), 'seawall.json': '{ "rules": ' }, { 'POST /checkouts: rate': 5 })).toEqual({
    withheld: expect.stringContaining('Fix seawall.json first'),
  });
  expect(save({ 'app.ts': app(), 'seawall.json': configured() }, { slots: -1 })).toEqual({
    withheld: expect.stringContaining('services.shop.slots'),
  });
});
