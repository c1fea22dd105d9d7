// The words that tell whether a request which arrives twice does harm. Each matches one whole word of a path or name.

/** Things of which somebody notices a second one. */
export const NOTICED =
  /^(message|e?mail|sms|notification|comment|reply|tweet|issue|ticket|order|booking|reservation|shipment|invoice|charge|payment|refund|payout|transfer|purchase|subscription|customer)s?$/;

/** In a path, these say by themselves that something is sent, made or paid. */
export const ACTS = /^(send|notify|create|pay)$/;

export const MAKES = /^(send|post|create|add|place|submit|charge|pay|refund|transfer|book|notify)$/;

/** A POST may also read, sign in, ask a model, set a state, or feed something that expects duplicates. */
export const HARMLESS =
  /^(search|query|graphql|gql|rpc|list|get|find|fetch|lookup|read|check|status|count|preview|quote|estimate|calculate|validate|verify|token|oauth2?|auth|login|session|completions?|embeddings?|generate|model|upsert|update|set|sync|cancel|delete|remove|close|ack|webhooks?|events?|logs?|metrics?|telemetry|track|heartbeat|queue)$/;

/** What lets a server tell a second request from a new one. */
export const IDEMPOTENCY_KEY =
  /idempoten(?!tRequestError)|dedup|nonce|(request|client|transaction|txn|external|correlation)[-_]?(id|token|key)\b|client_msg_id/i;

/** Functions that give another value each time. */
export const MAKES_RANDOM_ID = /^(randomUUID|uuid|uuid[vV]?[47]|v[47]|nanoid|ulid|cuid|createId)$/;

/** Of the command objects that a client sends, those that reach a person. Queues deliver at least once anyway. */
export const NOTICED_COMMAND = /^Send\w*(Email|TextMessage)Command$/;
