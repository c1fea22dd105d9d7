import { fork } from 'node:child_process';

const first = Number(process.env.PORT ?? 4100);
const ports = { gateway: first, booking: first + 1, payments: first + 2, bank: first + 3 };

const addresses = Object.fromEntries(
  Object.entries(ports).map(([name, port]) => [`${name.toUpperCase()}_URL`, `http://127.0.0.1:${port}`]),
);

const services = Object.entries(ports).map(([name, port]) =>
  fork(new URL(`${name}/server.ts`, import.meta.url), {
    env: { ...process.env, ...addresses, PORT: String(port) },
  }),
);

const stopAll = (): void => services.forEach((service) => service.kill());
for (const service of services) service.on('exit', stopAll);
process.on('SIGTERM', stopAll);
