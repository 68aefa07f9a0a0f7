import assert from "node:assert/strict";
import { normals } from "../../../mod.ts";
import { lacks, scratch } from "../../support/environment.ts";
import { bandsOf } from "../../support/gdal.ts";
import { assertClose, mapOf } from "../../support/maps.ts";

Deno.test("normals follow the formula, with either green", { ignore: lacks("gdal") }, async () => {
  using folder = scratch();
  // Metres east and north. Central differences are exact on this surface.
  const place = (i, j) => [(i - 10) * 2, (7 - j) * 5];
  const ground = (x, y) => 0.3 * x + 0.02 * x * y - 0.6 * y;
  const map = mapOf(21, 15, (i, j) => ground(...place(i, j)), { cell: [2, 5] });
  for (const [green, sign] of [["opengl", 1], ["directx", -1]]) {
    Deno.writeFileSync(folder.at("n.png"), await normals(map, { green, exaggeration: 2 }));
    for (const [channel, band] of (await bandsOf(folder.at("n.png"))).entries()) {
      const expected = mapOf(21, 15, (i, j) => {
        const [x, y] = place(i, j);
        const normal = [-2 * (0.3 + 0.02 * y), -2 * sign * (0.02 * x - 0.6), 1];
        return (normal[channel] / Math.hypot(...normal) + 1) * 127.5;
      });
      // A cell on the edge has too few neighbours to show the twist.
      const inner = (_, k) => k % 21 % 20 > 0 && Math.floor(k / 21) % 14 > 0;
      assertClose(band.filter(inner), expected.data.filter(inner), 0.501, green);
    }
  }
});

Deno.test("a hole is level, and leaves no rim", { ignore: lacks("gdal") }, async () => {
  using folder = scratch();
  const map = mapOf(5, 5, (i, j) => i === 2 && j === 2 ? NaN : 0.75 * i);
  Deno.writeFileSync(folder.at("n.png"), await normals(map));
  const bands = await bandsOf(folder.at("n.png"));
  for (let k = 0; k < 25; k++) {
    assert.deepEqual(bands.map((band) => band[k]), k === 12 ? [128, 128, 255] : [51, 128, 230]);
  }
});
