import assert from "node:assert/strict";
import * as drumlin from "../../../mod.ts";
import { downhill } from "../../support/drainage.ts";
import { mapOf } from "../../support/maps.ts";

const { blend, build, erode, levels, noise, selectFlow } = drumlin;
const hills = () => noise({ wavelength: 100 });
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

Deno.test("select-erosion finds wear in the valleys, and deposit on level ground", async () => {
  const { selectErosion, flip, constant } = drumlin, world = { size: 192 };
  const land = hills().pipe(levels, { to: [0, 15] }), eroded = erode(land);
  const { data } = await build(eroded, world);
  const [wear, deposit] = await Promise.all(
    ["wear", "deposit"].map(async (kind) =>
      (await build(selectErosion(levels(eroded, { to: [5, 9] }), { kind }), world)).data
    ),
  );
  const around = (k) => data[k - 2] + data[k + 2] + data[k - 384] + data[k + 384] - 4 * data[k];
  const where = (weights, test) => mean(weights.filter((_, k) => test(k)));
  assert.ok(where(wear, (k) => around(k) > 0.2) > 4 * where(wear, (k) => around(k) < -0.2));
  const fall = (k) => Math.hypot(data[k + 1] - data[k - 1], data[k + 192] - data[k - 192]) / 2;
  assert.ok(where(deposit, (k) => fall(k) < 0.1) > 3 * where(deposit, (k) => fall(k) > 0.3));

  const masked = await build(selectErosion(erode(land, { mask: constant({ value: 0 }) })), world);
  assert.ok(masked.data.every((weight) => weight === 0));
  for (const other of [land, flip(eroded), blend(eroded, { with: land, mode: "max" })]) {
    await assert.rejects(build(selectErosion(other), world), /must follow erode/);
  }
});

Deno.test("select-flow starts a river where its valley has drained the least area", async () => {
  // Cells of 2 m, and a valley 122 m wide that falls south: row j drains about 244 j m².
  const valley = mapOf(61, 200, (i, j) => 3 * Math.abs(i - 30) - 0.2 * j, { cell: 2 });
  const { data } = await build(selectFlow(valley, { min: 24000, width: 6 }));
  const row = (j) => [...data.subarray(61 * j, 61 * (j + 1))];
  assert.equal(Math.max(...row(10)), 0);
  assert.ok(Math.max(...row(45)) > 0.1 && Math.max(...row(45)) < 0.9);
  assert.ok(Math.max(...row(120)) > 0.95);
  assert.ok(row(190).every((weight, i) => weight === 0 || Math.abs(i - 30) <= 3));
  const across = 2 * 61 * mean(row(190));
  assert.ok(Math.abs(across - 6) < 1, `${across} m wide`);
});

Deno.test("select-flow's rivers lie where steepest descent gathers water", async () => {
  for (const resolution of [128, 384]) {
    const land = erode(hills()), world = { size: 256, resolution };
    const map = await build(land, world), { data } = await build(selectFlow(land), world);
    const areas = new Float32Array(data.length).fill(1);
    const inner = [...data.keys()].filter((k) =>
      k > resolution && k < data.length - resolution && (k + 1) % resolution > 1
    );
    for (const k of inner.sort((a, b) => map.data[b] - map.data[a])) {
      areas[downhill(map, k)] += areas[k];
    }
    const rivers = inner.filter((k) => areas[k] > data.length / 200);
    const near = (k) => [0, 1, -1, resolution, -resolution].some((step) => data[k + step] > 0.3);
    const found = rivers.filter(near).length / rivers.length;
    assert.ok(found > 0.9 && mean(data) < 0.15, `${resolution}: ${found}, ${mean(data)}`);
  }
});
