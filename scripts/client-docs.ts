import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';
import type { Bound, ClientEntry, Decoy, Failure, Retries } from '../server/src/catalog/client-entry';
import { CLIENTS } from '../server/src/catalog/clients';
import { duration } from '../server/src/rules/wording';

export const CLIENTS_PAGE = fileURLToPath(new URL('../docs/clients.md', import.meta.url));

const INTRODUCTION = `# Clients

<!-- Generated from server/src/catalog/clients by "npx tsx scripts/client-docs.ts". -->

Seawall knows a client by its import, global or declared type. Where versions differ, it takes the
[one in use](analysis.md#versions). For any other client, use \`clients\` in seawall.json.

- Each entry holds for the **versions** beside it. [Outside all of them](analysis.md#versions), Seawall takes the
  nearest entry and says so. After a client's first section, those for its other versions list only what differs.
- A **default** above 30 s does not count as a timeout. 5 min is where Node's fetch gives up on a silent server.
- A timeout is **total** if it ends a body that keeps dripping, **idle** if each chunk restarts it, and
  **headers** if it leaves the body untimed.
- A call's **hold** is how long a silent dependency keeps it: the timeout, times the attempts that follow a timeout,
  plus the longest backoff between them. Wherever it is stated, Seawall adds what can outlast it: a body that
  trickles or stalls, a sleep for \`Retry-After\`, slow errors that are retried, or a backoff that the code sets.
- Where each method has its **options** in an argument of its own, the positions come from the types of several
  releases of the package. A timeout in another argument is reported as ineffective. If a method is in none of those
  releases, or its position changed and the version does not settle it, a timeout on the call counts as unknown and
  no fix writes one there. A release older or newer than all of them is taken to be like the nearest.
- **Run** means that \`npm run test:clients\` checks the entry against the real package and a loopback server:
  each bound and what it covers, each option that does not bound, the attempts and the sleeps between them, how a failure shows and the
  socket limits. Defaults above 30 s are only checked to be that long. Where an entry names several packages,
  the first is run, usually in its latest major and the one before; for AWS, that is S3, with one call through DynamoDB. **Read** entries come from the
  package's source.`;

const ADDING = `## Add a client

1. Copy the nearest file in \`server/src/catalog/clients/\` and list its entry in \`index.ts\`. The fields are
   described in \`server/src/catalog/client-entry.ts\`. State its \`versions\`, and give releases that behave
   differently an entry of their own.
2. Add an example to \`test/catalog/\`: an unbounded call, each way to bound it and any local look-alikes.
3. Install the package in \`test/clients/\` and add a driver to \`test/clients/drivers/\`, with fake credentials and
   the loopback server's address. The checks are made from the entry, and \`onReleases\` runs them on the
   previous major too, installed under an alias. If the package cannot be run that way, set
   \`evidence: 'read'\`.
4. If its methods take their options in different positions, list it in \`test/clients/signatures/sdks.ts\` and run
   \`npx tsx test/clients/signatures/generate.ts\`. Run that after updating such a package too.
5. Run \`npx tsx scripts/client-docs.ts\` to rewrite this page.`;

export async function clientsPage(): Promise<string> {
  const entries = CLIENTS.toSorted((first, second) => first.label.localeCompare(second.label, 'en'));
  const page = [
    INTRODUCTION,
    overview(entries),
    ADDING,
    ...entries.map((entry) => section(entry, entries)),
  ].join('\n\n');
  return format(page, { ...(await resolveConfig(CLIENTS_PAGE)), filepath: CLIENTS_PAGE });
}

