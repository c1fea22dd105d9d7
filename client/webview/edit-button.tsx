import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { editor } from './editor';
import type { EditRequest, Notice } from './messages';

interface Props {
  request: EditRequest;
  disabled: boolean;
  /** The host answers every request with a new notice. */
  notice?: Notice;
  children: string;
}

/** Asks the host to edit the user's files, once for a click or a double click, and not again until it has answered. */
export function EditButton({ request, disabled, notice, children }: Props): JSX.Element {
  const [asked, setAsked] = useState<{ notice?: Notice }>();
  const isWaiting = asked !== undefined && asked.notice === notice;
  return (
    <button
      disabled={disabled || isWaiting}
      onClick={({ detail: clicks }) => {
        if (clicks > 1) return;
        setAsked({ notice });
        editor?.postMessage(request);
      }}
    >
      {children}
    </button>
  );
}
