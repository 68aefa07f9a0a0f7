import assert from "node:assert/strict";
import { write } from "../../mod.ts";
import { scratch } from "./environment.ts";
import { assertSameBits, cut } from "./maps.ts";

/** The column, row and cells of each tile, worked out plainly. */
export function* areasOf({ width, height }, size, overlap = 0) {
  for (let y = 0, top = 0; y === 0 || top + overlap < height; y++, top += size - overlap) {
    for (let x = 0, left = 0; x === 0 || left + overlap < width; x++, left += size - overlap) {
      const sides = { width: Math.min(size, width - left), height: Math.min(size, height - top) };
      yield [x, y, { x: left, y: top, ...sides }];
    }
  }
}

/**
 * Asserts that a terrain's tiles are the whole map's own bits, when they are built together, and
 * when one is built alone from what the others left in the cache.
 */
export async function assertTilesMatch(terrain, whole, world, label) {
  using folder = scratch();
  const pattern = folder.at("{x}_{y}.r32");
  const areas = [...areasOf(whole, world.tileSize, world.overlap)];
  const check = ([x, y, area]) => {
    const data = new Float32Array(Deno.readFileSync(folder.at(`${x}_${y}.r32`)).buffer);
    // A file has one bit pattern for a hole.
    const plain = (heights) => heights.map((height) => Number.isNaN(height) ? NaN : height);
    assertSameBits(plain(data), plain(cut(whole, area)), `${label} in tile ${x},${y}`);
  };
  await write(terrain, pattern, world);
  assert.equal(folder.list().filter((name) => name.endsWith(".r32")).length, areas.length);
  areas.forEach(check);

  const [x, y] = areas[areas.length >> 1];
  Deno.removeSync(folder.at(`${x}_${y}.r32`));
  await write(terrain, pattern, { ...world, tile: [x, y] });
  check(areas[areas.length >> 1]);
}

/** Gives what `make` does in the least memory that it accepts, which forces it into strips. */
export async function inLeastMemory(make) {
  for (let mebibytes = 1;; mebibytes++) {
    try {
      return await make({ memory: `${mebibytes}M` });
    } catch (error) {
      if (mebibytes > 32 || !/give --memory/.test(error.message)) throw error;
    }
  }
}
