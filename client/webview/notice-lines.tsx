import type { JSX } from 'preact';
import type { Notice } from './messages';

/** The host's answer, beside the button that asked. It is always there, so that screen readers hear it change. */
export function NoticeLines({ notice, about }: { notice?: Notice; about: Notice['about'] }): JSX.Element {
  return (
    <span class="notice" role="status">
      {notice?.about === about && notice.lines.join(' ')}
    </span>
  );
}
