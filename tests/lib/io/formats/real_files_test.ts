import assert from "node:assert/strict";
import { join } from "node:path";
import { build, read } from "../../../../mod.ts";
import { DATA, lacks } from "../../../support/environment.ts";

const ignore = lacks("data");

function optionsFor({ name, read: { enc }, facts }) {
  if (enc) return { format: enc };
  if (!/\.(png|jpg|pgm|raw)$/.test(name)) return {};
  return { range: [0, facts.sample_type === "uint8" ? 255 : 65535] };
}

/** The manifest counts an undeclared −9999 as a height, but that is the ESRI grid's default. */
function asTheManifestCounts({ name, read }, data) {
  if (!name.endsWith(".asc") || read.undeclared_nodata !== -9999) return data;
  assert.ok(data.some(Number.isNaN) && !data.includes(-9999));
  return data.map((height) => Number.isNaN(height) ? -9999 : height);
}

Deno.test("every real file reads as its manifest says", { ignore }, async (test) => {
  const entries = JSON.parse(Deno.readTextFileSync(join(DATA, "manifest.json")));
  assert.equal(entries.length, [...Deno.readDirSync(join(DATA, "heightmaps"))].length);
  for (const entry of entries) {
    await test.step(entry.name, async () => {
      const { name, facts } = entry;
      const map = await build(read(join(DATA, "heightmaps", name), optionsFor(entry)));
      assert.deepEqual([map.width, map.height], [facts.width, facts.height]);
      const data = asTheManifestCounts(entry, map.data);
      const heights = data.filter((height) => !Number.isNaN(height));
      assert.equal(data.length - heights.length, facts.nodata_count);

      // JPEG decoders may round a sample differently, and one grey image has unequal channels.
      const levels = /jpeg|grand-canyon/.test(name) ? 1 : 0;
      const near = (actual, expected, what) => {
        const slack = levels + 2 ** -23 * Math.abs(expected) + 1e-9;
        assert.ok(Math.abs(actual - expected) <= slack, `${what}: ${actual}, not ${expected}`);
      };
      near(heights.reduce((a, b) => Math.min(a, b)), facts.min, "min");
      near(heights.reduce((a, b) => Math.max(a, b)), facts.max, "max");
      near(heights.reduce((a, b) => a + b) / heights.length, facts.mean, "mean");
      for (const [x, y, value] of facts.probes) {
        if (value === null) assert.ok(Number.isNaN(data[y * map.width + x]));
        else near(data[y * map.width + x], value, `cell ${x}, ${y}`);
      }
    });
  }
});

Deno.test("cells in degrees come in as ground metres", { ignore }, async () => {
  // The lengths of a degree at 39.5° and 44.5°, from the usual series for WGS 84.
  const cells = {
    "asc-escarpment-degrees.asc": [85995 / 3600, 111025 / 3600],
    "n44w072.hgt": [79529 / 1200, 111122 / 1200],
  };
  for (const [name, expected] of Object.entries(cells)) {
    const { cell } = await build(read(join(DATA, "heightmaps", name)));
    cell.forEach((size, axis) => assert.ok(Math.abs(size - expected[axis]) < 0.02, `${cell}`));
  }
});
