export async function authorize(card: string, amountCents: number): Promise<boolean> {
  const response = await fetch(`${process.env.BANK_URL}/authorizations`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ card, amountCents }),
  });
  const answer = (await response.json()) as { approved: boolean };
  if (!response.ok) throw new Error(`The bank answered ${response.status}.`);
  return answer.approved;
}
