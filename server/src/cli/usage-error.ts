/** A wrong call or bad configuration. It is printed as it stands, and the exit status is 2. */
export class UsageError extends Error {}
