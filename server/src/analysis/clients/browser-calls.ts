import { ValueReader } from '../graph/value-reader';
import { type Invocation, GLOBALS } from '../values/value';
import { runsInBrowser } from './browser-functions';
import { baseAddresses, requestAddresses } from './dependency';
import { libraryCallsAt, type LibraryCall } from './library-call';

const RELATIVE = /^\.{0,2}\/(?!\/)/;

/** Node's clients refuse a relative URL, and `data:`, `blob:` and `file:` URLs never leave the process. */
export function staysInBrowser(call: Invocation): boolean {
  if (runsInBrowser(call.node)) return true;
  return libraryCallsAt(call).every((found) => {
    const reader = new ValueReader('all-callers');
    const bases = baseAddresses(found, reader);
    if (bases.length > 0) return bases.every(({ text }) => RELATIVE.test(text));
    const addresses = takesNoBase(found) ? requestAddresses(found, reader) : [];
    return (
      addresses.length > 0 &&
      addresses.every(({ text }) => RELATIVE.test(text) || /^(data|blob|file):/.test(text))
    );
  });
}

function takesNoBase({ client, entry, call }: LibraryCall): boolean {
  const isSetSomewhere = (option: string): boolean =>
    call.frame.project.sourcesUsing(option, new RegExp(`\\.${option}\\s*(\\?\\?|\\|\\|)?=[^=]`)).length > 0;
  return (
    client.value.module === GLOBALS ||
    (client.value.path === '' && entry.addressOptions?.every((option) => !isSetSomewhere(option)) === true)
  );
}
