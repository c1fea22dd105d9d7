import type { JSX } from 'preact';

/** A path or a host, which wraps at its separators before it wraps inside a word. */
export function Breakable({ text }: { text: string }): JSX.Element {
  return (
    <>
      {text
        .split(/(?<=\w)(?=[/._])/)
        .flatMap((part, index) => (index > 0 ? [<wbr key={index} />, part] : part))}
    </>
  );
}
