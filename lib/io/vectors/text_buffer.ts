const ENCODER = new TextEncoder();
const [MINUS, POINT, ZERO] = ENCODER.encode("-.0");

/** Powers of ten. Parsed, they are the same bits in every runtime. */
const POWERS = Float64Array.from({ length: 23 }, (_, n) => Number(`1e${n}`));

/** The most bytes in a number. */
const LONGEST = 32;

/** Builds UTF-8 text that is mostly numbers, several times as fast as strings would. */
export class TextBuffer {
  #bytes = new Uint8Array(2 ** 16);
  /** The bytes written since the last `take`. */
  length = 0;

  /** Adds any text. */
  text(text: string): void {
    this.bytes(ENCODER.encode(text));
  }

  /** Adds text that is already encoded. */
  bytes(text: Uint8Array): void {
    const bytes = this.#room(text.length), at = this.length;
    for (let k = 0; k < text.length; k++) bytes[at + k] = text[k];
    this.length += text.length;
  }

  /** Adds a number with at most so many decimals. */
  number(value: number, decimals: number): void {
    let rest = Math.round(Math.abs(value) * POWERS[decimals]);
    if (!(rest < 2 ** 52)) return this.text(String(value));
    const bytes = this.#room(LONGEST);
    if (value < 0 && rest > 0) bytes[this.length++] = MINUS;
    for (let tens; decimals > 0 && (tens = Math.floor(rest / 10)) * 10 === rest; decimals--) {
      rest = tens;
    }
    let digits = decimals + 1;
    while (rest >= POWERS[digits]) digits++;
    let at = this.length += decimals > 0 ? digits + 1 : digits;
    for (let n = 1; n <= digits; n++) {
      const tens = Math.floor(rest / 10);
      bytes[--at] = ZERO + (rest - 10 * tens);
      if (n === decimals) bytes[--at] = POINT;
      rest = tens;
    }
  }

  /** Gives the text so far, and starts again. */
  take(): Uint8Array {
    const taken = this.#bytes.slice(0, this.length);
    this.length = 0;
    return taken;
  }

  #room(more: number): Uint8Array {
    if (this.length + more > this.#bytes.length) {
      const larger = new Uint8Array(2 * (this.length + more));
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
    return this.#bytes;
  }
}
