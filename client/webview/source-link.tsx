import type { ComponentChildren, JSX } from 'preact';
import type { Source } from '../../simulation/study/cascade';
import { editor } from './editor';

export function pointOf({ file, line }: Source): string {
  const name = file.slice(file.lastIndexOf('/') + 1);
  return `${editor ? decodeURIComponent(name) : name}:${line}`;
}

/** Opens the source in the editor. Where there is no editor or no source, it is plain text. */
export function SourceLink({
  source,
  children,
}: {
  source?: Source;
  children: ComponentChildren;
}): JSX.Element {
  if (!source || !editor) return <span title={source && `${source.file}:${source.line}`}>{children}</span>;
  return (
    <button
      class="link"
      role="link"
      title={pointOf(source)}
      onClick={() => editor?.postMessage({ kind: 'reveal', source })}
    >
      {children}
    </button>
  );
}
