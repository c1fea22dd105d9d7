type Method = (...args: unknown[]) => unknown;
type Result<Of> = Of extends (...args: never[]) => infer Returned ? Returned : never;

/** Replaces a function of an object with one that is handed its receiver, its arguments and a way to call the original. */
export function wrap<Owner extends object, Key extends keyof Owner>(
  owner: Owner,
  key: Key,
  around: (self: Owner, args: unknown[], original: (args: unknown[]) => Result<Owner[Key]>) => unknown,
): void {
  // A proxy keeps the function's name, length and properties, such as its form for `promisify`.
  owner[key] = new Proxy(owner[key] as Method, {
    apply: (original, self: Owner, args: unknown[]) =>
      around(self, args, (given) => Reflect.apply(original, self, given) as Result<Owner[Key]>),
  }) as Owner[Key];
}

/** Looks at each call of a function once it has returned. */
export function after<Owner extends object, Key extends keyof Owner>(
  owner: Owner,
  key: Key,
  look: (self: Owner, result: Result<Owner[Key]>, args: unknown[]) => void,
): void {
  wrap(owner, key, (self, args, original) => {
    const result = original(args);
    look(self, result, args);
    return result;
  });
}
