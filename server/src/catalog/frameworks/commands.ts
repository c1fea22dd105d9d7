import type { FrameworkEntry } from '../framework-entry';

const kind = 'command';

export const commands: FrameworkEntry[] = [
  {
    id: 'commander',
    packages: ['commander', '@commander-js/extra-typings', 'cac', 'sade'],
    registrations: [{ path: /.+\.(action|hook)/, kind, namedBy: /command|createCommand|Command/ }],
  },
  {
    id: 'yargs',
    packages: ['yargs'],
    registrations: [{ path: /(.+\.)?(command|middleware)/, kind }],
    properties: [{ key: /handler/, beside: /command/, kind }],
    exports: [{ file: /.*/, name: /handler/, beside: 'command', kind }],
  },
  {
    id: 'oclif',
    packages: ['@oclif/core', '@oclif/command'],
    methods: [{ of: /(Command)?/, name: /run|init/, kind }],
  },
  { id: 'clipanion', packages: ['clipanion'], methods: [{ of: /Command/, name: /execute/, kind }] },
  {
    id: 'nest-commander',
    packages: ['nest-commander'],
    methods: [{ of: /(Sub|Root|Default)?Command|CommandRunner/, name: /run/, kind }],
  },
  { id: 'citty', packages: ['citty'], registrations: [{ path: /defineCommand/, kind }] },
];

/** Calls that leave a process serving requests or jobs. */
export const STARTS_SERVING =
  /listen|serve|create(Secure)?Server|startStandaloneServer|startAllMicroservices|bindAsync|Worker|consume/;
