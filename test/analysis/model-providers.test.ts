import { expect, test } from 'vitest';
import { project } from '../support/project';

const asking = (model: string) => `import { generateText } from 'ai';
import { anthropic } from '@ai-sdk/anthropic';
import { createOpenAI, openai } from '@ai-sdk/openai';
export const ask = (given) => generateText({ model: ${model}, prompt: 'Hello' });`;

test.for([
  ["openai('a')", 'api.openai.com'],
  ["anthropic.chat('a')", 'api.anthropic.com'],
  ["createOpenAI({ apiKey: 'key' })('a')", 'api.openai.com'],
  ["createOpenAI({ baseURL: 'https://llm.example.com/v1' }).chat('a')", 'llm.example.com'],
  ["createOpenAI({ baseURL: process.env.LLM_URL })('a')", 'LLM_URL'],
  ["createOpenAI(given)('a')", 'the model provider'],
  ["given ? openai('a') : anthropic('a')", 'the model provider'],
  ['given', 'the model provider'],
] as const)('a call with the model %s is named %s', ([model, name]) => {
  expect(project({ 'a.ts': asking(model) }).calls('a.ts')[0]!.dependency.name).toBe(name);
});

test('figures under the general name still reach the call', () => {
  const config = JSON.stringify({ dependencies: { llm: { sdks: ['the model provider'], p99Ms: 900 } } });
  const [call] = project({ 'seawall.json': config, 'a.ts': asking("openai('a')") }).calls('a.ts');
  expect(call!.dependency).toMatchObject({ name: 'llm', p99Ms: 900 });
});
