import type { JSX } from 'preact';

/** A path or a host, which wraps at its slashes and dots before it wraps inside a word. */
export function Breakable({ text }: { text: string }): JSX.Element {
  return (
    <>
      {text
        .split(/(?<=\w)(?=[/.])/)
        .flatMap((part, index) => (index > 0 ? [<wbr key={index} />, part] : part))}
    </>
  );
}
