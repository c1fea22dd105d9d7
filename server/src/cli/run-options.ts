import { readFileSync } from 'node:fs';

import { type Command, InvalidArgumentError } from 'commander';
import { isLoopback, parseAddress } from '../../../runtime/addresses';
import type { RunPlan } from '../../../runtime/record';
import { isValidHeader } from '../../../runtime/sender';
import type { AskedStream } from '../../../runtime/start-up';
import { sum } from '../../../simulation/results';
import { limitPhrase, LIMITS } from '../limits';
import { kindOnDisk } from '../workspace/disk';
import { normalisePath } from '../workspace/paths';
import { UsageError } from './usage-error';

const LONGEST_SECONDS = 3600;

/** Adds the options that `record` and `drill` share, and gives the way to their values. */
export function addRunOptions(command: Command): (words: string[]) => RunPlan {
  const streams: AskedStream[] = [];
  const forAll: Record<string, string> = {};
  command
    .option(
      '--send <traffic>',
      "requests to send, as 'METHOD URL RATE', with the rate a second; may be repeated",
      (text) => {
        streams.push({ ...parseStream(text), headers: { ...forAll } });
      },
    )
    .option(
      '--header <header>',
      "'Name: value', for the --send before it or, before the first, for all; may be repeated",
      (text) => {
        Object.assign(streams.at(-1)?.headers ?? forAll, parseHeader(text));
      },
    )
    .option('--body <text>', 'the body of the --send before it, or @FILE', (text) => {
      const stream = streams.at(-1);
      if (!stream) throw new InvalidArgumentError('Give it after the --send that it belongs to.');
      stream.body = parseBody(text);
    })
    .option('--wait <seconds>', 'how long the service may take to listen (default: 60)', parseSeconds);
  return (words) => {
    if (sum(streams.map(({ perSecond }) => perSecond)) > LIMITS.sendRate.value)
      throw new UsageError(`the rates go past ${limitPhrase('sendRate')}`);
    if (streams.length === 0 && Object.keys(forAll).length > 0)
      throw new UsageError('--header needs a --send');
    const waitSeconds = command.getOptionValue('wait') as number | undefined;
    return {
      command: words,
      streams: streams.map(withContentType),
      waitMs: waitSeconds && waitSeconds * 1000,
    };
  };
}

export function parseSeconds(text: string): number {
  const seconds = Number(text.replace(/(?<=\d)s$/, ''));
  if (Number.isInteger(seconds) && seconds >= 1 && seconds <= LONGEST_SECONDS) return seconds;
  throw new InvalidArgumentError(`Give whole seconds, from 1 to ${LONGEST_SECONDS}.`);
}

function parseStream(text: string): Omit<AskedStream, 'headers'> {
  const [, method, target = '', rate] = /^\s*([a-z]+)\s+(\S+)\s+(\d*\.?\d+)(?:\/s)?\s*$/i.exec(text) ?? [];
  const perSecond = Number(rate);
  if (!method || perSecond === 0)
    throw new InvalidArgumentError(
      "Write 'METHOD URL RATE' in quotes, with a rate above 0, as in 'GET http://localhost:3000/menu 20'.",
    );
  return { method: method.toUpperCase(), url: target.startsWith('/') ? target : parseUrl(target), perSecond };
}

function parseUrl(text: string): URL {
  const written = text.includes('://') ? text : `http://${text}`;
  const url = URL.canParse(written) ? new URL(written) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol))
    throw new InvalidArgumentError('Give an http or https URL, or a path.');
  if (isLoopback(parseAddress(url.origin)?.host ?? '')) return url;
  throw new InvalidArgumentError('Traffic goes to loopback only: localhost, 127.0.0.1 or [::1].');
}

function parseHeader(text: string): Record<string, string> {
  const [, name = '', value = ''] = /^\s*([^:]*?)\s*:\s*(.*?)\s*$/s.exec(text) ?? [];
  if (!isValidHeader(name, value))
    throw new InvalidArgumentError("Write 'Name: value', on one line and in Latin-1.");
  return { [name.toLowerCase()]: value };
}

function parseBody(text: string): Buffer {
  if (!text.startsWith('@')) return Buffer.from(text);
  const file = normalisePath(text.slice(1));
  if (kindOnDisk(file) !== 'file') throw new InvalidArgumentError('There is no such file.');
  return readFileSync(file);
}

function withContentType(stream: AskedStream): AskedStream {
  if (!stream.body) return stream;
  const type = /^\s*[[{]/.test(stream.body.toString())
    ? 'application/json'
    : 'application/x-www-form-urlencoded';
  return { ...stream, headers: { 'content-type': type, ...stream.headers } };
}
