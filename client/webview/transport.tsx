import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Period } from '../../simulation/results';

/** Any run plays in this long. */
const PLAY_MS = 27_500;

interface Props {
  atMs: number;
  durationMs: number;
  isPlaying: boolean;
  /** What the path sums up until it is played or scrubbed. Playing then starts from the beginning. */
  rest?: Period;
  setPlaying: (isPlaying: boolean) => void;
  seek: (atMs: number | undefined) => void;
}

export function Transport(props: Props): JSX.Element {
  const { atMs, durationMs, isPlaying, rest, setPlaying, seek } = props;
  const latest = useRef(props);
  latest.current = props;
  useEffect(() => {
    if (!isPlaying) return undefined;
    const tickMs = matchMedia('(prefers-reduced-motion: reduce)').matches ? 1000 : 100;
    const timer = setInterval(() => {
      const next = Math.min(durationMs, latest.current.atMs + (durationMs * tickMs) / PLAY_MS);
      latest.current.seek(next);
      if (next === durationMs) setPlaying(false);
    }, tickMs);
    return () => clearInterval(timer);
  }, [isPlaying, durationMs]);

  const toggle = (): void => {
    if (!isPlaying && (rest || atMs >= durationMs)) seek(0);
    setPlaying(!isPlaying);
  };
  const second = Math.floor(atMs / 1000);
  return (
    <div class="row transport">
      <button class="secondary" onClick={toggle}>
        {isPlaying ? 'Pause' : 'Play'}
      </button>
      <input
        type="range"
        aria-label="Time"
        aria-valuetext={`second ${second}`}
        min={0}
        max={Math.ceil(durationMs / 1000)}
        value={second}
        onInput={({ currentTarget }) => seek(currentTarget.valueAsNumber * 1000)}
      />
      <span>{rest ? `${rest.from} to ${rest.to} s` : `at ${second} s`}</span>
      {!rest && !isPlaying && (
        <button class="link" onClick={() => seek(undefined)}>
          Sum up
        </button>
      )}
    </div>
  );
}
