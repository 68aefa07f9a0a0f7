import assert from "node:assert/strict";
import { resized } from "../../../../lib/core/grid.ts";
import {
  cellRow,
  cellsInRow,
  cellSizesOf,
  runsInRow,
} from "../../../../lib/core/place/cell_sizes.ts";
import { cellMeasureOf } from "../../../../lib/core/place/ground.ts";
import { turned, turnOf } from "../../../../lib/algorithms/turn.ts";
import { randomFrom } from "../../../support/maps.ts";
import { gridOver, SYSTEMS } from "../../../support/wide_maps.ts";

const MERCATOR = 20037508.34;
const WORLDS = [
  [{ code: "EPSG:4326", box: [-180, 90, 180, -90] }, 86400, 43200],
  [{ code: "EPSG:3857", box: [-MERCATOR, MERCATOR, MERCATOR, -MERCATOR] }, 2 ** 24, 2 ** 24],
  [{ code: "EPSG:3031", box: [-3e6, 3e6, 3e6, -3e6] }, 6001, 6001],
  [{ code: "EPSG:3035", box: [2e6, 6e6, 7e6, 1e6] }, 5000, 5000],
  [{ code: "EPSG:32633", box: [-4e5, 6e6, 14e5, 5e6] }, 1800, 1000],
  [SYSTEMS.degrees, 1, 300],
  ...Object.values(SYSTEMS).map((system) => [system, 700, 900]),
];

Deno.test("each cell's size is that measured there, however the map is turned or resampled", async () => {
  const random = randomFrom(1), row = cellRow(1);
  for (const [system, width, height] of WORLDS) {
    const upright = await gridOver(system, width, height);
    for (const grid of [upright, turned(upright, turnOf(90, upright)), resized(upright, 7, 9)]) {
      const sizes = await cellSizesOf(grid), measure = await cellMeasureOf(grid.geo);
      for (let n = 0; n < 100; n++) {
        const [i, j] = [grid.width, grid.height].map((cells) => Math.floor(random() * cells));
        const [x, y, skew] = measure(i + 0.5, j + 0.5), label = `${system.code} at ${i}, ${j}`;
        const isNear = (found, within) =>
          Math.max(...[found[0] / x - 1, found[1] / y - 1, found[2] - skew].map(Math.abs)) < within;
        cellsInRow(row, sizes, i, j);
        assert.ok(isNear([row.x[0], row.y[0], row.skew[0]], 0.002), label);
        const [{ cell, shear }] = runsInRow(sizes, grid.cell, [i, j], 1);
        assert.ok(isNear([...cell, shear / cell[1]], 0.0035), label);
      }
    }
  }
});

Deno.test("a cell has the same size in any part of a row", async () => {
  const grid = await gridOver(SYSTEMS.sinusoidal, 900, 200), sizes = await cellSizesOf(grid);
  const [whole, part] = [cellRow(920), cellRow(50)];
  const shapesOf = (x, length) =>
    runsInRow(sizes, grid.cell, [x, 77], length)
      .flatMap(({ start, end, ...shape }) => new Array(end - start).fill(shape));
  cellsInRow(whole, sizes, -10, 77);
  for (let x = -10; x <= 860; x += 29) {
    cellsInRow(part, sizes, x, 77);
    for (const key in part) assert.deepEqual(part[key], whole[key].slice(x + 10, x + 60));
    assert.deepEqual(shapesOf(x, 50), shapesOf(-10, 920).slice(x + 10, x + 60));
  }
});

Deno.test("cells on a pole or off the globe have a size too", async () => {
  const onPoles = { code: "EPSG:4326", box: [-182.5, 92.5, 182.5, -92.5] };
  const mollweide = { code: "ESRI:54009", box: [-18.1e6, 9.1e6, 18.1e6, -9.1e6] };
  for (const system of [onPoles, mollweide]) {
    const sizes = await cellSizesOf(await gridOver(system, 73, 37)), row = cellRow(73);
    for (let j = 0; j < 37; j++) {
      cellsInRow(row, sizes, 0, j);
      assert.ok([...row.x, ...row.y].every((side) => side > 1e4 && side < 1e8), `row ${j}`);
      assert.ok(row.skew.every((skew) => Math.abs(skew) < 1), `row ${j}`);
    }
  }
});

Deno.test("one cell holds on a small map, with no system, and where it was given", async () => {
  const wide = await gridOver(SYSTEMS.degrees, 100, 100);
  const grids = [
    await gridOver({ code: "EPSG:32633", box: [2e5, 5.5e6, 8e5, 5e6] }, 100, 100),
    await gridOver({ code: "EPSG:4326", box: [7, 46.1, 7.1, 46] }, 100, 100),
    await gridOver({ code: "EPSG:2154", box: [7e5, 6.6e6, 8e5, 6.5e6] }, 100, 100),
    { ...wide, geo: { transform: wide.geo.transform } },
    { ...wide, geo: undefined },
    { ...wide, cell: [30, 30] },
  ];
  for (const grid of grids) assert.equal(await cellSizesOf(grid), undefined);
});
