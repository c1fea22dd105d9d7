import { matches } from '../catalog/lookup';
import { BROWSER_FRAMEWORKS, BROWSER_IMPORTS, SERVER_FRAMEWORKS, SERVER_IMPORTS } from '../catalog/runtimes';
import type { Folders } from './disk';
import { isExtensionPackage, usesExtensionApi } from './extension-code';
import { inFolder } from './paths';
import { isTestCode, TEST_PATH } from './test-code';
import type { FileRole, PackageInfo } from './workspace';

const EXAMPLE_PATH = /(^|\/)(examples?|samples|demos|benchmarks)\//;
/** A route's folders are its URL, whatever they are called. */
const ROUTE_PATH = /(^|\/)(app\/.*\/route|pages\/api\/[^.]*)\.\w+$/;
const GENERATED_PATH = /(^|\/)(__)?generated(__)?\/|\.(gen|generated)\.\w+$|_pb\.\w+$/;
/** Bundlers name their output with a hash of its content. */
const BUNDLE_PATH =
  /[.-](min|bundle|chunk)\.[cm]?js$|(^|\/)(chunks|assets)\/.*[.-][\w-]{8}\.m?js$|[.-][0-9a-f]{8,}\.js$/;
const BUILD_FOLDER = /^((?:.*?\/)?)(dist|build|out|coverage)\/.*\.[cm]?js$/;
const BROWSER_PATH = /(^|\/)(public|static|wwwroot)\/.*\.js$|\.browser\.\w+$/;

/** What a path says, from the root under review down. */
export function roleByPath(root: string, path: string, folders: Folders): FileRole | undefined {
  if (/\.d\.[cm]?ts$/.test(path)) return 'declaration';
  if (BUNDLE_PATH.test(path)) return 'bundle';
  if (GENERATED_PATH.test(path) || isCompiled(root, path, folders)) return 'generated';
  if (ROUTE_PATH.test(path)) return undefined;
  if (TEST_PATH.test(path)) return 'test';
  if (EXAMPLE_PATH.test(path)) return 'example';
  return BROWSER_PATH.test(path) ? 'browser' : undefined;
}

/** A package that ships only its compiled code is reviewed by that code. */
function isCompiled(root: string, path: string, folders: Folders): boolean {
  const build = BUILD_FOLDER.exec(path);
  if (build && folders.kindOf(inFolder(root, `${build[1]}src`))) return true;
  const source = path.replace(/js$/, 'ts');
  return source !== path && folders.kindOf(inFolder(root, source)) === 'file';
}

const GENERATED_HEADER =
  /^\s*(\/\/|\/?\*).*(@generated|do not (edit|modify)|(auto-?|automatically |code |file (is|was) )generated)/im;
const BUNDLER_RUNTIME = /^(\/\*+\/)?\s*(var __commonJS\s*=|(var|function) __webpack_(require|modules)__)/m;
/** It counts only before any code. Further down it is text, as in a template that a server hands out. */
const CLIENT_DIRECTIVE =
  /^(\s|(\/\/|#!).*[\r\n]|\/\*([^*]|\*(?!\/))*\*\/|['"]use [\w ]+['"];?)*['"]use client['"]/;
const BROWSER_IMPORT = new RegExp(`from ['"](${BROWSER_IMPORTS.source})['"/]`);
const BROWSER_CODE =
  /use(State|Effect|Callback)[(<]|window\.(location|addEventListener)\b|document\.(getElementById|querySelector|createElement|addEventListener)\b|localStorage\.[gs]etItem|\bimportScripts\(/g;
const SERVER_CODE = new RegExp(
  String.raw`['"]use server['"]|\b(from|import|require)[\s(]*['"](${SERVER_IMPORTS.source})['"/]|typeof (window|document)\b|getServerSideProps|\b(function|const) (loader|action)\b`,
);

const MINIFIED_LINE_LENGTH = 400;

export function isBundle(file: string, text: string): boolean {
  if (!file.endsWith('js') || text.length < 5000) return false;
  const code = text.replace(/\n\/\/# sourceMappingURL=.*/, '');
  const lines = code.split('\n', Math.ceil(code.length / MINIFIED_LINE_LENGTH) + 1).length;
  return code.length / lines > MINIFIED_LINE_LENGTH || BUNDLER_RUNTIME.test(code.slice(0, 20_000));
}

export function roleByText(text: string, owner: PackageInfo | undefined, isUnderManifest = false): FileRole {
  if (GENERATED_HEADER.test(leadingComments(text))) return 'generated';
  if (isTestCode(text, owner)) return 'test';
  if (usesExtensionApi(text) || (owner && isExtensionPackage(owner))) return 'extension';
  if (isUnderManifest && !SERVER_CODE.test(text)) return 'extension';
  if (CLIENT_DIRECTIVE.test(text.slice(0, 2000))) return 'browser';
  const looksLikeBrowser =
    (owner && isBrowserPackage(owner)) || BROWSER_IMPORT.test(text) || usesBrowser(text);
  return looksLikeBrowser && !SERVER_CODE.test(text) ? 'browser' : 'server';
}

/** Servers mention the browser's globals in comments and in the pages that they send. */
function usesBrowser(text: string): boolean {
  const isCode = ({ index }: RegExpExecArray): boolean =>
    !/\/\/|^\s*\/?\*|['"`]/.test(text.slice(text.lastIndexOf('\n', index) + 1, index));
  return [...text.matchAll(BROWSER_CODE)].some(isCode) && !text.includes('<script');
}

function leadingComments(text: string): string {
  const head = text.slice(0, 1500);
  const code = head.search(/^(import|export|const|let|var|class|function|async|interface|type)\b/m);
  return code < 0 ? head : head.slice(0, code);
}

const browserPackages = new WeakMap<PackageInfo, boolean>();

function isBrowserPackage(owner: PackageInfo): boolean {
  if (!browserPackages.has(owner)) {
    const uses = (pattern: RegExp): boolean =>
      Object.keys(owner.dependencies).some((name) => matches(pattern, name));
    browserPackages.set(owner, uses(BROWSER_FRAMEWORKS) && !uses(SERVER_FRAMEWORKS) && !owner.hasWorkspaces);
  }
  return browserPackages.get(owner) === true;
}
