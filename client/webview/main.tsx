import './no-eval';
import 'uplot/dist/uPlot.min.css';
import './page.css';
import { type JSX, render } from 'preact';
import { useEffect, useReducer, useState } from 'preact/hooks';
import type { CascadeTarget } from '../../server/src/lsp/protocol';
import type { Cascade, ExportedPage } from '../../simulation/study/cascade';
import { withEdits } from '../../simulation/study/edits';
import { editor } from './editor';
import type { Notice, ToPage } from './messages';
import { Page } from './page';
import { chosenProtections, following, FRESH_SETTINGS, type Settings } from './settings';

interface State {
  cascade?: Cascade;
  target?: CascadeTarget;
  visit: string;
  settings: Settings;
  notice?: Notice;
  isLost?: boolean;
  drillRefusal?: string;
}

function reduce(state: State, action: ToPage | { kind: 'change'; change: Partial<Settings> }): State {
  if (action.kind === 'change')
    return withoutStaleNotice(state, { ...state, settings: { ...state.settings, ...action.change } });
  if (action.kind === 'notice') return { ...state, notice: action };
  if (action.kind === 'lost') return { ...state, target: action.target, isLost: true };
  const { cascade, target, visit, drillRefusal } = action;
  if (visit !== state.visit) return { cascade, target, visit, drillRefusal, settings: FRESH_SETTINGS };
  // Most edits change nothing here, and then nothing is simulated again.
  if (JSON.stringify(cascade) === JSON.stringify(state.cascade))
    return { ...state, target, drillRefusal, isLost: false };
  return withoutStaleNotice(state, {
    ...state,
    cascade,
    target,
    drillRefusal,
    isLost: false,
    settings: following(state.cascade, cascade, state.settings),
  });
}

/** "Saved" and "Applied" speak of what was shown, and go once that changes, on the page or in the code. */
function withoutStaleNotice(before: State, after: State): State {
  const { notice } = after;
  if (!notice?.lines.length) return after;
  const subjectIn = ({ cascade, settings }: State): string => {
    if (!cascade || notice.about === 'page') return JSON.stringify(cascade);
    const shown = withEdits(cascade, settings.edits);
    return JSON.stringify(
      notice.about === 'save'
        ? shown.figures.flatMap(({ field, value }) => (field ? value : []))
        : [chosenProtections(shown, settings), shown.editing?.written],
    );
  };
  return subjectIn(before) === subjectIn(after) ? after : { ...after, notice: { ...notice, lines: [] } };
}

function InEditor(): JSX.Element {
  const remembered: State = editor?.getState() ?? { visit: '', settings: FRESH_SETTINGS };
  const [state, dispatch] = useReducer(reduce, remembered);
  const { cascade, target, visit, settings, notice, isLost, drillRefusal } = state;
  useEffect(() => {
    addEventListener(
      'message',
      ({ data, origin }: MessageEvent<ToPage>) => origin === window.origin && dispatch(data),
    );
    editor?.postMessage({ kind: 'ready', target, visit });
  }, []);
  useEffect(() => editor?.setState({ target, visit, settings }), [target, visit, settings]);
  const problem = isLost
    ? 'This call is no longer in the code. Undo the edit, or simulate another call.'
    : notice?.about === 'page' && notice.lines.join(' ');
  return (
    <>
      {problem && (
        <p class="problem banner" role="alert">
          {problem}
        </p>
      )}
      {cascade ? (
        <Page
          key={visit}
          cascade={cascade}
          settings={settings}
          notice={notice}
          isLost={isLost}
          drillRefusal={drillRefusal}
          change={(change) => dispatch({ kind: 'change', change })}
        />
      ) : (
        !problem && <p role="status">Reading the code…</p>
      )}
    </>
  );
}

function Exported({ cascade, condition, experiment }: ExportedPage): JSX.Element {
  const [settings, setSettings] = useState<Settings>({ ...FRESH_SETTINGS, condition, experiment });
  return (
    <Page
      cascade={cascade}
      settings={settings}
      change={(change) => setSettings((old) => ({ ...old, ...change }))}
    />
  );
}

const root = document.getElementById('page') as HTMLElement;
const exported = document.getElementById('exported')?.textContent;
root.replaceChildren();
render(exported ? <Exported {...(JSON.parse(exported) as ExportedPage)} /> : <InEditor />, root);
