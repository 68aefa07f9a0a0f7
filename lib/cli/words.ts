/** The words of a command that are still to be read, with brackets split off as they are met. */
export class Words {
  /** Last word first. */
  readonly #rest: string[];
  readonly #typed: readonly string[];
  #depth = 0;
  #taken: string[] = [];

  constructor(words: readonly string[]) {
    this.#typed = words;
    this.#rest = words.toReversed();
  }

  /** How many brackets are open. */
  get depth(): number {
    return this.#depth;
  }

  /** The index of the next word among those typed, unless it is in a group or was split off one. */
  get position(): number | undefined {
    const index = this.#typed.length - this.#rest.length;
    return this.#depth === 0 && this.#typed[index] === this.#rest.at(-1) ? index : undefined;
  }

  /** The next word. Within brackets, `30]` is two words, but `[1,2]` is one. */
  peek(): string | undefined {
    const word = this.#rest.at(-1);
    if (!word || this.#depth === 0) return word;
    let end = word.length;
    for (let open = balance(word); open < 0 && end > 1 && word[end - 1] === "]"; open++) end--;
    if (end < word.length) this.#rest.splice(-1, 1, word.slice(end), word.slice(0, end));
    return this.#rest.at(-1);
  }

  take(): string | undefined {
    this.peek();
    this.#taken = [...this.#taken.slice(-1), ...this.#rest.slice(-1)];
    return this.#rest.pop();
  }

  /** The word before the one that was last taken. */
  get earlier(): string | undefined {
    return this.#taken.at(-2);
  }

  putBack(word: string): void {
    this.#rest.push(word);
  }

  /** Steps into a group, if the next word begins one. `[old] map.png` does not. */
  open(): boolean {
    const word = this.#rest.at(-1)?.trim();
    if (!word?.startsWith("[") || (balance(word) <= 0 && !word.endsWith("]"))) return false;
    this.#rest.pop();
    for (const inner of split(word.slice(1)).reverse()) this.#rest.push(inner);
    this.#depth++;
    return true;
  }

  /** Steps out of a group, if the next word ends it. */
  close(): boolean {
    if (this.peek() !== "]") return false;
    this.#rest.pop();
    this.#depth--;
    return true;
  }
}

/** How many more brackets a text opens than it closes. */
function balance(text: string): number {
  return text.split("[").length - text.split("]").length;
}

/** Splits a group that was quoted as one word. Quoted names and JSON lists stay whole. */
function split(text: string): string[] {
  const words: string[] = [];
  let openInList = 0;
  for (const [word] of text.matchAll(/(?:"[^"]*"|(?<![^\s=])'[^']*'|\S)+/g)) {
    const continues = openInList > 0;
    if (continues) words[words.length - 1] += ` ${word}`;
    else words.push(word.replace(/^(--[\w-]+=)?(["'])(.*)\2(\]*)$/s, "$1$3$4"));
    if (continues || /^(--[\w-]+=)?\[[[{\d-]/.test(word)) openInList += balance(word);
    openInList = Math.max(0, openInList);
  }
  return words;
}
