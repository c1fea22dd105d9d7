import { readFileSync } from 'node:fs';
import path from 'node:path';

/** The relative links in a package's Markdown that lead to none of its files, or to no heading there. */
export function linksIn(folder: string, files: string[]) {
  const prose = (file: string) =>
    readFileSync(path.join(folder, file), 'utf8').replaceAll(/^```[^]*?^```/gm, '');
  const anchorsIn = (file: string) =>
    Array.from(prose(file).matchAll(/^#+ (.*)/gm), ([, title]) =>
      title!
        .toLowerCase()
        .replaceAll(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-'),
    );
  const all = files
    .filter((file) => file.endsWith('.md'))
    .flatMap((file) =>
      Array.from(
        prose(file)
          .replaceAll(/`[^`\n]*`/g, 'code')
          .matchAll(/\]\((?!https?:|command:)([^)]+)\)/g),
        ([, link]) => ({ file, link: link! }),
      ),
    );
  const dead = all.filter(({ file, link }) => {
    const [name, anchor] = link.split('#');
    const target = name ? path.posix.join(path.posix.dirname(file), name) : file;
    return !files.includes(target) || (anchor !== undefined && !anchorsIn(target).includes(anchor));
  });
  return { count: all.length, dead: dead.map(({ file, link }) => `${file}: ${link}`) };
}
