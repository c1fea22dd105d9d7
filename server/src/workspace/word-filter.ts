const CHARACTERS_PER_BIT = 2;
const SEED = 0x811c9dc5 | 0;

function isWordCharacter(code: number): boolean {
  const letter = code | 0x20;
  return (
    (letter >= 97 && letter <= 122) || (code >= 48 && code <= 57) || code === 95 || code === 36 || code > 127
  );
}

function mix(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193);
}

export function hashOfWord(word: string): number {
  let hash = SEED;
  for (let index = 0; index < word.length; index++) hash = mix(hash, word.charCodeAt(index));
  return hash;
}

export function holdsWord(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at >= 0 && word !== ''; at = text.indexOf(word, at + 1)) {
    if (!isWordCharacter(text.charCodeAt(at - 1)) && !isWordCharacter(text.charCodeAt(at + word.length)))
      return true;
  }
  return false;
}

/** A Bloom filter of a text's words: it rules most files out of a search at a sixteenth of their size. */
export class WordFilter {
  private readonly bits: Uint8Array;
  private readonly mask: number;

  constructor(text: string) {
    const size = 2 ** Math.ceil(Math.log2(Math.max(256, text.length / CHARACTERS_PER_BIT)));
    this.bits = new Uint8Array(size / 8);
    this.mask = size - 1;
    let hash = SEED;
    for (let index = 0; index <= text.length; index++) {
      const code = index < text.length ? text.charCodeAt(index) : 0;
      if (isWordCharacter(code)) hash = mix(hash, code);
      else if (hash !== SEED) {
        this.set(hash);
        this.set(hash >>> 12);
        hash = SEED;
      }
    }
  }

  mayHold(hash: number): boolean {
    return this.isSet(hash) && this.isSet(hash >>> 12);
  }

  private set(bit: number): void {
    const index = (bit & this.mask) >> 3;
    this.bits[index] = (this.bits[index] ?? 0) | (1 << (bit & 7));
  }

  private isSet(bit: number): boolean {
    return ((this.bits[(bit & this.mask) >> 3] ?? 0) & (1 << (bit & 7))) !== 0;
  }
}
