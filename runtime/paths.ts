/** A request through a proxy names the whole URL. */
export function withoutQuery(target: string): string {
  return target.replace(/^\w+:\/\/[^/]*|[?#].*/gs, '');
}

/** A guess at the route, from the path alone. */
export function withoutIds(path: string): string {
  return path.replaceAll(/\/(?!v\d\b)[^/]*\d[^/]*/g, '/:id');
}
