// Plain models of the engines' importers. Each takes the files and the reported values, asserts what
// the engine would refuse or clamp, and gives the vertices as { width, height, spacing, at(i, j) },
// from the north-west, in metres. `corner` is the vertices from the origin to the first of those.
import assert from "node:assert/strict";
import { fittedGrid } from "../../../../lib/io/targets/fit.ts";
import { tilesOf } from "../../../../lib/io/tiles/layout.ts";
import { write } from "../../../../mod.ts";
import { scratch } from "../../../support/environment.ts";

const snapped = (value, step) => Math.round(value / step) * step;

/** Joins tiles that have a corner in vertices, a size and heights. */
function joined(tiles, spacing) {
  const [left, top] = ["x", "y"].map((axis) => Math.min(...tiles.map((tile) => tile[axis])));
  const width = Math.max(...tiles.map((tile) => tile.x + tile.width)) - left;
  const height = Math.max(...tiles.map((tile) => tile.y + tile.height)) - top;
  const heights = new Float64Array(width * height).fill(NaN);
  for (const tile of tiles) {
    assert.equal(tile.samples.length, tile.width * tile.height);
    for (let j = 0; j < tile.height; j++) {
      for (let i = 0; i < tile.width; i++) {
        const k = (tile.y - top + j) * width + tile.x - left + i, metres = tile.at(i, j);
        if (heights[k] !== metres && !Number.isNaN(heights[k])) assert.fail("tiles disagree");
        heights[k] = metres;
      }
    }
  }
  assert.ok(!heights.includes(NaN), "tiles leave a gap");
  return { width, height, spacing, corner: [left, top], at: (i, j) => heights[j * width + i] };
}

function vertexAt(metres, spacing) {
  const vertex = Math.round(metres / spacing);
  assert.ok(Math.abs(metres / spacing - vertex) < 0.01, `${metres} m is between vertices`);
  return vertex;
}

/** Asserts that Unreal has components for a size. Tiles need World Partition, which has more. */
export function assertLandscape(width, height, partitioned) {
  const fits = [7, 15, 31, 63, 127, 255].flatMap((section) => [section, 2 * section]).some((
    quads,
  ) =>
    [width - 1, height - 1].every((side) =>
      side > 0 && side % quads === 0 &&
      (partitioned ? side / quads <= 256 : side / quads <= 32 && side <= 8191)
    )
  );
  assert.ok(fits, `Unreal has no landscape of ${width} × ${height}`);
}

export const IMPORTERS = {
  unreal(files) {
    const { values } = files[0], { scale, locationZ } = values;
    assert.equal(scale[0], scale[1], "the dialog copies Scale X to Y");
    assert.ok(scale.every((one) => one > 0));
    const tiles = files.map(({ name, samples, sidecar: { width, height, bbp } }) => {
      const [, x, y] = files.length > 1 ? /^[a-t]+_x(\d+)_y(\d+)\.\w+$/.exec(name) : [0, 0, 0];
      assert.deepEqual([width, height, bbp], [files[0].sidecar.width, files[0].sidecar.height, 16]);
      const at = (i, j) => ((samples[j * width + i] - 32768) / 128 * scale[2] + locationZ) / 100;
      return { x: x * width, y: y * height, width, height, samples, at };
    });
    const all = joined(tiles, [scale[0] / 100, scale[0] / 100]);
    assertLandscape(all.width, all.height, files.length > 1);
    assert.deepEqual(values.resolution, [all.width, all.height]);
    const quads = values.sectionSize * values.sectionsPerComponent[0];
    assert.deepEqual(values.numberOfComponents.map((n) => n * quads + 1), values.resolution);
    // The actor is put half the quads, as a whole number, from the panel's Location.
    return { ...all, corner: values.numberOfComponents.map((n) => Math.trunc(-n * quads / 2)) };
  },

  unity(files) {
    const { resolution: side, terrainSize: [x, y, z] } = files[0].values;
    assert.ok(Number.isInteger(Math.log2(side - 1)) && side >= 33 && side <= 4097);
    assert.ok(x > 0 && y > 0 && z > 0 && x <= 1e5 && y <= 1e4 && z <= 1e5);
    const spacing = [x / (side - 1), z / (side - 1)];
    const tiles = files.map(({ samples, values: { positionX = 0, positionY, positionZ = 0 } }) => ({
      x: vertexAt(positionX, spacing[0]),
      y: -vertexAt(positionZ, spacing[1]) - (side - 1),
      width: side,
      height: side,
      samples,
      at: (i, j) => samples[(side - 1 - j) * side + i] / 65536 * y + positionY,
    }));
    return joined(tiles, spacing);
  },

  terrain3d(files) {
    const { vertexSpacing, regionSize } = files[0].values;
    const spacing = Math.min(100, Math.max(0.25, snapped(vertexSpacing, 0.05)));
    assert.ok([64, 128, 256, 512, 1024, 2048].includes(regionSize));
    const tiles = files.map(({ samples, values }) => {
      const { importPosition: [x, y], r16Size: [width, height], r16Range: [low, high] } = values;
      assert.equal(values.regionSize, regionSize);
      assertRegions(values);
      const at = (i, j) =>
        (low + samples[j * width + i] / 65535 * (high - low)) * values.importScale +
        values.heightOffset;
      return { x, y, width, height, samples, at };
    });
    return joined(tiles, [spacing, spacing]);
  },

  hterrain(files) {
    const [x, y, z] = files[0].values.mapScale.map((one) => Math.max(one, 0.01));
    const tiles = files.map(
      ({ samples, values: { minHeight, maxHeight, position = [0, 0, 0] } }) => {
        const [low, high] = [minHeight, maxHeight].map((one) => snapped(one, 0.01));
        assert.ok(-2000 <= low && low < high && high <= 2000, `heights of ${low} to ${high}`);
        const side = Math.sqrt(samples.length);
        assert.ok(Number.isInteger(Math.log2(side - 1)) && side >= 65 && side <= 4097);
        const at = (i, j) => (low + samples[j * side + i] / 65535 * (high - low)) * y;
        const corner = { x: vertexAt(position[0], x), y: vertexAt(position[2], z) };
        return { ...corner, width: side, height: side, samples, at };
      },
    );
    return joined(tiles, [x, z]);
  },
};

/** Asserts that Terrain3D takes an image at its position, and puts it at a region's corner. */
export function assertRegions({ importPosition, r16Size, regionSize }) {
  for (const [axis, start] of importPosition.entries()) {
    assert.ok(Math.abs(start) <= 8192 && start % regionSize === 0, `a position of ${start}`);
    assert.ok(r16Size[axis] <= 16384);
    assert.ok(start >= -16 * regionSize && start + r16Size[axis] <= 16 * regionSize);
  }
}

/** Builds each tile by itself, as its own report has its values. */
export async function filesFor(map, world) {
  using folder = scratch();
  const files = [];
  const grid = fittedGrid(map, { engine: world.for, tileSize: world.tileSize });
  for (const tile of world.tileSize ? tilesOf(grid, world) : [undefined]) {
    const { steps } = await write(map, folder.at("a.raw"), {
      ...world,
      tile: tile && [tile.x, tile.y],
    });
    const name = folder.list().find((name) => name.endsWith(".raw"));
    files.push({
      name,
      values: steps.at(-1).import,
      samples: new Uint16Array(Deno.readFileSync(folder.at(name)).buffer),
      sidecar: JSON.parse(Deno.readTextFileSync(folder.at(name.replace(".raw", ".json")))),
    });
    Deno.removeSync(folder.at(name));
  }
  return files;
}
