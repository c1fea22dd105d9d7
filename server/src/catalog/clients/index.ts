import type { ClientEntry } from '../client-entry';
import { axios } from './axios';
import { globalFetch } from './fetch';

export const CLIENTS: readonly ClientEntry[] = [globalFetch, axios];
