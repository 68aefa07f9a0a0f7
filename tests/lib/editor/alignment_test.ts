import assert from "node:assert/strict";
import { catalogueOf } from "../../../lib/core/definition.ts";
import { apply } from "../../../lib/core/georeference.ts";
import { groundCell } from "../../../lib/core/place/ground.ts";
import { Previews } from "../../../lib/editor/previews.ts";
import { denoHost } from "../../../lib/hosts/deno.ts";
import { reshaper, write } from "../../../mod.ts";
import { CATALOGUE } from "../../../nodes/catalogue.ts";
import { scratch } from "../../support/environment.ts";
import { mapOf, placed } from "../../support/maps.ts";

const strip = reshaper({
  name: "strip",
  url: import.meta.url,
  summary: "",
  options: {},
  grid: ({ from }) => ({ width: 4, height: 1, cell: from.cell }),
  prepare: ({ input: { range, holes } }) => ({ range, holes }),
  needs: (region) => region,
  kernel: (out) => void out.data.fill(0),
});

Deno.test("a reshaper's preview says where its input's ground has gone", async () => {
  using folder = scratch();
  const slope = mapOf(60, 40, (x, y) => x + 2 * y);
  for (const [file, step] of [["small.tif", 0.001], ["vast.tif", 0.5]]) {
    const transform = [9, step, 0, 60, 0, -step];
    const cell = await groundCell(placed(slope, transform, 4326).geo, 60, 40);
    await write(
      placed(mapOf(60, 40, (x, y) => x + 2 * y, { cell }), transform, 4326),
      folder.at(file),
    );
  }
  await write(slope, folder.at("plain.tif"));
  const catalogue = new Map([...CATALOGUE, ...catalogueOf([strip])]);
  const previews = new Previews(denoHost(), catalogue, folder.at("."));
  function show(file, type, options, world) {
    const nodes = { a: { type: "read", options: { file } }, b: { type, input: "a", options } };
    return previews.heights({ document: { version: 1, world, nodes }, node: "b", detail: "full" });
  }

  for (
    const job of [
      ["plain.tif", "crop", { from: [10, 5], size: 30 }, { resolution: 60 }],
      ["plain.tif", "rotate", { angle: 30 }],
      ["plain.tif", "upres", { detail: 0 }],
      ["small.tif", "crop", { from: [9.01, 59.995], to: [9.04, 59.97], units: "map" }],
      ["small.tif", "flip", {}],
      ["small.tif", "reproject", { crs: "utm" }],
    ]
  ) {
    const { info: { alignment, width, height }, data } = await show(...job);
    assert.equal(alignment.fit, "exact");
    for (const [x, y] of [[15, 10], [35, 12], [20, 25]]) {
      const [u, v] = apply(alignment.toResult, (x + 0.5) / 60, (y + 0.5) / 40);
      const found = data[Math.floor(v * height) * width + Math.floor(u * width)];
      assert(Math.abs(found - (x + 2 * y)) < 2, `${job[1]} has ${found} for ${[x, y]}`);
    }
  }
  const bent = await show("vast.tif", "reproject", { crs: "EPSG:3413" });
  assert.equal(bent.info.alignment.fit, "middle");
  assert.equal((await show("plain.tif", "strip")).info.alignment.fit, "none");
});
