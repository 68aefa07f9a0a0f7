import assert from "node:assert/strict";
import { build, noise, upres } from "../../../mod.ts";
import { finestRoughness, realMap, scoreOf, shrunk } from "../../support/enlarging.ts";
import { lacks } from "../../support/environment.ts";
import {
  assertClose,
  assertSameBits,
  cut,
  mapOf,
  ODD_SIZES,
  placed,
  randomFrom,
  roughMap,
} from "../../support/maps.ts";

const enlarged = (map, options, world) => build(upres(map, options), { threads: 1, ...world });
const at = ({ data, width }, i, j) => data[j * width + i];

/** Rough land with a sea at 0, a lake at 9 and, if asked, holes. */
function coast(width, height, holes = 0) {
  const land = roughMap(width, height, { holes });
  return mapOf(width, height, (i, j) => {
    if (holes && i > 30 && i < 52 && j > 20 && j < 45) return NaN;
    return Math.hypot(i - 14, j - 8) < 3 ? 9 : Math.max(0, at(land, i, j));
  });
}

Deno.test("blocks average to the input, and holes stay as they are, at any factor", async () => {
  const cases = [2, 3, 4, 5, 6, 7, 11, 16, 32].map((factor, n) => {
    return [roughMap(...ODD_SIZES[n % 6], { seed: n, holes: n % 2 * 0.2 }), factor];
  });
  for (const [map, factor] of [...cases, [coast(60, 50, 0.05), 3], [coast(40, 30), 8]]) {
    const fine = await enlarged(map, { factor, detail: factor === 8 ? 3 : 1 });
    assertClose(shrunk(fine, factor).data, map.data, 1e-5, `factor ${factor}`);
    const holes = ({ data }) => data.filter(Number.isNaN).length;
    assert.equal(holes(fine), holes(map) * factor ** 2);
    assert.ok(!fine.data.some((h) => h < fine.range[0] || h > fine.range[1]));
  }
});

Deno.test("a region equals the whole, on a map wider than the reach", async () => {
  const map = coast(230, 170, 0.01), random = randomFrom(3);
  for (const factor of [2, 5]) {
    const whole = await enlarged(map, { factor });
    for (let n = 0; n < 3; n++) {
      const [x, y] = [whole.width, whole.height].map((side) => Math.floor(random() * (side - 90)));
      const region = { x, y, width: 90, height: 89 };
      assertSameBits((await enlarged(map, { factor }, { region })).data, cut(whole, region));
    }
  }
});

Deno.test("a tile of a vast map needs only the ground around it", async () => {
  const ground = noise({ wavelength: 40 }), region = { x: 1000, y: 1000, width: 64, height: 64 };
  const tile = async (size) => (await enlarged(ground, { factor: 4 }, { size, region })).data;
  assertSameBits(await tile(2 ** 22), await tile(512));
});

Deno.test("water stays level, and land does not dip under the sea", async () => {
  const map = coast(60, 40), fine = await enlarged(map, { factor: 6 });
  fine.data.forEach((height, k) => {
    const was = at(map, Math.floor(k % fine.width / 6), Math.floor(k / fine.width / 6));
    assert.ok(was === 0 || was === 9 ? height === was : height >= 0, `${was} became ${height}`);
  });
});

Deno.test("a plane stays a plane, up to its edges and holes", async () => {
  const plane = (x, y) => 100 + 3 * x - 2 * y;
  const map = mapOf(20, 16, (i, j) => i === 9 && j === 7 ? NaN : plane(i + 0.5, j + 0.5));
  const fine = await enlarged(map, { factor: 3 });
  const truth = mapOf(60, 48, (i, j) => at(fine, i, j) * 0 + plane((i + 0.5) / 3, (j + 0.5) / 3));
  assertClose(fine.data, truth.data, 0.01);
});

