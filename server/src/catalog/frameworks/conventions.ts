import type { Registration } from '../framework-entry';

/**
 * Many frameworks, and projects that have their own, use the same few words. These count whatever their origin.
 */
export const COMMON_DECORATORS: Registration[] = [
  { path: /(http)?(Get|Post|Put|Patch|Delete|All)/, kind: 'route' },
  { path: /Query|Mutation|Subscription|FieldResolver|ResolveField|GrpcMethod|OnMessage/, kind: 'route' },
  { path: /Process|On\w*(Job|Event)|(Rabbit|Event)?Subscribe|RabbitRPC|\w*MessageHandler/, kind: 'job' },
  { path: /Cron|Scheduled/, kind: 'schedule', period: [{ argument: 0 }] },
];

/** The class decorators that give the start of each route's path, and those that name a queue. */
export const CONTROLLER_DECORATOR = /\w*[cC]ontroller|Route/;
export const QUEUE_DECORATOR = /Processor/;

/** A loader or a queue runs such a class by its name, so that no call of its method can be found. */
export const TASK_CLASS =
  /\w*(Task|Job|Processor|Worker|Consumer|Subscriber|Listener|Cron|(Command|Query|Event)Handler)/;
export const TASK_METHOD = /perform|run|execute|process|handler?|work|consume|onFailed/;
/** An object with a name and an `execute` is more often a tool or a driver than a task. */
export const TASK_KEY = /perform|run|process|handler?|work|consume|onFailed/;
/** The keys that name a task that is an object. */
export const TASK_NAME = ['id', 'name', 'slug'];

/** Next.js runs it on the server, wherever a page keeps it. */
export const PAGE_LOADER = /getInitialProps/;

/** A migration runs once, before the service does. */
export const MIGRATION_FILE = /.*\/(migrations?|seeds?|seeders)\/.+/;
export const MIGRATION_METHOD = /up|down|seed/;

/** The parameters of a handler that a loader or a file of routes finds, joined by commas. */
export const HANDLER_PARAMETERS = /_?req(uest)?,_?(res|response|reply)(,_?next)?|ctx,next/;
export const CONTROLLER_FILE = /.*(\/controllers?\/|[cC]ontroller\.).*/;
export const CONTEXT_PARAMETER = /ctx|\{[^}]*\b(request|response)\b[^}]*\}/;

/** A container makes one of these as it starts. With options, it may make one for each request. */
export const SINGLETON = /@(Injectable|Service|[sS]ingleton)\(\)/;
