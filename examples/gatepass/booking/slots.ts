import type { RequestHandler, Response } from 'express';

/**
 * Lets `size` requests work at once and queues the rest, as a connection pool or a platform's
 * concurrency limit does. A request keeps its slot until it answers, even if its caller has left.
 */
export function slots(size: number): RequestHandler {
  const waiting = new Set<() => void>();
  let busy = 0;

  function release(): void {
    busy--;
    const [oldest] = waiting;
    oldest?.();
  }

  return (_request, response, next) => {
    const start = (): void => {
      waiting.delete(start);
      busy++;
      afterAnswer(response, release);
      next();
    };
    if (busy < size) return start();
    waiting.add(start);
    response.on('close', () => waiting.delete(start));
  };
}

/** `finish` never fires once the caller has left, so this watches `end` itself. */
function afterAnswer(response: Response, listener: () => void): void {
  const { end } = response;
  response.end = (...parts: unknown[]) => {
    response.end = end;
    setImmediate(listener);
    return Reflect.apply(end, response, parts);
  };
}