function overview(entries: ClientEntry[]): string {
  const rows = entries.map((entry) => [
    labelOf(entry),
    versionsText(entry, entries).replaceAll('|', '\\|'),
    entry.defaultTimeout ? duration(entry.defaultTimeout.ms) : 'none',
    attemptsText(entry.retries),
    entry.evidence === 'ran' ? 'run' : 'read',
  ]);
  return [['Client', 'Versions', 'Default', 'Attempts', 'Evidence'], ['-', '-', '-', '-', '-'], ...rows]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

function section(entry: ClientEntry, entries: ClientEntry[]): string {
  const first = entries.find(({ label }) => label === entry.label) ?? entry;
  const shared = first === entry ? new Map<string, string>() : factsOf(first);
  const lines = [...factsOf(entry)].flatMap(([name, text]) =>
    text === (shared.get(name) ?? '') ? [] : `- **${name}:** ${text || 'none'}.`,
  );
  return `## ${titleOf(entry)}\n\n${lines.join('\n') || 'Only its row in the table differs.'}`;
}

function factsOf(entry: ClientEntry): Map<string, string> {
  const { packages, calls, bounds, decoys = [], retries, failure, socketLimits = [], alsoWith } = entry;
  const common = bounds.map(boundText);
  const facts: [name: string, items: string[]][] = [
    ['From', packages.map((name) => packageText(name, entry))],
    [
      'Also for',
      alsoWith ? [`${code(alsoWith.own)} with ${code(alsoWith.package)} ${code(alsoWith.versions)}`] : [],
    ],
    ['Bounded by', bounds.filter((bound) => !isTransport(bound)).map(boundText)],
    [
      'For some calls only',
      calls
        .flatMap((form) => form.bounds ?? [])
        .filter((bound) => !isTransport(bound))
        .map(boundText)
        .filter((text) => !common.includes(text)),
    ],
    ['No fix sets a timeout, so', entry.remedy ? [entry.remedy] : []],
    ['After a timeout', entry.leavesSocketOpen ? ['the caller is freed, and the request stays open'] : []],
    ['Unknown with', bounds.filter(isTransport).map(boundText)],
    ['Not bounded', [...decoys, ...calls.flatMap((form) => form.decoys ?? [])].map(decoyText)],
    [
      'Options',
      calls.some((form) => form.signatures)
        ? ["each method's position is taken from the package's types"]
        : [],
    ],
    ['Attempts set by', retries?.options.map(optionText) ?? []],
    ['Between attempts', [retries, ...calls.map((form) => form.retries)].flatMap(sleepsText)],
    ['Sockets capped by', socketLimits.map(optionText)],
    ['An error status', [failureText(failure)]],
  ];
  return new Map(facts.map(([name, items]) => [name, [...new Set(items)].join('; ')]));
}

const FAILURES = { throws: 'is thrown', resolves: 'comes with the result', callback: 'goes to the callback' };

function failureText({ shows, status }: Failure): string {
  if (status.length > 0) return `${FAILURES[shows]}, in ${status.map(code).join(' or ')}`;
  return shows === 'throws' ? 'is thrown, with no field for the status' : 'does not reach the caller';
}

/** Where the entries of one client are numbered by different packages, the range names its package. */
function versionsText({ label, packages: [own], versions }: ClientEntry, entries: ClientEntry[]): string {
  if (!versions) return 'any';
  const isShared = entries.every((each) => each.label !== label || String(each.packages[0]) === String(own));
  return code(isShared ? versions : `${String(own)} ${versions}`);
}

function labelOf({ label }: ClientEntry): string {
  return label.includes('$') ? code(label) : label;
}

function titleOf(entry: ClientEntry): string {
  return [labelOf(entry), entry.versions && code(entry.versions)].filter(Boolean).join(' ');
}

function packageText(name: string | RegExp, { otherVersions, versionedBy }: ClientEntry): string {
  if (name === 'globalThis') return 'a global';
  if (typeof name !== 'string') return code(name.source.replace('[\\w-]+', '*').replaceAll(/[\\()]/g, ''));
  if (versionedBy && versionedBy !== name) return `${code(name)}, by the version of ${code(versionedBy)}`;
  return [name, ...(otherVersions?.[name] ? [otherVersions[name]] : [])].map(code).join(' ');
}

function attemptsText(retries: Retries | undefined): string {
  if (!retries || retries.attempts === 1) return '1';
  return `${retries.attempts}${retries.readsOnly ? ` for ${['reads', ...(retries.alsoMethods ?? [])].join(', ')}` : ''}${retries.afterTimeout ? ', also after a timeout' : ''}`;
}

function sleepsText(retries: Retries | undefined): string[] {
  if (!retries?.backoff) return [];
  const { firstMs, factor, maxMs } = retries.backoff;
  const versions =
    typeof retries.sleepsThroughSignal === 'string' ? ` in ${code(retries.sleepsThroughSignal)}` : '';
  return [
    `it sleeps up to ${duration(firstMs)}, × ${Number(factor.toFixed(1))} each time${maxMs ? `, to at most ${duration(maxMs)}` : ''}`,
    ...(retries.retryAfter ? ['it obeys `Retry-After`'] : []),
    ...(retries.sleepsThroughSignal ? [`a signal does not end the sleep${versions}`] : []),
  ];
}

function isTransport({ mechanism }: Bound): boolean {
  return mechanism === 'transport-option' || mechanism === 'hook';
}

function boundText(bound: Bound): string {
  switch (bound.mechanism) {
    case 'signal-option':
    case 'transport-option':
      return optionText(bound);
    case 'signal-argument':
      return 'a signal as the last argument';
    case 'number-option': {
      const notes = [
        bound.covers,
        bound.inSeconds && 'in seconds',
        bound.spansAttempts && 'across attempts',
        bound.skipsStreams && 'headers for a stream',
        bound.zeroIsEndless && '0 waits for ever',
        bound.needs && `needs ${code(bound.needs)}`,
        bound.droppedBy && `ignored beside ${code(bound.droppedBy)}`,
      ];
      return `${optionText(bound)} (${notes.filter(Boolean).join(', ')})`;
    }
    case 'deadline-option':
      return `${code(bound.option)} on the call, as a point in time`;
    case 'setter': {
      const value = bound.within ? `{ ${bound.within} }` : 'ms';
      return `${code(bound.style === 'call' ? `${bound.member}(${value})` : `${bound.member} = ${value}`)} on the client (${bound.covers}${bound.inSeconds ? ', in seconds' : ''})`;
    }
    case 'hook':
      return `a function in ${code(bound.name)} that sets a timeout or signal`;
    case 'chained':
      return `${code(`.${bound.method}(${bound.takes === 'signal' ? 'signal' : 'ms'})`)} after the call`;
    case 'timeout-listener':
      return '`timeout` with a listener that destroys the request';
  }
}

function decoyText(decoy: Decoy): string {
  return `${optionText(decoy)} ${decoy.because}`;
}

function optionText({ on, option }: Pick<Decoy, 'on' | 'option'>): string {
  return `${code(option.replaceAll('\\', ''))} ${typeof on === 'number' ? `in argument ${on + 1}` : `on the ${on}`}`;
}

function code(text: string): string {
  return `\`${text}\``;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  void clientsPage().then((page) => writeFileSync(CLIENTS_PAGE, page));
}
