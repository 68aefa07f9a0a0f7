import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { deflateSync, gzipSync } from "node:zlib";
import { DrumlinError } from "../../../../lib/core/errors.ts";
import { headerBytes, integers } from "../../../../lib/io/formats/exr/header.ts";
import { denoHost } from "../../../../lib/hosts/deno.ts";
import { openFile } from "../../../../lib/io/formats/reading.ts";
import { write } from "../../../../mod.ts";
import { randomFrom, roughMap } from "../../../support/maps.ts";

const ROUNDS = Number(Deno.env.get("DRUMLIN_MUTATIONS") ?? 250);
const tools = { host: denoHost(), note() {}, reserve() {}, breathe: () => Promise.resolve() };
const latin = (text) => Buffer.from(text, "latin1");

/** Reads without the engine, which would turn any slip into a DrumlinError. */
async function readAll(bytes, format) {
  const opened = await openFile(bytes, { format }, tools);
  const { width, height, cell } = opened.grid;
  assert.ok(width * height < 2 ** 21 && cell.every((size) => size > 0 && size < Infinity));
  await opened.read({ x: 0, y: 0, width, height, data: new Float32Array(width * height) }, tools);
  opened.close();
}

async function samples() {
  const map = roughMap(19, 18, { cell: [2, 3] });
  const written = ["exr", "asc", "npy", "hf2", "hfz", "png", "r16", "r32"].map(async (format) => [
    format,
    await write(format[0] === "r" ? roughMap(9, 9) : map, { format }),
  ]);
  const points = Array.from({ length: 12 }, (_, k) => `${k % 4}.5,${k >> 2}0,${k}\n`).join("");
  return [
    ...await Promise.all(written),
    ["xyz", latin(points)],
    ["csv", latin(`x,y,z\n${points}`)],
    ["csv", latin('"";a;b\n1;2,5;3\n2;;4\n')],
    ["matrix", latin(points)],
    ["pgm", latin("P2\n# note\n3 2\n99\n1 2 3\n4 5 6\n")],
    ["pgm", latin("P5 3 2 999\n\0a\0b\0c\x01d\x02e\0f")],
    [
      "ter",
      latin(`TERRAGENTERRAIN SIZE\x01\0\0\0SCAL${"\0\0\xf0A".repeat(3)}ALTW!\0\r\0abcdefghEOF `),
    ],
    ["hgt", new Uint8Array(2 * 1201 ** 2)],
  ];
}

function mutated(original, random) {
  const pick = (count) => Math.floor(random() * count);
  let bytes = Buffer.from(original);
  for (let left = 1 + pick(3); left > 0; left--) {
    const at = pick(pick(2) ? bytes.length : Math.min(bytes.length, 128));
    const [before, after] = [bytes.subarray(0, at), bytes.subarray(at)];
    const kind = pick(8);
    if (kind < 3) bytes[at] = pick(256);
    else if (kind < 5) after.subarray(0, 1 + pick(4)).fill([0, 255, 127][pick(3)]);
    else if (kind === 5) bytes = Buffer.concat([before, after.subarray(pick(2) ? 1 : 1e9)]);
    else {
      const words = ["9", "99999", "-", "e308", "e-320", "\n", ",", ";", '"', " ", "nan"];
      bytes = Buffer.concat([before, latin(words[pick(words.length)]), after]);
    }
  }
  return bytes;
}

Deno.test("a damaged file gives a result or a clear error", async () => {
  for (const [format, original] of await samples()) {
    await readAll(original, format);
    for (let seed = 0; seed < (format === "hgt" ? 8 : ROUNDS); seed++) {
      await readAll(mutated(original, randomFrom(seed)), format).catch((error) =>
        assert.ok(error instanceof DrumlinError, `${format}, seed ${seed}: ${error.stack}`)
      );
    }
  }
});

Deno.test("a small file that claims or inflates to a huge grid is refused", async () => {
  const zeros = new Uint8Array(2 ** 25);
  const hf2 = (side) =>
    Buffer.concat([latin("HF2\0\0\0"), integers(side, side), latin("\0\x01"), integers(0, 0, 0)]);
  const exr = (width, height, packed) => {
    const header = headerBytes({
      width,
      height,
      channels: ["Y"],
      sampleBytes: 4,
      compression: "ZIP",
    });
    return Buffer.concat([header, integers(header.length + 8, 0, 0, packed.length), packed]);
  };
  const npy = latin(
    "\x93NUMPY\x01\0\x46\0{'descr': '<f4', 'fortran_order': True, 'shape': (20000, 20000)}".padEnd(
      99,
    ),
  );
  for (
    const [format, bytes, message] of [
      ["hf2", hf2(20000), /cannot hold 20000 × 20000/],
      ["hfz", gzipSync(hf2(20000)), /cannot hold 20000 × 20000/],
      ["hfz", gzipSync(Buffer.concat([hf2(70000), zeros])), /past the limit/],
      ["hfz", gzipSync(Buffer.concat([hf2(64), zeros])), /more than its size allows/],
      ["exr", exr(20000, 20000, deflateSync(zeros.subarray(0, 99))), /cannot hold/],
      ["exr", exr(70000, 70000, new Uint8Array(9)), /past the limit/],
      ["exr", exr(1000, 16, deflateSync(zeros)), /cannot be decoded/],
      ["npy", npy, /cannot hold 20000 × 20000/],
      ["asc", latin("ncols 20000 nrows 20000 cellsize 1 5"), /cannot hold 20000 × 20000/],
      ["pgm", latin("P2 20000 20000 255 5"), /cannot hold 20000 × 20000/],
      ["xyz", latin("0 0 1\n1 1 1\n20000 20000 1"), /3 points would need 20001 × 20001/],
    ]
  ) await assert.rejects(readAll(bytes, format), message);
});
