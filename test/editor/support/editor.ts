import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { name, version } from '../../../package.json';
import { openBrowser } from './browser';
import { type CodeServerOptions, startCodeServer } from './code-server';

interface EditorOptions extends Pick<CodeServerOptions, 'settings' | 'untrusted'> {
  /** The folder to open a copy of. */
  project?: string;
}

/** A real VS Code in a browser, with the packaged extension installed. */
export class Editor {
  private constructor(
    readonly page: Page,
    /** The copy of the project, which tests may change. */
    readonly folder: string,
    readonly close: () => Promise<void>,
  ) {}

  static async open({ project = 'examples/gatepass', ...options }: EditorOptions = {}) {
    const home = mkdtempSync(path.join(tmpdir(), 'seawall-editor-'));
    const folder = path.join(home, path.basename(project));
    const cleanUps: (() => unknown)[] = [() => rmSync(home, { recursive: true, force: true, maxRetries: 5 })];
    const close = async () => {
      for (const cleanUp of cleanUps) await cleanUp();
    };
    try {
      cpSync(project, folder, { recursive: true, filter: (file) => path.basename(file) !== 'node_modules' });
      const server = await startCodeServer({
        home,
        vsix: path.resolve(`${name}-${version}.vsix`),
        ...options,
      });
      cleanUps.unshift(server.stop);
      const browser = await openBrowser();
      cleanUps.unshift(browser.close);
      await browser.page.goto(`http://${server.host}/?folder=${encodeURIComponent(folder)}`);
      await browser.page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();
      await browser.page.locator('.activitybar [aria-label^="Seawall"]').first().waitFor();
      return new Editor(browser.page, folder, close);
    } catch (error) {
      await close();
      throw error;
    }
  }

  /** The content of the visible webview. */
  get webview() {
    return this.page.frameLocator('iframe.webview:visible').frameLocator('#active-frame');
  }

  /** Opens a file of the project with the cursor at a line and column, both from 1. */
  async openFile(file: string, line = 1, column = 1) {
    await this.pick(`${file}:${line}:${column}`, path.basename(file));
    await this.page.locator(`.monaco-editor.focused[data-uri$="${file}"]`).waitFor();
  }

  /** Runs a command by its title in the palette, such as "Seawall: Simulate Cascade". */
  async runCommand(title: string) {
    await this.pick(`>${title}`, title);
  }

  /** VS Code drops a request for fixes when it refreshes the light bulb meanwhile, so this asks up to three times. */
  async pressUntil(keys: string, result: Locator) {
    for (let tries = 1; ; tries++) {
      await this.page.keyboard.press(keys);
      try {
        return await result.waitFor({ timeout: 8000 });
      } catch (error) {
        if (tries === 3) throw error;
      }
    }
  }

  /** Chooses from the open light-bulb menu, which ignores clicks until the mouse has moved over it. */
  async chooseAction(title: string) {
    const row = this.page.locator('.action-widget .monaco-list-row', { hasText: title }).first();
    await row.hover({ force: true });
    await row.click();
  }

  async chooseTheme(theme: string) {
    await this.runCommand('Preferences: Color Theme');
    await this.page.locator('.quick-input-box input[placeholder*="Color Theme"]').fill(theme);
    await this.page.locator('.quick-input-list .label-name', { hasText: theme }).first().click();
  }

  async reload() {
    const loaded = this.page.waitForEvent('load');
    await this.runCommand('Developer: Reload Window');
    await loaded;
  }

  /** The lines of a file that are on screen. */
  async visibleText(file: string) {
    const lines = await this.page
      .locator(`.monaco-editor[data-uri$="${file}"] .view-lines > .view-line`)
      .evaluateAll((all) => all.map((line: any) => ({ top: line.offsetTop, text: line.textContent })));
    return lines
      .sort((a, b) => a.top - b.top)
      .map(({ text }) => text.replaceAll('\u00a0', ' '))
      .join('\n');
  }

  /** The process ids of this editor's language servers. */
  servers() {
    return execFileSync('ps', ['-eo', 'pid,args'], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line.includes(path.dirname(this.folder)) && line.includes('seawall.js lsp'))
      .map((line) => Number.parseInt(line));
  }

  /** Writes .cache/screenshots/NAME.png, for people to look at. */
  async screenshot(name: string) {
    await this.page.screenshot({ path: `.cache/screenshots/${name}.png` });
  }

  private async pick(query: string, label: string) {
    // Keys that are pressed inside a webview do not always reach the workbench, and a hover can cover the button.
    await this.page.locator('.command-center-center').dispatchEvent('click');
    await this.page.locator('.quick-input-box input').fill(query);
    await this.page.locator('.quick-input-list .label-name', { hasText: label }).first().click();
  }
}
