import { expect, test } from 'vitest';
import { neverCallsOut } from '../../server/src/catalog/uncatalogued';
import { roleByText } from '../../server/src/workspace/roles';
import { checkCalls } from './check-calls';

test.each([
  ['langchain/text_splitter', true],
  ['@langchain/textsplitters', true],
  ['@langchain/community/document_loaders/fs/pdf', true],
  ['@anthropic-ai/tokenizer', true],
  ['@aws-sdk/rds-signer', true],
  ['normalize-url', true],
  ['@langchain/community/document_loaders/web/github', false],
  ['ethers-aws-kms-signer', false],
  ['url-metadata', false],
])('%s works locally: %s', (module, isLocal) => expect(neverCallsOut(module)).toBe(isLocal));

test.each([
  ["importScripts('engine.js');", 'browser'],
  ["import { atom } from 'jotai';", 'browser'],
  ["import { useQuery } from '@tanstack/vue-query';", 'browser'],
  ["import { expose } from 'comlink';", 'server'],
  ["import { atom } from 'jotai';\nimport 'server-only';", 'server'],
])('%s is code for the %s', (text, role) => expect(roleByText(text, undefined)).toBe(role));

test('helpers of one kind are followed alike', () =>
  checkCalls({
    source: `
import axios from 'axios';
import { deepmerge } from 'deepmerge-ts';
import assign from 'lodash/assign';
import { joinURL } from 'ufo';
import urlJoin from 'url-join';
export async function load(id: string) {
  await fetch(urlJoin('https://a.example.com', id)); // => missing to=a.example.com
  await fetch(joinURL('https://b.example.com', id)); // => missing to=b.example.com
  await axios.get(id, deepmerge({ timeout: 500 }, { timeout: 700 })); // => bounded ms=700
  await axios.get(id, assign({}, { timeout: 500 })); // => bounded ms=500
}`,
  }));

test("each client that gives fetch's Response is read alike", () =>
  checkCalls({
    source: `
import nodeFetch from 'node-fetch';
import { fetch as undiciFetch } from 'undici';
export async function load(url: string) {
  const { body: first } = await fetch(url); // => missing kind=stream
  const { body: second } = await nodeFetch(url); // => missing kind=stream
  const { body: third } = await undiciFetch(url); // => missing kind=stream
  return [first, second, third];
}`,
  }));
