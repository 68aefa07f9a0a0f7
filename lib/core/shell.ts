/** `$(…)` drops a newline at its end, so a command that needs one keeps it before a dot. */
const NEWLINE = { definition: "nl=$(printf '\\n.')", use: '"${nl%.}"' };

/** One line for a POSIX shell, which runs commands in turn until one fails. */
export function shellLine(...commands: readonly (readonly string[])[]): string {
  const needsNewline = commands.flat().some((word) => word.includes("\n"));
  const parts = commands.map((words) => words.map(shellWord).join(" "));
  return [...needsNewline ? [NEWLINE.definition] : [], ...parts].join(" && ");
}

/**
 * Quotes a word for a shell. Control characters are escaped, so that they neither end the line nor
 * drive a terminal.
 */
function shellWord(word: string): string {
  if (/^[\w+,./:-][\w+,./:=-]*$/.test(word)) return word;
  return `'${word.replaceAll("'", "'\\''").replace(/\p{Cc}/gu, (one) => `'${spelled(one)}'`)}'`;
}

function spelled(control: string): string {
  if (control === "\n") return NEWLINE.use;
  const octal = [...new TextEncoder().encode(control)].map((byte) => `\\${byte.toString(8)}`);
  return `"$(printf '${octal.join("")}')"`;
}
