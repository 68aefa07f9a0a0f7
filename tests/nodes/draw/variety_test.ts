import assert from "node:assert/strict";
import { recipeOf, ridgeLine } from "../../../lib/render/art/ridge_line.ts";
import { cloudsOf } from "../../../lib/render/art/scenery.ts";
import { isNight } from "../../../lib/render/art/sky.ts";
import { banded, stageOf, yAt } from "../../../lib/render/art/stage.ts";
import { randomPalette } from "../../../lib/render/palette/random_palette.ts";
import { extremesOf } from "../../../lib/render/art/layers.ts";
import { scaledTo } from "../../../lib/render/art/scene.ts";
import { framed } from "../../../nodes/draw/draw/framing.ts";

const [WIDTH, HEIGHT] = [1600, 1000];
const SEEDS = Array.from({ length: 60 }, (_, k) => 100 + k);
const terrains = new Map(SEEDS.map((seed) => {
  const recipe = recipeOf({}, seed);
  const rows = Array.from({ length: recipe.layers }, (_, n) => {
    const line = ridgeLine(recipe, n);
    return Float32Array.from({ length: 161 }, (_, i) => line(i / 160));
  });
  return [seed, { recipe, rows }];
}));

/** A seed's default picture, before any marks. With `ground`, its lines stand for real ground. */
function stageFor(seed, settings = {}, { variant = 0, ground = false, layersGiven, shapes } = {}) {
  const { recipe, rows } = terrains.get(seed), count = rows.length, extremes = extremesOf(rows);
  const scene = {
    settings: { style: "fill", haze: 0.5, density: 1, ...settings },
    size: [WIDTH, HEIGHT],
    palette: randomPalette(seed + variant),
    seed: seed + variant,
    count,
    layers: rows.map((row, id) => (
      { heights: scaledTo(row, extremes), id, depth: id / (count - 1), rise: 1 }
    )),
  };
  return stageOf(framed(scene, ground ? undefined : recipe, { layers: layersGiven, shapes }));
}

const skylineOf = (stage) => (x) =>
  Math.min(...stage.ridges.map(({ crest }) => yAt(crest, x, stage)));

Deno.test("seeds differ in horizon, layers, weight and sky, and all keep to the page", () => {
  const seen = {};
  for (const seed of SEEDS) {
    const stage = stageFor(seed), skyline = skylineOf(stage), { sun, horizon, count } = stage;
    const ys = Array.from({ length: 161 }, (_, i) => skyline(10 * i)), top = Math.min(...ys);
    assert.ok(top > 0.08 * HEIGHT && Math.max(...ys) < 0.9 * HEIGHT, `the skyline of ${seed}`);
    const traits = [
      horizon < 500 ? "high" : horizon > 750 ? "low" : "middling",
      count < 7 ? "few" : count > 12 ? "many" : "some",
      ["left", "centre", "right"][Math.floor(3 * ys.indexOf(top) / 161)],
      sun.radius > 0 ? isNight(stage.palette) ? "moon" : "sun" : "empty",
      stage.layout.shore ? "lake" : "dry",
      stage.scenery.clouds ? "cloudy" : "clear",
    ];
    for (const trait of traits) seen[trait] = (seen[trait] ?? 0) + 1;
  }
  for (
    const trait of "high low few many left centre right sun moon lake dry cloudy clear".split(
      " ",
    )
  ) {
    assert.ok(seen[trait] >= 2, `${trait}: ${JSON.stringify(seen)}`);
  }
});

Deno.test("a sun is on the page and in sight", () => {
  for (const seed of SEEDS) {
    for (const variant of [0, 100, 200]) {
      const stage = stageFor(seed, {}, { variant }), skyline = skylineOf(stage);
      const { x, y, radius } = stage.sun;
      if (radius === 0) continue;
      if (terrains.get(seed).recipe.arrangement.composition === "peak") {
        const { crest, top } = stage.ridges[0], aside = x - crest.indexOf(top) * stage.step;
        if (Math.abs(aside) > 30) assert.equal(stage.sun.side, Math.sign(aside), `${seed}`);
      }
      assert.ok(x > radius && x < WIDTH - radius && y > radius);
      const shown = Array.from({ length: 36 }, (_, k) => k * Math.PI / 18)
        .filter((angle) => y + radius * Math.sin(angle) < skyline(x + radius * Math.cos(angle)));
      assert.ok(shown.length >= 14, `${seed}: ${shown.length}`);
    }
  }
});

Deno.test("a disc stands well clear of the land or well behind it, and clouds touch neither", () => {
  const seen = { empty: 0, clear: 0, behind: 0, clouds: 0 };
  for (const seed of SEEDS) {
    for (const variant of [0, 100, 200]) {
      const stage = stageFor(seed, {}, { variant }), skyline = skylineOf(stage);
      const { x, y, radius } = stage.sun;
      const nearest = Math.min(
        ...Array.from({ length: 321 }, (_, i) => Math.hypot(5 * i - x, skyline(5 * i) - y)),
      );
      const way = radius === 0 ? "empty" : nearest > radius ? "clear" : "behind";
      seen[way]++;
      if (radius > 0) assert.ok(nearest > 1.3 * radius || nearest < 0.76 * radius, `${seed}`);
      for (const { paths: [path] } of cloudsOf(stage)) {
        seen.clouds++;
        for (let k = 0; k < path.length; k += 16) {
          assert.ok(path[k + 1] < skyline(path[k]) - 30, `${seed}`);
          if (radius > 0) assert.ok(Math.hypot(path[k] - x, path[k + 1] - y) > radius + 30);
        }
      }
    }
  }
  assert.ok(Object.values(seen).every((count) => count >= 2), JSON.stringify(seen));
});

Deno.test("a given horizon, relief and sun are obeyed, and a variant picks those left open", () => {
  for (const seed of SEEDS) {
    const { horizon, relief, sun } = stageFor(seed, { horizon: 0.4, relief: 0.25, sun: 0.125 });
    assert.deepEqual([horizon, relief, sun.radius], [400, 250, 125]);
    assert.equal(stageFor(seed, { sun: 0 }).sun.radius, 0);
    assert.notEqual(stageFor(seed).horizon, stageFor(seed, {}, { variant: 1 }).horizon);
  }
});

Deno.test("real ground, and ground with shapes on it, gets no lake and no trees", () => {
  for (const seed of SEEDS) {
    for (const how of [{ ground: true }, { shapes: true }]) {
      const { layout, scenery, bands } = stageFor(seed, {}, how);
      assert.deepEqual([layout.shore, scenery.woods, bands], [undefined, false, undefined]);
    }
  }
});

Deno.test("no seed moves real ground, and its bands keep its skyline", () => {
  const seed = SEEDS.find((seed) => terrains.get(seed).rows.length > 24), style = { style: "bars" };
  const [stage, other] = [0, 1].map((variant) => stageFor(seed, style, { variant, ground: true }));
  const crestsOf = ({ ridges }) => ridges.map(({ crest }) => crest);
  assert.deepEqual(crestsOf(stage), crestsOf(other));
  const bands = banded(stage);
  assert.equal(bands.ridges.length, 6);
  for (let x = 0; x <= WIDTH; x += 10) assert.equal(skylineOf(bands)(x), skylineOf(stage)(x));
  const asked = stageFor(seed, style, { ground: true, layersGiven: true });
  assert.equal(banded(asked), asked);
});
