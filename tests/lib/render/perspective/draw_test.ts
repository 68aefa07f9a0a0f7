import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { mesh } from "../../../../mod.ts";
import { PALETTES } from "../../../../lib/render/palette/named_palettes.ts";
import { drawRows } from "../../../../lib/render/perspective/draw.ts";
import { drawGround } from "../../../../lib/render/perspective/draw_ground.ts";
import { drawSolids } from "../../../../lib/render/perspective/draw_solids.ts";
import { footprintOf } from "../../../../lib/render/perspective/footprint.ts";
import { quadtreeOf } from "../../../../lib/render/perspective/quadtree.ts";
import { Raster } from "../../../../lib/render/perspective/raster.ts";
import { sceneOf } from "../../../../lib/render/perspective/scene.ts";
import { readGlb } from "../../../nodes/draw/mesh/inspect.ts";
import { mapOf, roughMap } from "../../../support/maps.ts";
import { casterOf, rayOf, trianglesOf, withModel } from "./reference.ts";

const SIZE = [24, 16], CENTRE = Float64Array.of(0.5);
const LOOK = { palette: PALETTES.terrain, haze: 0.5, azimuth: 250, altitude: 20 };

/** Over a map of about 70 × 60 m: from each side, inside, straight down, looking up, and afar. */
const CAMERAS = [
  [[-41, 63, 111], [35, 0, 30], 35],
  [[131, 40, -52], [35, 0, 30], 30],
  [[33.3, 29, 31.1], [60, 5, 3], 150],
  [[30.2, 95, 28.1], [30.2, 0, 28.1], 50],
  [[-9, -12, 20.3], [30, 20, 31], 90],
  [[2003, 1500, 3001], [35, 0, 30], 1],
].map(([position, target, fov]) => ({ position, target, fov }));

function depthsOf(camera, size, draw) {
  const raster = new Raster(camera, size, [0, size[1]], CENTRE, 1e-6);
  draw(raster);
  return Array.from(raster.nearness, (nearness) => 1 / nearness);
}

function assertSeesTriangles(triangles, draw) {
  for (const camera of CAMERAS) {
    const cast = casterOf(triangles, camera.position), depths = depthsOf(camera, SIZE, draw);
    assert.ok(depths.filter(Number.isFinite).length > 40, `${camera.position} sees little`);
    depths.forEach((depth, k) => {
      const truth = cast(rayOf(camera, SIZE, k % SIZE[0] + 0.5, Math.floor(k / SIZE[0]) + 0.5));
      const same = depth === truth || Math.abs(depth / truth - 1) < 1e-4;
      assert.ok(same, `from ${camera.position}, sample ${k} is ${depth} deep, not ${truth}`);
    });
  }
}

Deno.test("any camera sees the ground, its holes and its walls where rays meet them", async () => {
  const map = roughMap(35, 20, { cell: [2, 3], holes: 0.01 });
  await withModel(map, {}, async (model, tools) => {
    const quadtree = await quadtreeOf(model, tools);
    assertSeesTriangles(
      trianglesOf(map, model.floor),
      (raster) => drawGround(raster, model, quadtree, { error: 0, quad: 0 }, Infinity),
    );
  });
});

Deno.test("slabs and bars are the solids in mesh's GLB", async () => {
  const map = roughMap(35, 20, { cell: [2, 3], holes: 0.03 });
  for (const style of ["slabs", "bars"]) {
    const solids = { style, layers: 5, bars: 7, gap: 0.3 };
    const { positions, faces } = readGlb(await mesh(map, solids));
    const fromCorner = positions.map(([x, y, z]) => [x + 35, y, z + 30]);
    const lowest = Math.min(...positions.map(([, y]) => y));
    // The floor hides their undersides.
    const triangles = faces.map((face) => face.map((n) => fromCorner[n]))
      .filter((corners) => corners.some(([, y]) => y > lowest));
    await withModel(map, { solids }, (model) => {
      assertSeesTriangles(triangles, (raster) => drawSolids(raster, model, model.rows, Infinity));
    });
  }
});

Deno.test("coarser blocks leave no cracks, and move the ground by less than a pixel", async () => {
  const heightAt = (i, j) =>
    9 * Math.sin(i / 23) * Math.cos(j / 17) + (i > 150 ? Math.sin(i * j) : 0);
  const camera = { position: [120, 150, 60], target: [125, 0, 130], fov: 40 }, size = [120, 90];
  await withModel(mapOf(259, 258, heightAt, { cell: 1 }), {}, async (model, tools) => {
    const quadtree = await quadtreeOf(model, tools);
    const [fine, coarse] = [0, 0.5].map((error) =>
      depthsOf(
        camera,
        size,
        (raster) => drawGround(raster, model, quadtree, { error, quad: 0 }, 1e9),
      )
    );
    assert.notDeepEqual(coarse, fine);
    const pixel = 2 * Math.tan(Math.PI / 9) / 90;
    fine.forEach((depth, k) => assert.ok(Math.abs(coarse[k] / depth - 1) < pixel, `sample ${k}`));
  });
});

