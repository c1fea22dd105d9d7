import type { ClientEntry } from '../../client-entry';

/** `options` is where the client takes the options of its REST manager. */
function waitsUnder(
  options: string,
): Pick<ClientEntry, 'bounds' | 'defaultTimeout' | 'retries' | 'failure' | 'evidence' | 'service'> {
  return {
    evidence: 'ran',
    service: 'discord.com',
    bounds: [{ mechanism: 'number-option', on: 'client', option: `${options}timeout`, covers: 'headers' }],
    defaultTimeout: { ms: 15_000, covers: 'headers' },
    retries: {
      attempts: 4,
      afterTimeout: true,
      options: [{ on: 'client', option: `${options}retries`, counts: 'retries' }],
    },
    failure: { shows: 'throws', status: ['status'] },
  };
}

const restWaits = waitsUnder('');

export const discordRest: ClientEntry = {
  ...restWaits,
  id: 'discord-rest',
  versions: '>=2 <3',
  otherVersions: { 'discord.js': '>=14 <15' },
  label: 'Discord REST',
  packages: ['@discordjs/rest', 'discord.js'],
  clients: [{ path: /REST\(\)/, options: 0 }],
  derivations: [{ path: /set(Token|Agent)\(\)/ }],
  calls: [
    { path: /get|post|put|patch|delete/, options: 1, effect: 'by-method' },
    { path: /request/, options: 0, effect: 'by-method' },
  ],
  bounds: [...restWaits.bounds, { mechanism: 'signal-option', on: 'call', option: 'signal' }],
};

/** The managers and structures whose `create`, `delete` and the like are requests. On a collection they are local. */
const MANAGER =
  /channels|guilds|members|messages|roles|threads|commands|invites|emojis|bans|users|reactions|permissionOverwrites|scheduledEvents/;

export const discord: ClientEntry = {
  ...waitsUnder('rest.'),
  id: 'discord',
  versions: '>=14 <15',
  label: 'discord.js',
  packages: ['discord.js'],
  clients: [
    { path: /Client\(\)/, options: 0 },
    { path: /WebhookClient\(\)/, options: 1 },
  ],
  types: /\w*(Channel|Interaction)|Guild(Member)?|Message|User|Webhook|Role/,
  calls: [
    { path: /(.+\.)?(rest\.get|fetch\w*)/, effect: 'read' },
    {
      path: /(.+\.)?(send(Typing)?|reply|(edit|defer|delete)(Reply|Message)|deferUpdate|followUp|showModal|respond|edit|react|pin|unpin|kick|ban|bulkDelete|startThread|create(DM|Invite|Webhook)|setNickname|rest\.(post|put|patch|delete))|delete|update/,
      effect: 'write',
    },
    { path: new RegExp(`(.+\\.)?(${MANAGER.source})\\.(create|delete|add|remove|set)`), effect: 'write' },
  ],
};
