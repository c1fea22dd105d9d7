import { matches } from '../../catalog/lookup';
import { USUAL_ADDRESS_WORDS } from '../../catalog/stores';
import { environmentNameOf, hostIn } from '../clients/address';
import { asConfigured } from '../clients/dependency';
import type { Dependency } from '../inventory';
import { commentsIn } from '../read-comments';
import { stringsIn } from '../values/value';
import type { Choice } from './choose-entry';
import type { Creation } from './creations';

const LOCAL_HOST = /^(localhost|127\.|0\.0\.0\.0|\[::1\]|\d+$)/;

/** "Redis", or "Redis (CACHE_URL)" where the address says which one. A comment and seawall.json come first. */
export function storeDependency({ node, frame }: Creation, choice: Choice): Dependency {
  const source = node.getSourceFile();
  const { config } = frame.project.workspace.configFor(source.fileName);
  const commented = commentsIn(source).settings.findLast(
    ({ covers, dependency }) => dependency && covers.start <= node.getStart() && node.end <= covers.end,
  )?.dependency;
  if (commented) return asConfigured({ name: commented, namedBy: 'comment', hostVaries: false }, config);

  const addresses = namedAddresses(choice);
  const own = ownName(choice, addresses);
  const configured = [...addresses, own].map((each) => asConfigured(each, config));
  return configured.find(({ namedBy }) => namedBy === 'configuration') ?? own;
}

/** Variables first: a host beside one is its default, for development. */
function namedAddresses({ entry, given }: Choice): Dependency[] {
  const addresses = given.addresses(entry.addressOptions);
  const variables = addresses.flatMap(({ hole }) => (hole && environmentNameOf(hole)) ?? []);
  const hosts = addresses
    .flatMap(({ text }) => hostIn({ text: text.includes('://') ? text : `tcp://${text}` }) ?? [])
    .filter((host) => !host.includes('*') && !LOCAL_HOST.test(host));
  return [
    ...variables.map((name): Dependency => ({ name, namedBy: 'environment', hostVaries: false })),
    ...hosts.map((name): Dependency => ({ name, namedBy: 'host', hostVaries: false })),
  ];
}

function ownName({ form, given, service }: Choice, [address]: Dependency[]): Dependency {
  const named = (name: string): Dependency => ({ name, namedBy: 'service', hostVaries: false });
  if (form.nameArgument !== undefined) {
    const [queue, ...others] = given.argument(form.nameArgument);
    const [name] = queue && others.length === 0 ? stringsIn([queue]) : [];
    return named(name ? `${service} (${name})` : service);
  }
  const words = address?.name.replace(/:\d+$/, '').split(/[^a-z\d]+/i) ?? [];
  if (!address || words.every((word) => matches(USUAL_ADDRESS_WORDS, word))) return named(service);
  return { ...address, name: `${service} (${address.name})` };
}
