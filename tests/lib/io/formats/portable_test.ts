import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as native from "node:zlib";
import { hash } from "../../../../lib/core/hash.ts";
import { systemZlib } from "../../../../lib/hosts/zlib.ts";
import { scriptZlib } from "../../../../lib/io/formats/pako.ts";
import { halfValue } from "../../../../lib/io/formats/sample_types.ts";
import { scriptZstd } from "../../../../lib/io/formats/tiff/fzstd.ts";
import { build, noise, read, write } from "../../../../mod.ts";
import { ROOT, run, scratch } from "../../../support/environment.ts";

const PLAIN = Uint8Array.from({ length: 400_000 }, (_, i) => hash(1, i >> 2) & 15);
const same = (bytes) => assert(Buffer.from(PLAIN).equals(bytes));

async function streamed(expander, packed) {
  const chunks = [packed.subarray(0, 1001), packed.subarray(1001)];
  return Buffer.concat(await Array.fromAsync(expander.stream(chunks)));
}

for (
  const [name, expander, compress] of [
    ["native deflate", systemZlib().inflate, native.deflateSync],
    ["native Zstandard", systemZlib().zstd, native.zstdCompressSync],
    ["deflate in JavaScript", scriptZlib.inflate, native.deflateSync],
    ["Zstandard in JavaScript", scriptZstd, native.zstdCompressSync],
  ]
) {
  Deno.test(`${name} expands, and keeps to a limit`, async () => {
    const packed = new Uint8Array(compress(PLAIN)), size = PLAIN.length;
    same(expander.whole(packed, { size, limit: size }));
    same(await streamed(expander, packed));
    assert.throws(() => expander.whole(packed, { size: 1000, limit: size - 1 }), RangeError);
    const bomb = expander.stream([new Uint8Array(compress(new Uint8Array(2 ** 25)))]);
    assert((await bomb.next()).value.length <= 2 ** 18);
    await bomb.return();
    // Native Zstandard just gives fewer bytes, which the reader notices.
    if (name === "native Zstandard") return;
    const cut = packed.subarray(0, -3);
    assert.throws(() => expander.whole(cut, { size, limit: size }));
    await assert.rejects(streamed(expander, cut));
  });
}

Deno.test("zlib in JavaScript agrees with the native one, and checks its sums", async () => {
  same(native.inflateSync(scriptZlib.deflate(PLAIN, { level: 4, filtered: true })));
  const pieces = [PLAIN.subarray(0, 999), PLAIN.subarray(999)]
    .map((part) => scriptZlib.deflate(part, { level: 2, piece: true }));
  same(native.inflateRawSync(Buffer.concat([...pieces, Uint8Array.of(3, 0)])));

  const gzipped = native.gzipSync(PLAIN), start = gzipped.subarray(0, 4096);
  same(scriptZlib.gunzip(gzipped, {}));
  assert.throws(() => scriptZlib.gunzip(start, {}), /unexpected end/);
  assert(scriptZlib.gunzip(start, { partial: true }).length > 4096);

  const wrong = native.deflateSync(PLAIN);
  wrong[wrong.length - 1] ^= 1;
  await assert.rejects(streamed(scriptZlib.inflate, wrong), /incorrect data check/);
});

Deno.test("Zstandard in JavaScript refuses a frame that asks for gigabytes", () => {
  const frame = Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0, 20 << 3, 1, 0, 0);
  assert.throws(() => scriptZstd.whole(frame, { size: 1, limit: 1 }), /too much memory/);
});

Deno.test("half floats are read as the platform's own are", () => {
  const halves = new Float16Array(Uint16Array.from({ length: 2 ** 16 }, (_, i) => i).buffer);
  halves.forEach((value, bits) => assert.equal(halfValue(bits), value));
});

Deno.test("a host with no zlib reads and writes the same heights", async () => {
  using folder = scratch();
  const formats = ["png", "tiff", "exr", "hfz"], size = 70;
  for (const format of formats) await write(noise(), folder.at(`a.${format}`), { size });
  const url = (path) => pathToFileURL(join(ROOT, path));
  Deno.writeTextFileSync(
    folder.at("main.js"),
    `import { setPlatform } from "${url("lib/core/host.ts")}";
    import { denoHost } from "${url("lib/hosts/deno.ts")}";
    setPlatform({ ...denoHost(), hasZlib: false });
    const { read, write } = await import("${url("mod.ts")}");
    await write(read("a." + Deno.args[0]), "b." + Deno.args[0]);`,
  );
  for (const format of formats) {
    const args = ["run", "-RW", "main.js", format];
    const { code, stderr } = await run(Deno.execPath(), args, { cwd: folder.path });
    assert.equal(code, 0, stderr);
    const [a, b] = await Promise.all(
      [..."ab"].map((name) => build(read(folder.at(`${name}.${format}`)))),
    );
    assert.deepEqual(b.data, a.data, format);
  }
});
