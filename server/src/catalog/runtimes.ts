// Imports and dependencies that tell where a file runs. Each pattern must match a whole name.

export const TEST_RUNNERS = /node:test|vitest|bun:test|@jest\/globals|mocha|ava|@playwright\/test|supertest/;

/** With the runners whose functions are globals, and so are never imported. */
export const TEST_PACKAGES = new RegExp(
  `${TEST_RUNNERS.source}|jest|jasmine|cypress|@types/k6|@cucumber/cucumber`,
);

export const EXTENSION_IMPORTS = /vscode|webextension-polyfill|wxt|@plasmohq\/\w+|@raycast\/api|obsidian/;
export const EXTENSION_PACKAGES = new RegExp(
  `${EXTENSION_IMPORTS.source}|plasmo|@crxjs/vite-plugin|@types/(vscode|chrome|firefox-webext-browser)`,
);

/** A package that depends on one of these serves one person. */
export const DESKTOP_FRAMEWORKS = /electron|electron-builder|@electron-forge\/.+|nw/;
export const COMMAND_PARSERS =
  /commander|yargs|@oclif\/.+|cac|clipanion|meow|citty|sade|inquirer|@inquirer\/.+|ink/;

/** A route's exports that only the browser runs. */
export const BROWSER_EXPORTS = /clientLoader|clientAction/;

const VIEWS = /@angular\/core|vue|svelte|react-dom\/client|react-native/;
const VIEW_STATE = /zustand|jotai|recoil|pinia|react-redux|mobx-react(-lite)?/;
const VIEW_QUERIES = /swr|react-query|@tanstack\/(react|vue|svelte|solid)-query/;

/** A file that imports one of these runs in the browser, unless it also shows a sign of the server. */
export const BROWSER_IMPORTS = new RegExp(
  [VIEWS, VIEW_STATE, VIEW_QUERIES].map(({ source }) => source).join('|'),
);

export const SERVER_IMPORTS =
  /server-only|node:\w+|fs|https?|express|fastify|koa|hono|@nestjs\/\w+|next\/(server|headers)|puppeteer[\w-]*|playwright[\w-]*|jsdom/;

/** A package that depends on one of the first and none of the second is all for the browser. */
export const BROWSER_FRAMEWORKS =
  /react-scripts|@angular\/core|@vitejs\/plugin-(react|vue).*|@vue\/cli-service|expo/;
export const SERVER_FRAMEWORKS =
  /express|fastify|koa|hono|next|nuxt|astro|@(nestjs|remix-run|react-router|sveltejs|trpc)\/.+/;
