import 'uplot/dist/uPlot.min.css';
import '../webview/page.css';
import './drill.css';
import { render } from 'preact';
import type { DrillReport } from '../../server/src/drill/report';
import { DrillPage } from './drill-page';

declare const acquireVsCodeApi: () => { postMessage(message: 'ready'): void };

const root = document.getElementById('page') as HTMLElement;
const exported = document.getElementById('exported')?.textContent;
const show = (report: DrillReport): void => render(<DrillPage report={report} />, root);
root.replaceChildren();
if (exported) {
  show(JSON.parse(exported) as DrillReport);
} else {
  addEventListener('message', ({ data, origin }: MessageEvent<DrillReport>) => {
    if (origin === window.origin) show(data);
  });
  acquireVsCodeApi().postMessage('ready');
}
