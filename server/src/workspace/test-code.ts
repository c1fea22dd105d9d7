import { matches } from '../catalog/lookup';
import { SERVER_FRAMEWORKS, TEST_PACKAGES, TEST_RUNNERS } from '../catalog/runtimes';
import type { PackageInfo } from './workspace';

/** A name that ends in "tests" may also be a product's own, as in `ab-tests` or `lab-tests`. */
const TEST_KIND = '(integration|unit|api|load|smoke|acceptance|functional|system|e2e|ui|perf|performance)';
const TEST_NAME = String.raw`tests?|e2e|[\w.-]+[-_.]e2e|([\w.-]+[-_.])?(${TEST_KIND}[-_]?(tests?|testing)|(test|testing)[-_]?(utils?|helpers?|support|setup|suite|kit))`;

export const TEST_PATH = new RegExp(
  [
    String.raw`(^|/)(${TEST_NAME}|__tests?__|__mocks__|__fixtures__|cypress|playwright-tests|fixtures)/`,
    String.raw`[.-](test|spec|e2e)\.\w+$`,
    String.raw`\.(stories|bench|mock|cy|tests)\.\w+$`,
    String.raw`(^|/)(setupTests|test[-.]setup|test-(utils|helpers))\.\w+$`,
  ].join('|'),
);

const TEST_IMPORT = new RegExp(String.raw`(from |require\()['"](${TEST_RUNNERS.source})['"]`);
const GLOBAL_RUNNER =
  /^(describe|suite|it|test)(\.(only|skip|each|concurrent|serial))*\(\s*['"`[]|^(beforeAll|beforeEach|afterAll|afterEach)\(|^(jest|vi)\.(mock|setTimeout)\(/m;

export function isTestCode(text: string, owner: PackageInfo | undefined): boolean {
  return TEST_IMPORT.test(text) || usesGlobalRunner(text) || (owner !== undefined && isTestPackage(owner));
}

/** A `test` or `describe` that the file declares or imports is its own. */
function usesGlobalRunner(text: string): boolean {
  const name = GLOBAL_RUNNER.exec(text)?.[0].match(/\w+/)?.[0];
  const declaration = String.raw`\b(function|const|let|var|import)\s+(\{[^}]*)?\b${name}\b`;
  return name !== undefined && !new RegExp(declaration).test(text);
}

const TEST_PACKAGE_NAME = new RegExp(String.raw`^(@[^/]+/)?(${TEST_NAME})$|^@[^/]+/testing$`);

/** People also call a service that they are trying out "test", so the name alone is not enough. */
function isTestPackage({ name = '', dependencies, hasWorkspaces }: PackageInfo): boolean {
  if (hasWorkspaces || name === 'test' || !TEST_PACKAGE_NAME.test(name)) return false;
  const uses = (pattern: RegExp): boolean => Object.keys(dependencies).some((each) => matches(pattern, each));
  return uses(TEST_PACKAGES) && !uses(SERVER_FRAMEWORKS);
}
