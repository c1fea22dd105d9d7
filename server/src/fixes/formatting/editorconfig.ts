import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Options } from 'prettier';
import { folderOf, foldersUpFrom, inFolder, relativePath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';

/** The options that Prettier takes from the .editorconfig files above a file. */
export function editorconfigOptions(workspace: Workspace, file: string): Options {
  const settings = settingsFor(workspace, file);
  const size = (name: string): number | undefined =>
    /^[1-9]\d*$/.test(settings.get(name) ?? '') ? Number(settings.get(name)) : undefined;
  const useTabs = (settings.get('indent_style') ?? settings.get('indent_size')) === 'tab';
  const [indent, tab] = [size('indent_size'), size('tab_width')];
  return {
    useTabs,
    tabWidth: (useTabs ? (tab ?? indent) : (indent ?? tab)) ?? 2,
    printWidth: settings.get('max_line_length') === 'off' ? Infinity : (size('max_line_length') ?? 80),
  };
}

function settingsFor(workspace: Workspace, file: string): Map<string, string> {
  const settings: [string, string][] = [];
  for (const folder of foldersUpFrom(folderOf(file))) {
    const text = workspace.text(inFolder(folder, '.editorconfig')) ?? '';
    const [preamble = '', ...sections] = `\n${text}`.split(/\n[ \t]*(?=\[.+\])/);
    const applying = sections.filter((section) =>
      matchesGlob(/^\[(.+)\]/.exec(section)?.[1] ?? '', relativePath(folder, file)),
    );
    settings.unshift(...applying.flatMap(pairsIn));
    if (new Map(pairsIn(preamble)).get('root') === 'true') break;
  }
  return new Map(settings);
}

function pairsIn(section: string): [string, string][] {
  return [...section.toLowerCase().matchAll(/^[ \t]*(\w+)[ \t]*=[ \t]*(\w+)/gm)].map(
    ([, name = '', value = '']) => [name, value],
  );
}

/** A pattern with no slash matches a file's name in any folder. */
export function matchesGlob(pattern: string, path: string): boolean {
  const glob = pattern.replace(/^\.?\//, '');
  const subject = pattern.includes('/') ? path : posix.basename(path);
  return glob !== '' && picomatch.isMatch(subject, glob, { dot: true });
}
