/** An SDK's service is in its host's name, as in api.stripe.com and sqs.eu-west-1.amazonaws.com. */
export function serviceWordsIn(host: string): string[] {
  return host.replace('amazonaws', 'aws').split(/[.:]/);
}
