import assert from "node:assert/strict";
import { build, read } from "../../../../../mod.ts";
import { chunk, uint32 } from "../../../../../lib/io/formats/png/encode.ts";
import { assertClose } from "../../../../support/maps.ts";
import { craft } from "./craft.ts";

function pCAL({ x0 = 0, x1 = 255, equation = 0, unit = "m", p }) {
  const text = Buffer.from([unit, ...p].join("\0"));
  const counts = Uint8Array.of(equation, p.length);
  return chunk("pCAL", Buffer.from("Other\0"), uint32(x0), uint32(x1), counts, text);
}

async function readWith(extra, options) {
  let notes;
  const png = craft({ width: 3, rows: [[0, 0, 51, 255]], chunks: [extra] });
  const map = await build(read(png, options), { onReport: ({ steps }) => notes = steps[0].notes });
  return { map, notes: notes.join("; ") };
}

Deno.test("another program's pCAL gives the metres that its equation and unit say", async () => {
  const cases = [
    [{ p: [100, 500] }, [100, 200, 600]],
    [{ p: [0, 1000], unit: "Feet" }, [0, 60.96, 304.8]],
    [{ p: ["-1.5E0", 5], unit: "km" }, [-1500, -500, 3500]],
    [{ p: [0, 1000], x0: -200, x1: 800 }, [-200, 0, 800]],
    [{ p: [0, -1000], x0: 1000, x1: 0 }, [1000, 800, 0]],
    [{ p: [1, 2, 3], equation: 1 }, [3, 1 + 2 * Math.exp(0.6), 1 + 2 * Math.exp(3)]],
    [{ p: [0, 1, 32], equation: 2 }, [1, 2, 32]],
    [{ p: [0, 1, 5, 51], equation: 3 }, [Math.sinh(-1), 0, Math.sinh(4)]],
  ];
  for (const [calibration, expected] of cases) {
    const { map } = await readWith(pCAL(calibration));
    assertClose(map.data, expected, 1e-4, JSON.stringify(calibration));
    assertClose(map.range, [Math.min(...expected), Math.max(...expected)], 1e-4);
    assert(!map.relative);
  }
});

Deno.test("a pCAL that is not of heights is ignored, and the report says why", async () => {
  const cases = [
    [{ p: [200, 100], unit: "K" }, /"K", is no known length/],
    [{ p: [0, 3000], unit: "" }, /no unit/],
    [{ p: [0, 1], equation: 9 }, /equation is unknown/],
    [{ p: [0, "abc"] }, /malformed/],
    [{ p: [0, 1], x1: 0 }, /malformed/],
    [{ p: [0, 1e300] }, /no heights/],
  ];
  for (const [calibration, reason] of cases) {
    const { map, notes } = await readWith(pCAL(calibration));
    assertClose(map.data, [0, 0.2, 1], 1e-7);
    assert(map.relative);
    assert.match(notes, reason);
  }
});

Deno.test("sCAL counts only in metres", async () => {
  const sCAL = (text) => chunk("sCAL", Buffer.from(text));
  assert.deepEqual((await readWith(sCAL("\x0115.4\x003.09E1"))).map.cell, [15.4, 30.9]);
  for (const text of ["\x020.1\x000.1", "\x010\x000", "\x01-1\x002", "\x015", ""]) {
    const { map, notes } = await readWith(sCAL(text));
    assert.deepEqual(map.cell, [1, 1]);
    assert.match(notes, /ignored the sCAL/);
  }
});

Deno.test("range and cell overrule the file", async () => {
  const { map } = await readWith(pCAL({ p: [100, 500] }), { range: [0, 10] });
  assert.deepEqual([...map.data], [0, 2, 10]);
  const scaled = await readWith(chunk("sCAL", Buffer.from("\x012\x002")), { cell: [3, 4] });
  assert.deepEqual(scaled.map.cell, [3, 4]);
});
