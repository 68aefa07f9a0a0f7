import { fileURLToPath } from "node:url";
import type { Catalogue } from "../core/definition.ts";

const OUR_ENTRY = new URL("../../cli.ts", import.meta.url).href;

/** Permissions that a user's own nodes may need, and Drumlin does not. */
const FURTHER = ["env", "sys", "net", "run", "ffi", "import"] as const;

/** The words that start this same program again, up to its arguments. */
export function programWords(catalogue: Catalogue): string[] {
  if (Deno.build.standalone) return [Deno.execPath()];
  const entry = Deno.mainModule, ours = entry === OUR_ENTRY, local = entry.startsWith("file:");
  const further = ours
    ? []
    : FURTHER.filter((name) => Deno.permissions.querySync({ name }).state === "granted");
  const urls = [entry, OUR_ENTRY, ...catalogue.values().map(({ url = "" }) => url)];
  const hosts = new Set(urls.filter((url) => /^https?:/.test(url)).map((url) => new URL(url).host));
  return [
    ...[Deno.execPath(), "run", "-RW", "--no-prompt"],
    ...further.map((name) => `--allow-${name}`),
    ...hosts.size && !further.includes("import") ? [`--allow-import=${[...hosts]}`] : [],
    // A package.json in the working folder must not hide the packages that Drumlin loads.
    ...ours && !local ? ["--node-modules-dir=none"] : [],
    local ? fileURLToPath(entry) : entry,
  ];
}
