/** A TLS record's type and major version: a handshake, and a change of cipher. */
const HANDSHAKE_RECORDS = [0x1603, 0x1403];
const RECORD_HEADER = 5;
/** PostgreSQL's start-up and password messages, and the commands with which a client of Redis begins. */
const LOGIN = /^(\0\0|p\0\0|\*\d+\r\n\$\d+\r\n(auth|hello|client|info|select)\r\n)/i;
const SNIFFED_BYTES = 32;

export function isOnlyHandshake(bytes: Buffer): boolean {
  let at = 0;
  while (at + RECORD_HEADER <= bytes.length && HANDSHAKE_RECORDS.includes(bytes.readUInt16BE(at)))
    at += RECORD_HEADER + bytes.readUInt16BE(at + 3);
  return at === bytes.length;
}

/** It goes by the first message alone, so it may spare a login from a delay, but never lets one through a hang. */
export function beginsLogin(bytes: Buffer): boolean {
  return LOGIN.test(bytes.toString('latin1', 0, SNIFFED_BYTES));
}
