import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

/** Any run plays in this long. */
const PLAY_MS = 27_500;

interface Props {
  atMs: number;
  durationMs: number;
  isPlaying: boolean;
  /** It has been neither played nor scrubbed, so playing starts from the beginning. */
  isAtRest: boolean;
  setPlaying: (isPlaying: boolean) => void;
  seek: (atMs: number) => void;
}

export function Transport(props: Props): JSX.Element {
  const { atMs, durationMs, isPlaying, isAtRest, setPlaying, seek } = props;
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
    if (!isPlaying && (isAtRest || atMs >= durationMs)) seek(0);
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
      <span>at {second} s</span>
    </div>
  );
}
