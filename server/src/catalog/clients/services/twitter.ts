import type { Bound, ClientEntry } from '../../client-entry';
import { sitsOn } from '../sits-on';
import { RACE } from './remedies';

/** Only the methods that take a path also take the options of the request. */
const bounds: Bound[] = [{ mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'idle' }];

export const twitter: ClientEntry = sitsOn('node:http', {
  id: 'twitter',
  versions: '>=1 <2',
  label: 'twitter-api-v2',
  packages: ['twitter-api-v2'],
  service: 'api.x.com',
  clients: [{ path: /(TwitterApi)?\(\)/, options: 1 }],
  derivations: [
    { path: /readWrite|readOnly|v1|v2|labs|appLogin\(\)|(login\w*|refreshOAuth2Token)\(\)\.client/ },
  ],
  types: /TwitterApi(v[12])?(ReadWrite|ReadOnly)?/,
  calls: [
    { path: /get|post|put|patch|delete/, options: 2, effect: 'by-method', bounds },
    { path: /\w+Stream/, effect: 'read', operation: 'stream' },
    { path: /uploadMedia/, effect: 'write', operation: 'upload' },
    {
      path: /me|currentUser(V2)?|verifyCredentials|singleTweet|tweets|search\w*|users?(By\w+)?|\w+Timeline|follow(ers|ing)|get\w+/,
      effect: 'read',
    },
    {
      path: /tweet(Thread)?|reply|quote|(un)?(like|retweet|follow)|(delete|create|send|update)\w+/,
      effect: 'write',
    },
    { path: /\w+/, effect: 'unknown' },
  ],
  localCalls:
    /generateOAuth2AuthLink|getActiveTokens|getActivePlugins|getPluginOfType|hasHitRateLimit|\w+RateLimitStatus(Obsolete)?/,
  remedy: RACE,
  throws: ['code'],
});
