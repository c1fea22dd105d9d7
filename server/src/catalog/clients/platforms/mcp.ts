import type { ClientEntry } from '../../client-entry';

export const mcp: ClientEntry = {
  id: 'mcp',
  versions: '>=1 <2',
  label: 'MCP client',
  packages: ['@modelcontextprotocol/sdk'],
  evidence: 'ran',
  service: 'the MCP server',
  clients: [{ path: /Client\(\)/ }],
  calls: [
    // A tool may work for as long as a model does.
    { path: /callTool|request/, options: 2, effect: 'unknown', operation: 'model' },
    {
      path: /list(Tools|Prompts|Resources|ResourceTemplates)|readResource|getPrompt|complete/,
      options: 1,
      effect: 'read',
    },
    { path: /ping/, options: 0, effect: 'read' },
    // Connecting may install and start the server.
    { path: /connect/, options: 1, effect: 'unknown', operation: 'model' },
    { path: /(un)?subscribeResource|setLoggingLevel/, options: 1, effect: 'write' },
  ],
  bounds: [
    { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'total' },
    { mechanism: 'signal-option', on: 'call', option: 'signal' },
  ],
  decoys: [
    { on: 'call', option: 'maxTotalTimeout', because: 'is checked only when progress is reported' },
    { on: 0, option: 'timeout', because: 'is sent to the server: the options are a later argument' },
  ],
  leavesSocketOpen: true,
  defaultTimeout: { ms: 60_000, covers: 'total' },
  failure: { shows: 'throws', status: ['code'] },
};
