import { expect, test } from 'vitest';
import { project } from '../support/project';
import { codeAround, countedRun } from '../support/work';

const FEW = 60;
const MANY = 4 * FEW;

interface Shape {
  head: string;
  line(index: number): string;
  tail?: string;
  args?: string[];
}

const SHAPES: Record<string, Shape> = {
  'in one function': {
    head: "import axios from 'axios';\nexport async function run() {",
    line: (index) => `  await axios.get('https://api.example.com/${index}');`,
    tail: '}',
  },
  'on one client': {
    head: "import axios from 'axios';\nconst client = axios.create({});",
    line: (index) => `export const load${index} = () => client.get('https://api.example.com/${index}');`,
  },
  'through one wrapper': {
    head: 'const request = (url: string, init?: RequestInit) => fetch(url, init);',
    line: (index) => `export const load${index} = () => request('https://api.example.com/${index}');`,
  },
  'that each need a policy of their own': {
    head: "import express from 'express';\nconst app = express();",
    line: (index) =>
      `app.get('/${index}', async (_, res) => { res.json(await fetch('https://api${index}.example.com')); });`,
    args: ['--rule', 'missing-breaker'],
  },
};

function workToFix({ head, line, tail = '', args = [] }: Shape, calls: number): Map<string, number> {
  const { root } = project({
    'package.json': JSON.stringify({ dependencies: { axios: '^1.7.0', cockatiel: '^3.2.1' } }),
    'a.ts': [head, ...Array.from({ length: calls }, (_, index) => line(index)), tail].join('\n'),
  });
  const { stdout, counts } = countedRun(root, 'fix', ...args);
  expect(stdout).toMatch(/Made \d+ fix/);
  return counts;
}

test.each(Object.entries(SHAPES))(
  'the work of fixing calls %s grows with their number',
  (_, shape) => {
    const few = workToFix(shape, FEW);
    const many = workToFix(shape, MANY);
    expect(many.size).toBeGreaterThan(0);
    // Four times the calls make sixteen times the pairs.
    const runForEachPair = [...many].filter(
      ([block, count]) => count > MANY ** 2 / 4 && count > 10 * (few.get(block) ?? Infinity),
    );
    expect(runForEachPair.map(([block]) => codeAround(block))).toEqual([]);
  },
  180_000,
);
