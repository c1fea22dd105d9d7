import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import * as vscode from 'vscode';

const folder = vscode.workspace.workspaceFolders![0].uri;
const uriOf = (name: string) => vscode.Uri.joinPath(folder, name);
const CLIENT = uriOf('booking/payments-client.ts');
const CALL = new vscode.Range(9, 25, 9, 38);
const UNPROTECTED = ['missing-breaker', 'missing-bulkhead', 'missing-timeout'];

const command = <Result = any>(name: string, ...args: unknown[]) =>
  vscode.commands.executeCommand<Result>(name, ...args);

function rulesOf(uri: vscode.Uri) {
  return vscode.languages
    .getDiagnostics(uri)
    .filter(({ source }) => source === 'seawall')
    .map(({ code }) => (typeof code === 'object' ? code.value : code))
    .sort();
}

async function eventually(read: () => unknown, expected: unknown) {
  for (let tries = 0; ; tries++) {
    try {
      return assert.deepEqual(await read(), expected);
    } catch (error) {
      if (tries === 300) throw error;
      await pause(100);
    }
  }
}

async function applyAction(title: RegExp) {
  const actions = await command<vscode.CodeAction[]>(
    'vscode.executeCodeActionProvider',
    CLIENT,
    CALL,
    undefined,
    20,
  );
  const action = actions.find((each) => title.test(each.title));
  assert.ok(action?.edit, `${title} is not among: ${actions.map((each) => each.title).join('; ')}`);
  assert.ok(await vscode.workspace.applyEdit(action.edit));
  return action;
}

async function revert(uri: vscode.Uri) {
  await vscode.window.showTextDocument(uri);
  await command('workbench.action.files.revert');
}

const TESTS: Record<string, () => Promise<void>> = {
  async 'an opened file gets its findings'() {
    await vscode.window.showTextDocument(CLIENT);
    await eventually(() => rulesOf(CLIENT), UNPROTECTED);
  },

  async 'a hover names the dependency and the entry point'() {
    const hovers = await command<vscode.Hover[]>('vscode.executeHoverProvider', CLIENT, CALL.end);
    const text = hovers.flatMap(({ contents }) => contents.map((part: any) => part.value)).join('\n');
    assert.match(text, /a call to \*\*payments\*\*[^]*POST \/checkouts/);
  },

  async 'the lens can be turned off'() {
    const titles = async () =>
      (await command<vscode.CodeLens[]>('vscode.executeCodeLensProvider', CLIENT, 9)).map(
        (lens) => lens.command?.title,
      );
    await eventually(titles, ['Simulate cascade']);
    await vscode.workspace.getConfiguration('seawall').update('codeLens', false);
    await eventually(titles, []);
  },

  async 'the preferred fix adds a timeout'() {
    assert.ok((await applyAction(/^Add a .*timeout/)).isPreferred);
    await eventually(() => rulesOf(CLIENT), ['missing-breaker', 'missing-bulkhead']);
    await revert(CLIENT);
    await eventually(() => rulesOf(CLIENT), UNPROTECTED);
  },

  async 'the cascade opens beside the editor'() {
    await command('seawall.simulateCascade', CLIENT.toString(), CALL.start);
    const tabs = () => vscode.window.tabGroups.all.map((group) => group.activeTab?.label);
    await eventually(tabs, ['payments-client.ts', 'Cascade: payments']);
    await vscode.window.tabGroups.close(vscode.window.tabGroups.all[1]);
  },

  async 'a review of the workspace covers files that are not open'() {
    await command('seawall.reviewWorkspace');
    await eventually(() => rulesOf(uriOf('payments/bank-client.ts')), UNPROTECTED);
  },

  async 'a deleted file leaves no findings'() {
    await vscode.workspace.fs.delete(uriOf('gateway/server.ts'));
    await eventually(() => rulesOf(uriOf('gateway/server.ts')), []);
  },

  async 'a restart brings the findings back'() {
    await command('seawall.restart');
    await vscode.window.showTextDocument(CLIENT);
    await eventually(() => rulesOf(CLIENT), UNPROTECTED);
  },

  async 'the full wrap writes the policy module and clears the call'() {
    await applyAction(/^Protect this call/);
    await eventually(() => rulesOf(CLIENT), []);
    const module = await vscode.workspace.openTextDocument(uriOf('resilience.ts'));
    assert.match(module.getText(), /export const paymentsPolicy/);
  },
};

/** Runs in the extension host, and leaves its results in the workspace. */
export async function run() {
  const results: Record<string, string> = {};
  for (const [name, test] of Object.entries(TESTS)) {
    results[name] = await test().then(
      () => 'passed',
      (error) => error.stack,
    );
  }
  writeFileSync(uriOf('results.json').fsPath, JSON.stringify(results));
}
