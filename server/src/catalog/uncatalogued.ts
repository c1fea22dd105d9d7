import { isBuiltin } from 'node:module';
import { getOrCreate } from '../collections';
import { LOCAL_PACKAGES, REMOTE_MEMBERS } from './local-packages';
import { clientsOf, frameworksOf, isCataloguedModule, packageNameOf } from './lookup';

function anyOf(names: string): RegExp {
  const patterns = names
    .trim()
    .split(/\s+/)
    .map((name) => name.replaceAll('.', '\\.').replaceAll('*', '[^/]*'));
  return new RegExp(`^(${patterns.join('|')})(/|$)`);
}

const LOCAL = anyOf(Object.values(LOCAL_PACKAGES).join(' '));
/** The part of an SDK whose own name says that it works locally. */
const LOCAL_PART = /[/-]((text[-_]?)?splitters?|tokenizers?)(\/|$)|\/fs(\/|$)/;

/** What SDKs send their requests with, beside the clients of the catalog. */
const TRANSPORTS =
  anyOf(`gaxios teeny-request follow-redirects isomorphic-fetch isomorphic-unfetch unfetch whatwg-fetch
  node-fetch-native @supabase/node-fetch make-fetch-happen minipass-fetch simple-get phin centra bent urllib httpntlm
  @hapi/wreck postman-request @cypress/request request-promise* xhr2 xmlhttprequest* http2-wrapper http-proxy
  http-proxy-agent https-proxy-agent proxy-agent agentkeepalive oauth eventsource ws isomorphic-ws websocket
  faye-websocket engine.io-client ssh2 @smithy/node-http-handler @azure/core-rest-pipeline @typespec/ts-http-runtime
  ioredis iovalkey redis @redis/client pg postgres mysql mysql2 tedious mongodb amqplib kafkajs mqtt`);

/** They download while a package is installed, and not when it runs. */
const INSTALLERS =
  anyOf(`node-gyp node-pre-gyp @mapbox/node-pre-gyp prebuild-install cmake-js @nuxt/opencollective
  @nuxtjs/opencollective opencollective* @types/*`);

const isLocal = new Map<string, boolean>();

export function neverCallsOut(module: string): boolean {
  return getOrCreate(isLocal, module, () => LOCAL.test(module) || LOCAL_PART.test(module));
}

/** Whether some call into a module may reach the network unseen. */
export function isUnknownModule(module: string): boolean {
  if (REMOTE_MEMBERS.has(packageNameOf(module))) return true;
  return !(neverCallsOut(module) || isCataloguedModule(module) || isBuiltin(module));
}

/** Prisma's client is generated into the project, and is seldom committed. Its pool is reviewed where it is made. */
const GENERATED_STORE_MEMBER = /^Prisma(Client)?\b/;

export function isUnknownMember(module: string, path: string): boolean {
  if (GENERATED_STORE_MEMBER.test(path)) return false;
  return REMOTE_MEMBERS.get(packageNameOf(module))?.test(path) ?? isUnknownModule(module);
}

export function isNetworkClient(packageName: string): boolean {
  return TRANSPORTS.test(packageName) || (clientsOf(packageName).length > 0 && !neverCallsOut(packageName));
}

/** Whether the clients that a package depends on say nothing about the packages that depend on it. */
export function passesOnNoCalls(packageName: string): boolean {
  return (
    INSTALLERS.test(packageName) ||
    neverCallsOut(packageName) ||
    REMOTE_MEMBERS.has(packageName) ||
    frameworksOf(packageName).length > 0
  );
}
