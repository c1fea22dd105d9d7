import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Metafile } from 'esbuild';

/** The licence of each package that went into a bundle, as their terms ask of a copy. */
export function licencesOf({ inputs }: Metafile, root: string): string {
  const folders = Object.keys(inputs).flatMap(
    (input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
  );
  const notices = [...new Set(folders)].sort().map((folder) => {
    const read = (name: string): string => readFileSync(path.resolve(root, folder, name), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json'));
    const texts = readdirSync(path.resolve(root, folder)).filter((file) =>
      /^(licen[cs]e|third-?party-?notice)/i.test(file),
    );
    return [`${name} ${version} (${license})`, ...texts.map((file) => read(file).trim())].join('\n\n');
  });
  return `${notices.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
