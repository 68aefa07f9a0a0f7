import { onFile } from "./failure.ts";
import { admit } from "./fence.ts";

/** Makes a folder, and those above it. */
export async function makeFolder(path: string): Promise<void> {
  admit("make folder", path);
  await onFile("write", path, () => Deno.mkdirSync(path, { recursive: true }));
}
