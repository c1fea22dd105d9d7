import './map.css';
import { type JSX, render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { RiskMap } from '../../server/src/risks/risk-map';
import { editor } from './editor';
import { MapPage } from './map-page';
import type { ToMap } from './messages';

function InEditor(): JSX.Element {
  const [shown, setShown] = useState<{ map: RiskMap; drillRefusal?: string }>();
  const [problem, setProblem] = useState<string>();
  useEffect(() => {
    addEventListener('message', ({ data, origin }: MessageEvent<ToMap>) => {
      if (origin !== window.origin) return;
      setProblem(data.kind === 'problem' ? data.message : undefined);
      if (data.kind === 'map') setShown(data);
    });
    editor?.postMessage({ kind: 'ready' });
  }, []);
  return (
    <>
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
      {shown ? <MapPage {...shown} /> : !problem && <p role="status">Reviewing the workspace…</p>}
    </>
  );
}

const root = document.getElementById('page') as HTMLElement;
const exported = document.getElementById('exported')?.textContent;
root.replaceChildren();
render(exported ? <MapPage map={JSON.parse(exported) as RiskMap} /> : <InEditor />, root);
