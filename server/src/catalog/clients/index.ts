import type { ClientEntry } from '../client-entry';
import { axios } from './axios';
import { globalFetch } from './fetch';
import { stripe, stripe8, stripe13, stripe17 } from './stripe';

export const CLIENTS: readonly ClientEntry[] = [globalFetch, axios, stripe, stripe17, stripe13, stripe8];
