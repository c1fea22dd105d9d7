/** Vendors whose packages call their services. */
const VENDORS =
  /^@?(adyen|algolia|airtable|auth0|aws-sdk|azure|braintree|clerk|cohere|contentful|discord|firebase|google|groq|hubspot|huggingface|langchain|mailchimp|mailgun|meilisearch|mollie|notionhq|ollama|opensearch|paypal|pinecone|plaid|postmark|pusher|qdrant|razorpay|replicate|shopify|snowflake|square|upstash|vercel|web-push|minio|jsforce|modelcontextprotocol)/;
const NETWORK_WORDS =
  /(^|[^a-z])(sdk|api|client|https?|fetch|request|axios|rpc|graphql|soap|oauth|smtp|mail)([^a-z]|$)/i;

/** Their packages that only sign or convert. */
const LOCAL_HELPERS = /^@aws-sdk\/(s3-request-presigner|s3-presigned-post|cloudfront-signer|util-.*)$/;

/** Whether a package that is not in the catalog looks as if this member of it calls out. */
export function mayReachNetwork(packageName: string, path: string): boolean {
  if (LOCAL_HELPERS.test(packageName)) return false;
  const words = path.replaceAll(/(?<=[a-z])(?=[A-Z])/g, ' ');
  return VENDORS.test(packageName) || NETWORK_WORDS.test(packageName) || NETWORK_WORDS.test(words);
}
