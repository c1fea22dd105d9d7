import type { EntryPoint, Span } from './inventory';

/** What a file declares for its service as a whole. */
export interface FileOutline {
  /** The usual kinds of entry point, whether or not they make an outbound call. */
  entries: EntryPoint[];
  /** `under` is the path that it is mounted on, and `route` the callee of the one route that it is given to. */
  deadlines: { ms: number; at: Span; under?: string; route?: Span }[];
}

/** How many jobs a worker takes at once. `size` is absent where it is set to something that cannot be read. */
export interface WorkerLimit {
  size?: number;
  isDefault: boolean;
  isPerQueue?: true;
  at: Span;
}

/** A unit of the same file or a module's specifier, and then the members that lead on from it. */
export type Mention = [root: number | string, ...members: string[]];

/** A declaration or a value that code can name. */
export interface Unit {
  /** The code that runs when it is used. A class has none, and nor has what is known only by its type. */
  code?: [start: number, end: number];
  members?: Map<string, number>;
  /** Where its other members are looked for: its value, type, result or bases. */
  is: Mention[];
  /** The name of a class or an interface, whose heirs may have what it lacks. */
  name?: string;
}

/** Who names whom in one file, read from its syntax alone. */
export interface Sketch {
  units: Unit[];
  /** What is called or handed to a call, in source order. */
  uses: { at: number; mention: Mention }[];
  /** The empty name stands for `module.exports`. */
  exports: Map<string, number>;
  stars: string[];
  /** The classes that extend or implement each name. */
  heirs: Map<string, number[]>;
  /** By where a name or a callee ends, the code that an entry point at that place runs. */
  handlers: Map<number, [start: number, end: number]>;
}