Deno.test("a ledge stays steep, and the plains beside it stay calm", async () => {
  const side = (i, j) => i + 0.4 * j - 110;
  const truth = mapOf(160, 160, (i, j) => (side(i, j) > 0 ? 50 : 0) + 0.002 * j + 0.001 * i);
  const fine = await enlarged(shrunk(truth, 8), { factor: 8 });
  fine.data.forEach((height, k) => {
    const away = Math.abs(side(k % 160, Math.floor(k / 160)));
    if (away > 12) assert.ok(Math.abs(height - truth.data[k]) < 0.5, `${height}, ${away} away`);
  });
});

Deno.test("detail follows the roughness around, and the option", async () => {
  const random = randomFrom(1);
  const map = mapOf(60, 30, (i, j) => 5 * j + random() * (i < 30 ? 2 : 0.1));
  async function roughness(x, detail) {
    const region = { x, y: 10, width: 80, height: 100 };
    return finestRoughness(await enlarged(map, { factor: 4, detail }, { region }));
  }
  const usual = await roughness(10, 1);
  assert.ok(usual > 10 * await roughness(150, 1));
  assert.ok(usual > 1.5 * await roughness(10, 0) && usual < await roughness(10, 2) / 1.3);
});

Deno.test("gullies run downhill, aslant the grid and on oblong cells too", async () => {
  for (
    const [cell, step] of [[[1, 1], [2, 0]], [[1, 1], [2, 2]], [[1, 1], [2, 1]], [[1, 2], [2, 1]]]
  ) {
    const random = randomFrom(2), [east, south] = step.map((cells, axis) => cells * cell[axis]);
    const slope = (i, j) => 3 * (east * cell[0] * i + south * cell[1] * j);
    const map = mapOf(40, 40, (i, j) => slope(i, j) + 2 * random(), { cell });
    const [fine, plain] = [
      await enlarged(map, { factor: 4 }),
      await enlarged(map, { factor: 4, detail: 0 }),
    ];
    const added = (i, j) => at(fine, i, j) - at(plain, i, j);
    const change = (x, y) => {
      let sum = 0;
      for (let j = 10; j < 150; j++) {
        for (let i = 10; i < 150; i++) sum += (added(i + x, j + y) - added(i, j)) ** 2;
      }
      return sum;
    };
    assert.ok(change(...step) < 0.5 * change(-step[1], step[0]), `${step} on ${cell}`);
    // Were the cells taken for square, the gullies would run along this line.
    if (cell[1] === 2) assert.ok(change(2, 1) < 0.7 * change(1, 2));
  }
});

Deno.test("heights go by the ground and the seed, not by the range or the unit", async () => {
  const { data } = roughMap(24, 20), options = { factor: 3 };
  const scaled = (by, more) => mapOf(24, 20, (i, j) => by * (20 + data[24 * j + i]), more);
  const metres = await enlarged(scaled(1), options);
  assertSameBits((await enlarged(scaled(1, { range: [-900, 9000] }), options)).data, metres.data);
  const relative = await enlarged(scaled(1 / 64, { relative: true, range: [0, 1] }), options);
  assertSameBits(relative.data.map((h) => 64 * h), metres.data);
  assert.deepEqual([relative.relative, relative.range], [true, [-0.125, 1.125]]);
  assert.notDeepEqual((await enlarged(scaled(1), { ...options, seed: 1 })).data, metres.data);
});

Deno.test("the map keeps its corners", async () => {
  const map = placed(roughMap(9, 7, { cell: [30, 60] }), [5e5, 30, 0, 4e6, 0, -60], 32633);
  const { width, height, cell, geo } = await enlarged(map, { factor: 6 });
  assert.deepEqual([width, height, cell], [54, 42, [5, 10]]);
  assert.deepEqual(geo.transform, [5e5, 5, 0, 4e6, 0, -10]);
});

Deno.test("real ground gets about its true roughness back", { ignore: lacks("data") }, async () => {
  for (const name of ["png16-new-zealand-256.png", "terrainrgb-12-758-1609.png"]) {
    const truth = await realMap(name);
    for (const factor of [4, 8]) {
      const score = await scoreOf(truth, factor), { roughness, error, drift } = score;
      const passes = roughness > 0.7 && roughness < 1.5 && error < 1.6 && drift < 1e-6;
      assert.ok(passes, `${name} by ${factor}: ${JSON.stringify(score)}`);
    }
  }
});
