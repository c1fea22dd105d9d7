import { MarkupKind } from 'vscode-languageserver';

/** How a hover is written. All but `text` take what `text` has given. */
export interface Markup {
  kind: MarkupKind;
  text(text: string): string;
  strong(text: string): string;
  link(text: string, target: string): string;
}

export const MARKDOWN: Markup = {
  kind: MarkupKind.Markdown,
  // Names come from the user's code, and must not turn into links, images or icons.
  text: (text) => onOneLine(text).replaceAll(/[\\`*_[\]<>()!#&|~$@]|:(?=\/\/)|(?<=www)\./g, '\\$&'),
  strong: (text) => `**${text}**`,
  link: (text, target) => `[${text}](<${target}>)`,
};

export const PLAIN_TEXT: Markup = {
  kind: MarkupKind.PlainText,
  text: onOneLine,
  strong: (text) => text,
  link: (text) => text,
};

function onOneLine(text: string): string {
  return text.replaceAll(/\p{Cc}/gu, ' ');
}
