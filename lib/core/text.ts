/** `maxChange` as `max-change`. */
export function kebabCase(name: string): string {
  return name.replace(/(?<=[a-z\d])[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** `max-change` as `maxChange`. */
export function camelCase(name: string): string {
  return name.replace(/-([a-z])/g, (_, letter) => letter.toUpperCase());
}

/** "a, b or c". */
export function listOf(words: readonly string[], last: "or" | "and" = "or"): string {
  return words.length < 2
    ? words.join("")
    : `${words.slice(0, -1).join(", ")} ${last} ${words.at(-1)}`;
}

/** A value as a message quotes it: short, and on one line. */
export function quote(value: unknown, depth = 2): string {
  if (typeof value === "string") {
    // JSON leaves the controls that reorder text on a terminal, and those above ASCII.
    return JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}…` : value).replace(
      /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
      (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
  }
  if (typeof value === "function") return "a function";
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "object" || value === null) return String(value);
  const isList = Array.isArray(value), kind = value.constructor?.name ?? "Object";
  if (depth < 0 || !(isList || kind === "Object")) return `[${kind}]`;
  const keys = Object.keys(isList ? value.slice(0, 7) : value);
  const items = keys.slice(0, 6).map((key) =>
    (isList ? "" : `${/^\w+$/.test(key) ? key : quote(key)}: `) +
    quote((value as Record<string, unknown>)[key], depth - 1)
  );
  const inner = [...items, ...keys.length > 6 ? ["…"] : []].join(", ");
  return (isList ? "[]" : "{}").split("").join(inner && ` ${inner} `);
}

/** A measured number, rounded for reading. */
export function figure(value: number, digits = 6): string {
  return String(Number(value.toPrecision(digits)));
}

/** "1 cell", "1,024 cells". */
export function counted(count: number, noun: string): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${count === 1 ? "" : "s"}`;
}

/** ` (did you mean "smooth"?)` for the name nearest to a mistyped word, or nothing. */
export function suggestion(word: string, names: readonly string[]): string {
  const typed = word.slice(0, 64).toLowerCase();
  let nearest: string | undefined;
  let least = Math.max(2, Math.floor(typed.length / 3) + 1) + 0.5;
  for (const name of names) {
    const abbreviates = typed.length > 2 && name.startsWith(typed);
    const distance = Math.min(editDistance(typed, name.toLowerCase()), abbreviates ? 2 : Infinity);
    if (distance < least && distance < name.length) [nearest, least] = [name, distance];
  }
  return nearest === undefined ? "" : ` (did you mean "${nearest}"?)`;
}

/** The edit distance, in which swapping two neighbouring letters counts as one edit. */
function editDistance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const swap = a[i] === b[j - 1] && a[i - 1] === b[j] ? rows[i - 1][j - 1] + 1 : Infinity;
      row.push(Math.min(row[j] + 1, rows[i][j + 1] + 1, rows[i][j] + Number(a[i] !== b[j]), swap));
    }
    rows.push(row);
  }
  return rows[a.length][b.length];
}

/** What messages call a file. */
export function fileLabel(file: string | Uint8Array, verb: "read" | "write" = "read"): string {
  if (typeof file !== "string") return "the data";
  if (file === "-") return verb === "read" ? "standard input" : "standard output";
  return JSON.stringify(file);
}

/** A pattern that matches only this text. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/**
 * Text for an XML element or a quoted attribute. What XML cannot hold at all (most control
 * characters, half of a surrogate pair) becomes U+FFFD.
 */
export function escapeXml(text: string): string {
  return text
    .replace(/[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "\ufffd")
    .replace(/[&<>"'\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}
