// What reading a file of JSON lines costs with no work on its values.
import { createReadStream } from 'node:fs';
import process from 'node:process';
import { createInterface } from 'node:readline';

for await (const line of createInterface({ input: createReadStream(process.argv[2]) })) JSON.parse(line);
