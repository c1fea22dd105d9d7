/** Vendors whose packages call their services. */
const VENDORS =
  /^@?(adyen|algolia|airtable|auth0|aws-sdk|azure|braintree|clerk|cohere|contentful|discord|firebase|google|groq|hubspot|huggingface|langchain|mailchimp|mailgun|meilisearch|mollie|notionhq|ollama|opensearch|paypal|pinecone|plaid|postmark|pusher|qdrant|razorpay|replicate|shopify|snowflake|square|upstash|vercel|web-push|minio|jsforce|modelcontextprotocol)/;
const NETWORK_WORDS =
  /(^|[^a-z])(sdk|api|client|https?|fetch|request|axios|rpc|graphql|soap|oauth|smtp|mail)([^a-z]|$)/i;

/** Modules that sound remote, and only sign, convert, serve or keep data. */
const NEVER_CALL_OUT = [
  /^@aws-sdk\/(s3-request-presigner|s3-presigned-post|cloudfront-signer|util-.*)$/,
  /^(next|electron|graphql|url-join|open|prom-client|pino-http|http-errors|http-status.*)(\/|$)/,
  /^(redis|ioredis|@opentelemetry)(\/|$)|\/(text_splitter|document_loaders\/fs)(\/|$)/,
];

export function neverCallsOut(module: string): boolean {
  return NEVER_CALL_OUT.some((pattern) => pattern.test(module));
}

/** Whether a package that is not in the catalog looks as if this member of it calls out. */
export function mayReachNetwork(packageName: string, path: string): boolean {
  const words = path.replaceAll(/(?<=[a-z])(?=[A-Z])/g, ' ');
  return VENDORS.test(packageName) || NETWORK_WORDS.test(packageName) || NETWORK_WORDS.test(words);
}
