// Bundles the page and its worker, and serves them: deno task endless [PORT]
const here = (name: string) => new URL(name, import.meta.url);

async function bundle(name: string): Promise<Uint8Array<ArrayBuffer>> {
  const args = ["bundle", "--quiet", "--platform", "browser", here(name).href];
  const { success, stdout } = await new Deno.Command(Deno.execPath(), { args, stderr: "inherit" })
    .output();
  if (!success) Deno.exit(1);
  return stdout;
}

const files = new Map([
  ["/", { type: "text/html", body: await Deno.readFile(here("index.html")) }],
  ["/main.js", { type: "text/javascript", body: await bundle("main.ts") }],
  ["/worker.js", { type: "text/javascript", body: await bundle("worker.ts") }],
]);

Deno.serve({
  hostname: "127.0.0.1",
  port: Number(Deno.args[0] ?? 8000),
  onListen: ({ port }) => console.log(`http://127.0.0.1:${port}/`),
}, ({ url }) => {
  const file = files.get(new URL(url).pathname);
  if (!file) return new Response("Not found\n", { status: 404 });
  return new Response(file.body, { headers: { "content-type": `${file.type}; charset=utf-8` } });
});
