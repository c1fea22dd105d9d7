import type { FrameworkEntry } from '../framework-entry';
import { callbacks } from './callbacks';
import { commands } from './commands';
import { messages } from './messages';
import { nest } from './nest';
import { routers } from './routers';
import { serverless } from './serverless';
import { workers } from './workers';

export const FRAMEWORKS: readonly FrameworkEntry[] = [
  ...routers,
  nest,
  ...commands,
  ...serverless,
  ...workers,
  ...messages,
  ...callbacks,
];
