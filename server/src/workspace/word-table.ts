const ROWS = 2 ** 13;
const SEED = 0x811c9dc5 | 0;

function isWordCharacter(code: number): boolean {
  const letter = code | 0x20;
  return (
    (letter >= 97 && letter <= 122) || (code >= 48 && code <= 57) || code === 95 || code === 36 || code > 127
  );
}

function forEachRow(text: string, take: (row: number) => void): void {
  let hash = SEED;
  for (let index = 0; index <= text.length; index++) {
    const code = index < text.length ? text.charCodeAt(index) : 0;
    if (isWordCharacter(code)) hash = Math.imul(hash ^ code, 0x01000193);
    else if (hash !== SEED) {
      take(hash >>> 19);
      take((hash ^ (hash >>> 13)) & (ROWS - 1));
      hash = SEED;
    }
  }
}

export function holdsWord(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at >= 0 && word !== ''; at = text.indexOf(word, at + 1)) {
    if (!isWordCharacter(text.charCodeAt(at - 1)) && !isWordCharacter(text.charCodeAt(at + word.length)))
      return true;
  }
  return false;
}

/** A Bloom filter for each text, stored across, so that one step rules a word out of 32 texts. It takes 1 kB a text. */
export class WordTable {
  private readonly width: number;
  private readonly bits: Int32Array;

  constructor(texts: number) {
    this.width = Math.ceil(texts / 32);
    this.bits = new Int32Array(ROWS * this.width);
  }

  /** The words of an earlier text at this index stay, which can only add candidates. */
  add(index: number, text: string): void {
    const { bits, width } = this;
    forEachRow(text, (row) => {
      const cell = row * width + (index >> 5);
      bits[cell] = (bits[cell] ?? 0) | (1 << (index & 31));
    });
  }

  /** The indexes of the texts that may hold the word, in order. */
  candidates(word: string): number[] {
    const rows: number[] = [];
    forEachRow(word, (row) => rows.push(row * this.width));
    const found: number[] = [];
    for (let column = 0; column < this.width; column++) {
      let shared = -1;
      for (const row of rows) shared &= this.bits[row + column] ?? 0;
      for (; shared !== 0; shared &= shared - 1) found.push(column * 32 + 31 - Math.clz32(shared & -shared));
    }
    return found;
  }
}
