import assert from "node:assert/strict";
import { laidOn } from "../../../../lib/engine/lay.ts";
import { mappingOf } from "../../../../lib/core/place/mapping.ts";
import { build } from "../../../../mod.ts";
import "../../../support/environment.ts";
import {
  assertClose,
  assertSameBits,
  cut,
  mapOf,
  placed,
  randomFrom,
  roughMap,
} from "../../../support/maps.ts";

const MERCATOR = Math.PI * 6378137;

function gridOf(width, height, transform, epsg) {
  const crs = epsg && { geographic: epsg === 4326, epsg };
  return { width, height, cell: [1, 1], geo: { transform, crs } };
}

const lay = (map, grid, world) => build(laidOn(map, grid), { threads: 1, ...world });
const FLAT = [0, 1, 0, 0, 0, 1];

/** A transform that turns by an angle, with these steps, about a point of the old map. */
function turning(angle, [a, b], [x, y], side) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const t = [0, a * cos, a * sin, 0, -b * sin, b * cos];
  [t[0], t[3]] = [x - (t[1] + t[2]) * side / 2, y - (t[4] + t[5]) * side / 2];
  return t;
}

const STEPS = [[1, 1], [0.6, 0.6], [0.13, 0.2], [1.15, 0.8], [1.5, 1.5], [0.3, 2.7], [7, 5]];

Deno.test("cells that line up keep their bits, however they are turned", async () => {
  const map = roughMap(30, 20, { holes: 0.1 }), from = placed(map, [100, 0.1, 0, 7, 0, -0.1]);
  const { data } = await lay(from, gridOf(26, 40, [99.7000001, 0, 0.1, 7.2, -0.1, 0]));
  const expected = mapOf(
    26,
    40,
    (i, j) => i >= 2 && i < 22 && j >= 3 && j < 33 ? map.data[(i - 2) * 30 + j - 3] : NaN,
  );
  assertSameBits(data, expected.data);
});

Deno.test("a plane stays a plane up to edges and holes, and holes do not spread", async () => {
  const plane = (x, y) => 100 + 0.7 * x - 1.3 * y;
  const isHole = (i, j) => Math.hypot(i - 50, j - 22) < 6 || (i * 7 + j * 13) % 101 === 0;
  // Two far cells widen the range, which would else hold the outer half cell.
  const map = mapOf(60, 50, (i, j) => isHole(i, j) ? NaN : plane(i + 0.5, j + 0.5));
  const grid = gridOf(60, 50, FLAT);
  const from = new map.constructor(grid, map.data, false, [-1000, 1000]);
  for (const [n, steps] of STEPS.entries()) {
    const t = turning(0.4 * n + 0.1, steps, [55, 25], 70);
    const expected = mapOf(70, 70, (i, j) => {
      const [x, y] = [0, 3].map((k) => t[k] + t[k + 1] * (i + 0.5) + t[k + 2] * (j + 0.5));
      const on = x >= 0 && y >= 0 && x < 60 && y < 50 && !isHole(Math.floor(x), Math.floor(y));
      return on ? plane(x, y) : NaN;
    });
    assertClose((await lay(from, gridOf(70, 70, t))).data, expected.data, 1e-3, `${steps}`);
  }
});

Deno.test("a cliff is not overshot", async () => {
  const map = mapOf(90, 90, (i, j) => i + j === 0 ? -50 : i + j === 1 ? 50 : i > 44 ? 1 : 0);
  for (const [n, steps] of STEPS.slice(0, -1).entries()) {
    const to = gridOf(20, 20, turning(n + 0.2, steps, [45, 45], 20));
    const { data } = await lay(placed(map, FLAT), to);
    assert.ok(data.every((h) => h > -1e-9 && h <= 1), `${steps}`);
  }
});

Deno.test("shrinking by any factor does not alias", async () => {
  const from = placed(mapOf(900, 900, (i, j) => (i + j) % 2 + (i % 3 === 0 ? 1 : 0)), FLAT);
  for (const step of [3.3, 9.7, 41.3, 95]) {
    const { data } = await lay(from, gridOf(4, 4, turning(0.3, [step, step], [450, 450], 4)));
    assertClose(data, data.map(() => 0.5 + 1 / 3), 0.01, `${step}`);
  }
  const { data } = await lay(from, gridOf(1, 1, [-1550, 4000, 0, -1550, 0, 4000]));
  assertClose(data, [0.5 + 1 / 3], 0.01);
});

/** Smooth ground on the globe, with no seam. */
const globe = (lon, lat) =>
  100 * Math.sin(lon * Math.PI / 90 + 1) * Math.cos(lat * Math.PI / 180) ** 2 + lat;

Deno.test("longitudes wrap, and a whole globe has no seam", async () => {
  const world = (west) =>
    placed(
      mapOf(180, 90, (i, j) => globe(west + 2 * i + 1, 89 - 2 * j)),
      [west, 2, 0, 90, 0, -2],
      4326,
    );
  const same = await lay(world(0), gridOf(180, 90, [-180, 2, 0, 90, 0, -2], 4326));
  assertClose(same.data, world(-180).data, 1e-5);
  for (const west of [0, -180]) {
    for (const step of [0.3, 1.5, 3]) {
      const { data } = await lay(
        world(west),
        gridOf(90, 9, [west - 40 * step, step, 0, 20, 0, -step], 4326),
      );
      const expected = mapOf(
        90,
        9,
        (i, j) => globe(west + (i - 39.5) * step, 20 - (j + 0.5) * step),
      );
      assertClose(data, expected.data, 0.25, `${west} ${step}`);
    }
  }
  const part = placed(mapOf(20, 10, () => 5), [170, 1, 0, 5, 0, -1], 4326);
  const step = MERCATOR / 180;
  const { data } = await lay(part, gridOf(360, 1, [-MERCATOR, step, 0, step / 2, 0, -step], 3857));
  assertSameBits(data, mapOf(360, 1, (i) => i < 10 || i >= 350 ? 5 : NaN).data);
});

