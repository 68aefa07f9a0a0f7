import assert from "node:assert/strict";
import { yieldToServer } from "../../../lib/editor/yield.ts";
import { serve } from "../../../lib/editor/server.ts";
import { startEditor } from "../../support/editor.ts";

const document = { version: 1, nodes: { a: { type: "noise" } } };

/** Sends a request as it is written, which `fetch` would tidy, and gives the status. */
async function statusOf({ port }, line, headers, pieces = []) {
  using connection = await Deno.connect({ hostname: "127.0.0.1", port: Number(port) });
  const fields = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`).join("");
  const reply = new Uint8Array(12), reading = connection.read(reply);
  await new Blob([`${line} HTTP/1.1\r\n${fields}\r\n`, ...pieces]).stream()
    .pipeTo(connection.writable, { preventClose: true }).catch(() => {});
  await reading;
  return Number(new TextDecoder().decode(reply).slice(9));
}

Deno.test("the server listens on loopback alone, with a new secret each time", async () => {
  await using one = await serve(0, { importMapSource: "" }, new Map());
  await using other = await serve(0, { importMapSource: "" }, new Map());
  assert.match(one.address, /^http:\/\/127\.0\.0\.1:\d+\/[\w-]{32}\/$/);
  assert.notEqual(new URL(one.address).pathname, new URL(other.address).pathname);
});

Deno.test("busy work hears within a few pauses that its request has been dropped", async () => {
  const dropping = new AbortController(), heard = Promise.withResolvers();
  async function work(_, signal) {
    dropping.abort();
    let pauses = 0;
    for (; !signal.aborted && pauses < 20; pauses++) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 110);
      await yieldToServer();
    }
    heard.resolve(pauses);
    return new Response();
  }
  await using server = await serve(0, { importMapSource: "" }, new Map([["POST work", work]]));
  await assert.rejects(fetch(`${server.address}work`, {
    method: "POST",
    headers: { origin: new URL(server.address).origin },
    body: JSON.stringify({ document }),
    signal: dropping.signal,
  }));
  assert(await heard.promise <= 4);
});

Deno.test("the server's guards", async (t) => {
  await using editor = await startEditor(document);
  const url = new URL(editor.address), { host, origin, pathname: root } = url;

  await t.step("every request needs the secret", async () => {
    assert.equal(await statusOf(url, `GET ${root}api/file`, { host }), 200);
    assert.equal(await statusOf(url, `GET ${root.slice(0, -1)}`, { host }), 307);
    const near = `${root.slice(0, -2)}${root.at(-2) === "a" ? "b" : "a"}/`;
    for (const start of ["/", "//", near, `${root.slice(0, -2)}/`, `${root.slice(0, -1)}a/`]) {
      for (const path of ["", "api/file", "main.ts", "npm/three/build/three.core.js"]) {
        assert.equal(await statusOf(url, `GET ${start}${path}`, { host }), 403, start + path);
      }
    }
  });

  await t.step("and the server's own Host and Origin", async () => {
    for (const other of [`example.test:${url.port}`, "127.0.0.1", `${host}.example.test`]) {
      assert.equal(await statusOf(url, `GET ${root}api/file`, { host: other }), 403, other);
    }
    const body = JSON.stringify({ document, revision: null, asCopy: true });
    const post = (more) =>
      statusOf(url, `POST ${root}api/save`, { host, "content-length": body.length, ...more }, [
        body,
      ]);
    for (const other of ["null", "http://example.test", "http://127.0.0.1", `https://${host}`]) {
      assert.equal(await statusOf(url, `GET ${root}api/file`, { host, origin: other }), 403, other);
      assert.equal(await post({ origin: other }), 403, other);
    }
    assert.equal(await post({}), 403);
    assert.equal(await statusOf(url, `GET ${root}api/save`, { host }), 404);
    assert.deepEqual(editor.folder.list(), ["g.json"]);
    assert.equal(await post({ origin }), 200);
  });

  await t.step("only the page's own files are served", async () => {
    for (
      const path of [
        "..%2fserver.ts",
        "..%5cserver.ts",
        "../server.ts",
        "%2e%2e/server.ts",
        "npm/three/package.json",
        "npm/three/..%2f..%2fjpeg-js/0.4.4/index.js",
        `npm/three/${editor.folder.at("g.js")}`,
        "nothing.ts",
        "npm/three/nothing.js",
      ]
    ) assert([403, 404].includes(await statusOf(url, `GET ${root}${path}`, { host })), path);
  });

  await t.step("a body has a limit, whether or not it states its length", async () => {
    const line = `POST ${root}api/save`;
    assert.equal(await statusOf(url, line, { host, origin, "content-length": 2 ** 30 }), 413);
    const chunks = Array(17).fill(`100000\r\n${" ".repeat(2 ** 20)}\r\n`);
    const chunked = { host, origin, "transfer-encoding": "chunked" };
    assert.equal(await statusOf(url, line, chunked, chunks), 413);
    for (const body of [[], { document: 3 }, { document: { version: 1, nodes: { a: null } } }]) {
      for (const name of ["save", "heights", "picture", "command"]) {
        assert.equal(typeof (await editor.ask(name, body)).error, "string");
      }
    }
  });

  await t.step(
    "every reply forbids caches, referrers, sniffing, frames and other code",
    async () => {
      for (const path of [root, `${root}main.ts`, `${root}api/file`, `${root}nothing`, "/"]) {
        const response = await fetch(origin + path), { headers } = response;
        await response.bytes();
        assert.equal(headers.get("cache-control"), "no-store");
        assert.equal(headers.get("referrer-policy"), "no-referrer");
        assert.equal(headers.get("x-content-type-options"), "nosniff");
        assert.equal(headers.get("access-control-allow-origin"), null);
        const policy = headers.get("content-security-policy");
        assert.match(policy, /^default-src 'none';.*frame-ancestors 'none'/);
        assert.doesNotMatch(policy, /unsafe|\*|http/);
      }
    },
  );
});
