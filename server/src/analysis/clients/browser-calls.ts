import ts from 'typescript';
import { ValueReader } from '../graph/value-reader';
import { ownerOf } from '../../syntax/nodes';
import { type Invocation, GLOBALS } from '../values/value';
import { baseAddresses, requestAddresses } from './dependency';
import { libraryCallsAt, type LibraryCall } from './library-call';

const RELATIVE = /^\.{0,2}\/(?!\/)/;

/** Node's clients refuse a relative URL, and `data:` and `blob:` URLs never leave the process. */
export function staysInBrowser(call: Invocation): boolean {
  if (isInPropCallback(call.node)) return true;
  return libraryCallsAt(call).every((found) => {
    const reader = new ValueReader('all-callers');
    const bases = baseAddresses(found, reader);
    if (bases.length > 0) return bases.every(({ text }) => RELATIVE.test(text));
    const addresses = takesNoBase(found) ? requestAddresses(found, reader) : [];
    return (
      addresses.length > 0 && addresses.every(({ text }) => RELATIVE.test(text) || /^(data|blob):/.test(text))
    );
  });
}

/** A function that is handed to an element runs in the browser, unless it is a server action. */
function isInPropCallback(node: ts.Node): boolean {
  const attribute = ts.findAncestor(ownerOf(node), ts.isJsxAttribute);
  return attribute !== undefined && !attribute.getText().includes('use server');
}

function takesNoBase({ client, entry, call }: LibraryCall): boolean {
  const isSetSomewhere = (option: string): boolean =>
    call.frame.project.sourcesUsing(option, new RegExp(`\\.${option}\\s*(\\?\\?|\\|\\|)?=[^=]`)).length > 0;
  return (
    client.value.module === GLOBALS ||
    (client.value.path === '' && entry.addressOptions?.every((option) => !isSetSomewhere(option)) === true)
  );
}