/** Pairs of grids with poles, the 180th meridian, the globe's edge, and far-off zones. */
const PAIRS = [
  [
    gridOf(151, 151, [-3.02e6, 4e4, 0, 3.02e6, 0, -4e4], 3031),
    gridOf(360, 180, [0, 1, 0, 90, 0, -1], 4326),
  ],
  [
    gridOf(240, 30, [-180, 1.5, 0, 90, 0, -1], 4326),
    gridOf(120, 120, [-3e6, 5e4, 0, 3e6, 0, -5e4], 3413),
  ],
  [
    gridOf(150, 140, [7e5, 2e3, 0, 6e6, 0, -2e3], 32660),
    gridOf(300, 200, [179, 0.01, 0, 54, 0, -0.01], 4326),
  ],
  [
    gridOf(128, 128, [-MERCATOR, MERCATOR / 64, 0, MERCATOR, 0, -MERCATOR / 64], 3857),
    gridOf(90, 200, [0, 1e4, 0, 7e6, 0, -1e4], 32601),
  ],
  [
    gridOf(140, 70, [-1.82e7, 2.6e5, 0, 9.1e6, 0, -2.6e5], 54009),
    gridOf(180, 90, [-180, 2, 0, 90, 0, -2], 4326),
  ],
];

Deno.test("the lattice is within a few hundredths of a cell of the projection", async () => {
  for (const [to, from] of PAIRS) {
    const mapping = await mappingOf(to, from),
      lattice = await mapping.latticeOf({ x: 0, y: 0, ...to }, async () => {});
    const found = new Map();
    for (let at = 0; at < lattice.pieces.length; at += 22) {
      const [x, y, width, height, ...f] = lattice.pieces.subarray(at, at + 22);
      for (let k = 0; k < width * height; k++) {
        const [i, j] = [k % width + 0.5, Math.floor(k / width) + 0.5];
        const point = [0, 9].map((axis) =>
          f.slice(axis, axis + 9).reduce(
            (sum, c, n) => sum + c * i ** (n % 3) * j ** Math.floor(n / 3),
            0,
          )
        );
        if (lattice.period) point[0] = (point[0] + 2 * lattice.period) % lattice.period;
        if (point[0] >= 0 && point[0] < from.width) found.set(`${x + i},${y + j}`, point);
      }
    }
    let count = 0;
    for (let k = 0; k < to.width * to.height; k += 3) {
      const [i, j] = [k % to.width + 0.5, Math.floor(k / to.width) + 0.5];
      const exact = mapping.pointAt(i, j), [x, y] = exact;
      if (!(x > 0.1 && y > 0.1 && x < from.width - 0.1 && y < from.height - 0.1)) continue;
      const label = `EPSG:${to.geo.crs.epsg} at ${i},${j}`, point = found.get(`${i},${j}`);
      assert.ok(point, label);
      const others = [mapping.pointAt(i + 0.01, j), mapping.pointAt(i, j + 0.01)];
      exact.forEach((value, n) => {
        const step = 100 * Math.hypot(...others.map((other) => other[n] - value)) || 1;
        assert.ok(Math.abs(point[n] - value) <= 0.03 * step, `${label}: ${point} for ${exact}`);
      });
      count++;
    }
    assert.ok(count > 5);
  }
});

Deno.test("any region, on any threads, has the bytes of the whole", async () => {
  const random = randomFrom(3), below = (limit) => Math.floor(random() * limit);
  const turned = STEPS.map((steps, n) => [
    gridOf(100, 100, turning(n, steps, [70, 10], 100)),
    gridOf(90, 80, FLAT),
  ]);
  for (const [to, { width, height, geo }] of [...PAIRS, ...turned]) {
    const from = placed(roughMap(width, height, { holes: 0.02 }), geo.transform, geo.crs?.epsg);
    const whole = await lay(from, to, { threads: 3 });
    assert.ok(whole.data.some(Number.isFinite));
    for (let n = 0; n < 6; n++) {
      const [x, y] = [below(to.width), below(to.height)];
      const region = { x, y, width: 1 + below(to.width - x), height: 1 + below(to.height - y) };
      const label = JSON.stringify([to.geo, region]);
      assertSameBits((await lay(from, to, { region })).data, cut(whole, region), label);
    }
  }
});

Deno.test("a tile of a vast grid costs what the tile does", async () => {
  const side = 2 ** 28, step = 2 * MERCATOR / side;
  const to = gridOf(side, side, [-MERCATOR, step, 0, MERCATOR, 0, -step], 3857);
  const mapping = await mappingOf(to, gridOf(1000, 1000, [499_500, 1, 0, 500, 0, -1], 32631));
  const tile = { x: Math.round(side * 183 / 360), y: side / 2, width: 256, height: 256 };
  const { x, y, width } = mapping.sourceRegion(tile);
  assert.ok(Math.abs(x - 493) < 2 && Math.abs(y - 493) < 2 && width < 60);
  assert.equal(mapping.sourceRegion({ ...tile, x: 0 }).width, 0);
});