Deno.test("shadows fall where a march to the sun finds them, with a penumbra between", async () => {
  const heightAt = (i, j) => 22 * Math.exp(-((i - 60) ** 2 + (j - 45) ** 2) / 300);
  await withModel(mapOf(120, 90, heightAt, { cell: [1, 1.5] }), {}, async (model, tools) => {
    for (const azimuth of [0, 70, 135, 200, 290]) {
      const { ground } = await sceneOf(model, { ...LOOK, azimuth }, tools);
      const turn = azimuth * Math.PI / 180, counts = { lit: 0, dark: 0, soft: 0 };
      ground.land[0].texels.forEach((texel, k) => {
        if (k % 3) return;
        const i = k % 120, j = Math.floor(k / 120), share = (texel >>> 24) / 255;
        let steepest = 0, own;
        for (let metres = 1; metres < 90; metres++) {
          const there = heightAt(i + metres * Math.sin(turn), j - metres * Math.cos(turn) / 1.5);
          steepest = Math.max(steepest, (there - heightAt(i, j)) / metres);
          own ??= steepest;
        }
        // Ground that is turned from the sun is dark with or without a shadow.
        if (own > Math.tan(Math.PI / 9)) return;
        const horizon = Math.atan(steepest) * 180 / Math.PI;
        if (horizon < 16) counts.lit++, assert.equal(share, 1, `${azimuth}°: ${i}, ${j}`);
        else if (horizon > 28) counts.dark++, assert.ok(share < 0.1, `${azimuth}°: ${i}, ${j}`);
        else if (share > 0.2 && share < 0.8) counts.soft++;
      });
      assert.ok(Object.values(counts).every((count) => count > 15), JSON.stringify(counts));
    }
  });
});

Deno.test("a picture is the same however its rows are dealt out", async () => {
  const map = roughMap(70, 60, { cell: 1, holes: 0.005 });
  for (const how of [{ seaLevel: 0 }, { solids: { style: "slabs", layers: 9, gap: 0.2 } }]) {
    await withModel(map, how, async (model, tools) => {
      const scene = await sceneOf(model, LOOK, tools);
      for (const camera of CAMERAS) {
        const [whole, strips] = [24, 3].map((rows) => {
          const pixels = new Uint8Array(3 * 32 * 24);
          for (let y = 0; y < 24; y += rows) {
            drawRows(pixels.subarray(3 * 32 * y), scene, camera, [32, 24], y, rows, "still");
          }
          return pixels;
        });
        assert.deepEqual(strips, whole);
      }
    });
  }
});

Deno.test("an enlarged map passes through its heights, and stays between those around", async () => {
  const map = roughMap(12, 9, { cell: [2, 3] });
  await withModel(map, { across: 60 }, ({ heights }) => {
    assert.deepEqual([heights.width, heights.height], [60, 45]);
    heights.data.forEach((height, k) => {
      const [columns, rows] = [[k % 60, 11], [Math.floor(k / 60), 8]].map(([at, last]) =>
        [Math.floor, Math.ceil].map((round) => Math.min(Math.max(round((at - 2) / 5), 0), last))
      );
      const around = rows.flatMap((j) => columns.map((i) => map.data[j * 12 + i]));
      assert.ok(height > Math.min(...around) - 1e-4 && height < Math.max(...around) + 1e-4, `${k}`);
    });
  });
});

Deno.test("ground outside a camera's footprint leaves no trace in its picture", async () => {
  const map = mapOf(400, 300, (i, j) => 9 * Math.sin(i / 9) * Math.cos(j / 7), { cell: [1, 1.5] });
  await withModel(map, { seaLevel: -3 }, async (model, tools) => {
    const whole = await sceneOf(model, LOOK, tools), size = [96, 64];
    for (const camera of CAMERAS) {
      const footprint = footprintOf(model, camera, size);
      assert.ok(footprint.some(([first, end]) => end - first < 400));
      const [all, part] = [whole, await sceneOf({ ...model, footprint }, LOOK, tools)].map(
        (scene) => {
          const pixels = new Uint8Array(3 * 96 * 64);
          drawRows(pixels, scene, camera, size, 0, 64, "still");
          return Buffer.from(pixels);
        },
      );
      assert.ok(part.equals(all), `${camera.position}`);
    }
  });
});
