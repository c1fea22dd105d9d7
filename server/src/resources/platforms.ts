import { posix } from 'node:path';
import { type Document, isMap, isScalar, parseAllDocuments } from 'yaml';
import type { EntryPoint, Span } from '../analysis/inventory';
import { CLOUD_RUN_SIGN } from '../catalog/sharing';
import { folderOf } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import type { Deadline, Resource } from './application';

/** What a deployment file says about the code that it runs. */
export interface Platform {
  file: string;
  /** The name that it gives the service. */
  service?: string;
  /** The one function that it is about: a file without its ending, and an export. */
  handler?: { stem: string; name: string; isOnly: boolean };
  limit?: Resource;
  deadline?: Deadline;
}

const CLOUD_RUN_CONCURRENCY = 80;
const LAMBDA_TIMEOUT_SECONDS = 6;

type Path = string[];
type Setting = { value: number; at: Span } | undefined;

export function platformsIn(workspace: Workspace): Platform[] {
  return workspace.yamlFiles().flatMap((file) => {
    const text = workspace.text(file) ?? '';
    const isServerless = /\/serverless\.ya?ml$/.test(file);
    if (!isServerless && !text.includes('serving.knative.dev/')) return deployedByCommand(file, text);
    return parseAllDocuments(text)
      .filter(({ errors }) => errors.length === 0)
      .flatMap((document) =>
        isServerless ? functionsIn(file, document) : knativeService(file, document, text),
      );
  });
}

/** A lone function may wrap a whole router. */
export function runs({ handler }: Platform, { at, name, kind }: EntryPoint): boolean {
  const isRequest = kind === 'route' || kind === 'health-probe';
  if (!handler) return isRequest;
  const isOwn = at.file.replace(/\.\w+$/, '') === handler.stem && name.startsWith(`${handler.name} `);
  return isOwn || (handler.isOnly && isRequest);
}

function knativeService(file: string, document: Document, text: string): Platform[] {
  if (
    document.get('kind') !== 'Service' ||
    !String(document.get('apiVersion')).startsWith('serving.knative.dev/')
  )
    return [];
  const read = (...path: Path): Setting => settingAt(file, document, ['spec', 'template', ...path]);
  const isCloudRun = CLOUD_RUN_SIGN.test(text);
  const name = isCloudRun ? 'Cloud Run' : 'Knative';
  const stated = read('spec', 'containerConcurrency');
  const scale = ['maxScale', 'max-scale']
    .map((key) => read('metadata', 'annotations', `autoscaling.knative.dev/${key}`))
    .find(Boolean);
  const size = stated?.value || (isCloudRun ? CLOUD_RUN_CONCURRENCY : undefined);
  const timeout = read('spec', 'timeoutSeconds');
  const service = String(document.getIn(['metadata', 'name']));
  const at = stated?.at ?? { file, start: 0, end: 0 };
  return [
    {
      file,
      service,
      limit: size
        ? {
            ...concurrencyOf(name, at),
            size,
            origin: stated?.value ? 'read' : 'default',
            instances: scale?.value ? { count: scale.value, at: scale.at } : undefined,
          }
        : undefined,
      deadline: timeout?.value ? { ms: timeout.value * 1000, at: timeout.at } : undefined,
    },
  ];
}

function functionsIn(file: string, document: Document): Platform[] {
  const functions = document.get('functions');
  const names = isMap(functions) ? functions.items.map(({ key }) => String(key)) : [];
  return names.flatMap((name): Platform[] => {
    const [, path, exported] =
      /^(.+)\.(\w+)$/.exec(String(document.getIn(['functions', name, 'handler']))) ?? [];
    if (!path || !exported) return [];
    const reserved = settingAt(file, document, ['functions', name, 'reservedConcurrency']);
    const places = [
      ['functions', name, 'timeout'],
      ['provider', 'timeout'],
    ];
    const written = places.find((each) => document.hasIn(each));
    const timeout = written
      ? settingAt(file, document, written)
      : { value: LAMBDA_TIMEOUT_SECONDS, at: { file, start: 0, end: 0 } };
    return [
      {
        file,
        handler: { stem: posix.join(folderOf(file), path), name: exported, isOnly: names.length === 1 },
        limit: reserved?.value
          ? {
              ...concurrencyOf('Lambda', reserved.at),
              name: `the reserved concurrency of ${name}`,
              size: reserved.value,
              origin: 'read',
              instances: { count: 1, at: reserved.at },
            }
          : undefined,
        deadline: timeout?.value
          ? { ms: timeout.value * 1000, at: timeout.at, endsRun: true, isDefault: !written }
          : undefined,
      },
    ];
  });
}

/** `gcloud run deploy` in a build file, as one line or as a list of arguments. */
function deployedByCommand(file: string, text: string): Platform[] {
  const [command, rival] = text.matchAll(/\brun['",\s-]+deploy['",\s-]+([\w-]*)/g);
  if (!command || rival) return [];
  const flag = (name: string): Setting => {
    const match = new RegExp(`--${name}[='",\\s-]+(\\d+)s?\\b`).exec(text);
    return match
      ? { value: Number(match[1]), at: { file, start: match.index, end: match.index + match[0].length } }
      : undefined;
  };
  const [stated, scale, timeout] = ['concurrency', 'max-instances', 'timeout'].map(flag);
  return [
    {
      file,
      service: command[1],
      limit: stated?.value
        ? {
            ...concurrencyOf('Cloud Run', stated.at),
            size: stated.value,
            origin: 'read',
            instances: scale?.value ? { count: scale.value, at: scale.at } : undefined,
          }
        : undefined,
      deadline: timeout?.value ? { ms: timeout.value * 1000, at: timeout.at } : undefined,
    },
  ];
}

function concurrencyOf(platform: string, at: Span): Resource {
  return { id: `platform ${at.file} ${at.start}`, name: `${platform}'s concurrency`, kind: 'platform', at };
}

function settingAt(file: string, document: Document, path: Path): Setting {
  const node = document.getIn(path, true);
  if (!isScalar(node) || !/^\d{1,9}$/.test(String(node.value))) return undefined;
  const [start = 0, end = 0] = node.range ?? [];
  return { value: Number(node.value), at: { file, start, end } };
}
