const wordsIn = (text: string): Set<string> => new Set(text.split(/\s+/));

/** They say what a piece of code is, and nothing of whom it calls. */
const OF_CODE =
  wordsIn(`abstract adapter agent api apis app axios base call caller class client clients common
  connector controller controllers core create ctr default dist driver external factory fetch fetcher gateway get
  got handler handlers helper helpers http https impl index instance integration internal json ky lib libs main
  make manager module modules network new processor provider providers remote repository request requests rest
  route router routes sdk server service services shared src util utils wrapper`);

const OF_ADDRESS = wordsIn(`address args baseurl cfg conf config configuration ctx context current data domain
  endpoint env environment full host hostname href initial input options opts origin params path process props
  root setting settings target this uri url value`);

/** They tell one address of a service from another, but not the service. */
const OF_PURPOSE = wordsIn('auth authorization callback discovery download issuer token upload webhook');

const NAMES_ADDRESS = /url|uri|host|endpoint|address|domain|config|settings|options/i;

function split(identifier: string): string[] {
  return identifier.match(/[A-Z]+\d*(?![a-z])|[A-Z]?[a-z]+\d*|\d+/g) ?? [];
}

/** `Radarr` for `RadarrAPI`, and `ImageProxy` for `image-proxy.service`. Nothing if no word tells. */
export function tellingPartOf(identifier: string): string | undefined {
  return trimmed(identifier, (word) => OF_CODE.has(word));
}

/** `Billing` for `config.billingUrl` and for `settings.billing.host`. */
export function tellingPartOfAddress(expression: string): string | undefined {
  if (!/^[\w$#.?*-]+$/.test(expression) || !NAMES_ADDRESS.test(expression)) return undefined;
  const isNoise = (word: string): boolean => OF_CODE.has(word) || OF_ADDRESS.has(word);
  return expression
    .split('.')
    .flatMap((segment) => trimmed(segment, isNoise) ?? [])
    .at(-1);
}

export function namesOnlyPurpose(name: string): boolean {
  return split(name).every((word) => OF_PURPOSE.has(word.toLowerCase()));
}

/** Noise between two telling words is part of the name. */
function trimmed(identifier: string, isNoise: (word: string) => boolean): string | undefined {
  const words = split(identifier);
  const tells = (word: string): boolean => !isNoise(word.toLowerCase()) && !/^v?\d+$/i.test(word);
  const name = words
    .slice(Math.max(words.findIndex(tells), 0), words.findLastIndex(tells) + 1)
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join('');
  return name.length > 1 ? name : undefined;
}
