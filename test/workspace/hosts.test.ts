import { expect, test } from 'vitest';
import { project } from '../support/project';

function reviewed(url: string, hosts: Record<string, string>) {
  const dependencies = Object.fromEntries(
    Object.entries(hosts).map(([name, host]) => [name, { hosts: [host] }]),
  );
  const { inventory, notes } = project({
    'a.ts': `export const load = () => fetch('${url}');`,
    'seawall.json': JSON.stringify({ dependencies }),
  }).review('a.ts');
  return { name: inventory!.calls[0]!.dependency.name, notes: notes.map(({ message }) => message) };
}

test.each([
  ['pay.example.com:443', 'https://pay.example.com:443/x', true],
  ['pay.example.com:443', 'https://pay.example.com/x', true],
  ['pay.example.com:80', 'http://pay.example.com/x', true],
  ['pay.example.com:443', 'https://pay.example.com:8443/x', false],
  ['pay.example.com:8443', 'https://pay.example.com/x', false],
  ['pay.example.com', 'https://pay.example.com:8443/x', true],
  [' HTTPS://Pay.example.com/ ', 'https://pay.example.com/x', true],
  ['pay.example.com/', 'https://pay.example.com/x', true],
  ['https://user:word@pay.example.com:443/v1?a=b', 'https://pay.example.com/v1/x', true],
  ['https://*.example.com/*', 'https://pay.example.com/x', true],
  ['{pay,tax}.example.com', 'https://pay.example.com/x', true],
  ['https://pay.example.com', 'https://tax.example.com/x', false],
])('hosts entry %j and a call to %s: %s', (host, url, isMatch) => {
  const { name, notes } = reviewed(url, { payments: host });
  expect([name === 'payments', notes]).toEqual([isMatch, []]);
});

test('entries that only their paths tell apart match nothing, and say so', () => {
  expect(
    reviewed('https://a.example.com/tax', { pay: 'a.example.com/pay', tax: 'a.example.com/tax' }),
  ).toEqual({
    name: 'a.example.com',
    notes: [
      expect.stringContaining('"tax" has the same host'),
      expect.stringContaining('"pay" has the same host'),
    ],
  });
});

test.each(['a.example.com, b.example.com', 'https://', '/v1'])('%j is noted as no host', (host) =>
  expect(reviewed('https://a.example.com', { pay: host }).notes).toEqual([
    expect.stringContaining('write one host in each entry'),
  ]),
);
