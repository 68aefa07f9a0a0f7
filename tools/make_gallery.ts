// Makes the gallery's pictures, by running the very lines that stand under them.
// Give names, such as `dusk.png`, to make only those.
import { fileURLToPath } from "node:url";

const inRoot = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** Each picture of the gallery, with the shell line that makes it. */
export function exhibits(): { name: string; line: string }[] {
  const page = Deno.readTextFileSync(inRoot("docs/gallery.md"));
  return [...page.matchAll(/\(images\/gallery\/(.+?)\)\s+```sh\n(.+)\n```/g)]
    .map(([, name, line]) => ({ name, line }));
}

/** Runs a line in a folder, with this checkout's `cli.ts` or tool. */
export async function runLine(line: string, folder: string): Promise<void> {
  const script = line.replace(
    /^deno run (-RW|-A) (\S+)/,
    (_, flags, file) => `"$0" run ${flags} "$1"${file}`,
  );
  const args = ["-o", "pipefail", "-c", script, Deno.execPath(), inRoot("")];
  const { success, stderr } = await new Deno.Command("bash", { args, cwd: folder }).output();
  if (!success) throw new Error(`${line}\n${new TextDecoder().decode(stderr)}`);
}

if (import.meta.main) {
  for (const { name, line } of exhibits()) {
    if (Deno.args.length > 0 && !Deno.args.includes(name)) continue;
    await runLine(line, inRoot("docs/images/gallery"));
    console.log(name);
  }
}
