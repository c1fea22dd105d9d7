/** Vendors whose packages call their services. */
const VENDORS =
  /^@?(adyen|algolia|airtable|auth0|aws-sdk|azure|braintree|clerk|cohere|contentful|discord|firebase|google|groq|hubspot|huggingface|langchain|mailchimp|mailgun|meilisearch|mollie|notionhq|ollama|opensearch|paypal|pinecone|plaid|postmark|pusher|qdrant|razorpay|replicate|shopify|snowflake|square|upstash|vercel|web-push|minio|jsforce|modelcontextprotocol)/;
const NETWORK_WORDS =
  /(^|[^a-z])(sdk|api|client|https?|fetch|request|axios|rpc|graphql|soap|oauth|smtp|mail)([^a-z]|$)/i;

/** Modules that sound remote or take a URL, and make no call that needs a timeout from their caller. By kind. */
const NEVER_CALL_OUT = Object.values({
  /** The part of an SDK whose own name says that it works locally. */
  localParts: /[/-]((text[-_]?)?splitters?|tokenizers?)(\/|$)|\/fs(\/|$)/,
  signing: /^@aws-sdk\/(.+-(signer|presigner|presigned-post)|util-.*)$/,
  urls: /^((proper-)?url-join|ufo|normalize-url|url-parse|parse-url|is-url|valid-url|query-string|qs)(\/|$)/,
  launchers: /^(open|opener|opn)$/,
  hosts: /^(next|electron|vscode)(\/|$)/,
  serving: /^(http-(errors|assert|status.*|terminator)|graphql(-tag|-scalars)?)(\/|$)/,
  telemetry: /^(@opentelemetry|prom-client|pino-http)(\/|$)/,
  stores: /^(redis|ioredis|iovalkey|@redis)(\/|$)/,
});

export function neverCallsOut(module: string): boolean {
  return NEVER_CALL_OUT.some((pattern) => pattern.test(module));
}

/** Whether a package that is not in the catalog looks as if this member of it calls out. */
export function mayReachNetwork(packageName: string, path: string): boolean {
  const words = path.replaceAll(/(?<=[a-z])(?=[A-Z])/g, ' ');
  return VENDORS.test(packageName) || NETWORK_WORDS.test(packageName) || NETWORK_WORDS.test(words);
}
