/** Notifications make links of `[text](target)`, and lists make icons of `$(name)`. */
export function asText(text: string): string {
  return text.replaceAll(/\p{Cc}/gu, ' ').replaceAll(/([\]$])\(/g, '$1 (');
}
