// The page's files are those under ./page/, each at its own path beside the editor's address.
// They are imported as text, so they come from wherever this file did, a folder or a URL, and Deno
// caches them. TypeScript is served with its types stripped. The packages in ./page/packages.ts
// are served from Deno's cache under npm/, and an import map in index.html leads to them.
// The page may also import from lib/core/, which is served under core/.

import { createHash } from "node:crypto";
import { stripTypeScriptTypes } from "node:module";
import { extname } from "node:path";

/** Never called. It makes Deno fetch the page's modules and packages along with this file. */
const _fetchAlong = () => import("./page/main.ts");

const SCRIPT = "text/javascript";
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".ts": SCRIPT,
  ".js": SCRIPT,
  ".mjs": SCRIPT,
};

/** No part may begin with a dot, so a path cannot climb. */
const PLAIN_PATH = /^(?:[\w@][\w@.-]*\/)*\w[\w.-]*$/;

/** In a tarball, `deno pack` has turned every module into JavaScript. */
const MODULE_ENDING = extname(new URL(import.meta.url).pathname);

/** The files that a browser may ask for. */
export interface PageFiles {
  /** The source, in a content security policy, that allows the import map. */
  readonly importMapSource: string;
  get(path: string): Promise<Response | undefined>;
}

export async function pageFiles(): Promise<PageFiles> {
  // An import of lib/core/ climbs out of the page's address, so the map leads it back in.
  const imports: Record<string, string> = { "/core/": "./core/" };
  const roots = new Map<string, string>();
  const listing = await ownText("packages.ts");
  for (
    const [, specifier, name] of listing.matchAll(/ from "((?:npm:)?((?:@[^/]+\/)?[^@/"]+).*)"/g)
  ) {
    const url = import.meta.resolve(specifier);
    const [, root, path] = url.match(
      `^(.*?/(?:${name}/\\d[^/]*|node_modules/${name}(?=/))/)(.*)$`,
    )!;
    roots.set(`npm/${name}/`, root);
    imports[specifier] = `./npm/${name}/${path}`;
    imports[name] ??= imports[specifier];
  }
  const importMap = JSON.stringify({ imports });

  async function textOf(path: string): Promise<string> {
    for (const [start, root] of roots) {
      if (path.startsWith(start)) {
        return await Deno.readTextFile(new URL(path.slice(start.length), root));
      }
    }
    const text = await ownText(path);
    if (path.endsWith(".ts")) return stripTypeScriptTypes(text);
    if (path !== "index.html") return text;
    return text.replace("<script", `<script type="importmap">${importMap}</script>$&`);
  }

  return {
    importMapSource: `'sha256-${createHash("sha256").update(importMap).digest("base64")}'`,
    async get(path) {
      const type = TYPES[extname(path)];
      if (!type || !PLAIN_PATH.test(path)) return undefined;
      const text = await textOf(path).catch((error) => {
        if (!(error instanceof Deno.errors.NotFound) && error.code !== "ERR_MODULE_NOT_FOUND") {
          throw error;
        }
      });
      if (text === undefined) return undefined;
      return new Response(text, { headers: { "content-type": `${type}; charset=utf-8` } });
    },
  };
}

async function ownText(path: string): Promise<string> {
  const folder = path.startsWith("core/") ? "../" : "page/";
  const url = new URL(folder + path.replace(/\.ts$/, MODULE_ENDING), import.meta.url);
  return (await import(url.href, { with: { type: "text" } })).default;
}
