const NOISE =
  /^(www|api|com|org|net|io|dev|co|url|uri|base|host|hosts|endpoint|the|of|this|target|env|process|config)$/;

/** Such as `stripePolicy` for api.stripe.com. Only letters and digits of the name get into it. */
export function policyNameFor(name: string): string {
  const words =
    name
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z][a-z\d]*/g) ?? [];
  const telling = words.filter((word) => !NOISE.test(word));
  const [first = 'remote', ...rest] = (
    telling.length > 0 ? telling : words.filter((word) => word === 'api')
  ).slice(0, 3);
  return [first, ...[...rest, 'policy'].map((word) => word.charAt(0).toUpperCase() + word.slice(1))].join('');
}
