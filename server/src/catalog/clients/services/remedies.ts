/** For a client that cannot end a request early. */
export const RACE = 'race the call against a timer';
