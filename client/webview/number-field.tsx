import type { JSX } from 'preact';
import { useState } from 'preact/hooks';

interface Props {
  label: string;
  value: number;
  min: number;
  max?: number;
  isWhole?: boolean;
  disabled?: boolean;
  onChange: (value: number) => void;
}

/** Passes on only values in range. Half-typed text stays as it is, marked, until the field is left. */
export function NumberField({
  label,
  value,
  min,
  max = 86_400_000,
  isWhole,
  disabled,
  onChange,
}: Props): JSX.Element {
  const [typed, setTyped] = useState<{ text: string; problem: string }>();
  const text = typed?.text ?? String(value);
  return (
    <input
      type="number"
      style={{ '--digits': text.length }}
      aria-label={label}
      aria-invalid={Boolean(typed?.problem)}
      title={typed?.problem}
      required
      {...{ min, max, disabled }}
      step={isWhole ? 1 : 'any'}
      value={text}
      onInput={({ currentTarget: input }) => {
        setTyped({ text: input.value, problem: input.validationMessage });
        if (input.validity.valid) onChange(input.valueAsNumber);
      }}
      onBlur={() => setTyped(undefined)}
    />
  );
}
