/**
 * A user's text as one field of a CSV file. A spreadsheet would run text that starts like a
 * formula, even in quotes, so that gets an apostrophe first. It may split fields at a semicolon or
 * a tab, so the same goes for what follows those.
 */
export function csvField(text: string): string {
  const plain = text.replaceAll("\0", "\ufffd")
    .replace(/(^|[;\t\r\n])(?=(?:[^\S\t\r\n]|")*[=+\-@＝＋－＠])/g, "$1'");
  return /[",;\t\r\n]|^\s|\s$/.test(plain) ? `"${plain.replaceAll('"', '""')}"` : plain;
}
