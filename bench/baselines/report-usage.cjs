// Preloaded, it writes what the process used as the last line of its standard error.
const process = globalThis.process;
process.on('exit', () => process.stderr.write(`\n${JSON.stringify(process.resourceUsage())}`));
