import assert from "node:assert/strict";
import { recipeOf, ridgeLine } from "../../../lib/render/art/ridge_line.ts";
import { compose } from "../../../lib/render/art/compose.ts";
import { isNight } from "../../../lib/render/art/sky.ts";
import { banded, stageOf, yAt } from "../../../lib/render/art/stage.ts";
import { randomPalette } from "../../../lib/render/palette/random_palette.ts";
import { extremesOf } from "../../../lib/render/art/layers.ts";
import { scaledTo } from "../../../lib/render/art/scene.ts";
import { framed } from "../../../nodes/draw/draw/framing.ts";

const [WIDTH, HEIGHT] = [1600, 1000];
const SEEDS = Array.from({ length: 120 }, (_, k) => 100 + k);
const terrains = new Map(SEEDS.map((seed) => {
  const recipe = recipeOf({}, seed);
  const rows = Array.from({ length: recipe.layers }, (_, n) => {
    const line = ridgeLine(recipe, n);
    return Float32Array.from({ length: 161 }, (_, i) => line(i / 160));
  });
  return [seed, { recipe, rows }];
}));

/** A seed's default picture, before any marks. With `ground`, its lines stand for real ground. */
function stageFor(
  seed,
  settings = {},
  { variant = 0, ground = false, layersGiven, shapes, pen } = {},
) {
  const { recipe, rows } = terrains.get(seed), count = rows.length, extremes = extremesOf(rows);
  const scene = {
    settings: { style: "fill", haze: 0.5, density: 1, ...settings },
    size: [WIDTH, HEIGHT],
    palette: randomPalette(seed + variant),
    seed: seed + variant,
    count,
    pen,
    layers: rows.map((row, id) => (
      { heights: scaledTo(row, extremes), id, depth: id / (count - 1), rise: 1 }
    )),
  };
  return stageOf(framed(scene, ground ? undefined : recipe, { layers: layersGiven, shapes }));
}

const skylineOf = (stage) => (x) =>
  Math.min(...stage.ridges.map(({ crest }) => yAt(crest, x, stage)));

const STYLES = ["fill", "lines", "bars", "trace", "flow", "cells"];
const shareOf = (items, test) => items.filter(test).length / items.length;

Deno.test("seeds differ in skyline, layers, weight and scenery, and all keep to the page", () => {
  const traits = SEEDS.map((seed) => {
    const stage = stageFor(seed), skyline = skylineOf(stage), { count } = stage;
    const ys = Array.from({ length: 161 }, (_, i) => skyline(10 * i)), top = Math.min(...ys);
    assert.ok(top > 0.03 * HEIGHT && Math.max(...ys) < 0.95 * HEIGHT, `the skyline of ${seed}`);
    const sky = ys.reduce((sum, y) => sum + y) / ys.length / HEIGHT;
    return [
      sky < 0.22 ? "high" : sky > 0.6 ? "low" : "middling",
      count < 6 ? "few" : count > 10 ? "many" : "some",
      ["left", "centre", "right"][Math.floor(3 * ys.indexOf(top) / 161)],
      stage.layout.shore ? "lake" : "dry",
      stage.scenery.woods ? "wooded" : "bare",
    ];
  });
  const wanted = "high middling low few some many left centre right lake dry wooded bare";
  for (const trait of wanted.split(" ")) {
    const share = shareOf(traits, (own) => own.includes(trait));
    assert.ok(share >= 0.08, `${trait}: ${share}`);
  }
});

Deno.test("about three seeds in ten have neither sun nor moon, and none an empty sky", () => {
  const shares = STYLES.map((style, k) => {
    const neither = SEEDS.map((seed) => stageFor(seed, { style }, { variant: 1000 * k }))
      .filter(({ sun }) => sun.radius === 0);
    for (const stage of neither) {
      assert.ok(stage.scenery.clouds || stage.horizon < 0.6 * HEIGHT, `${style} ${stage.seed}`);
    }
    return neither.length / SEEDS.length;
  });
  const mean = shares.reduce((sum, share) => sum + share) / shares.length;
  assert.ok(mean > 0.24 && mean < 0.36 && Math.min(...shares) > 0.2, `${shares}`);
});

Deno.test("discs differ in size and colour", () => {
  const stages = SEEDS.map((seed) => stageFor(seed)).filter(({ sun }) => sun.radius > 0);
  const channels = ({ palette: { sky: { sun } } }) => [sun >> 16, sun >> 8 & 255, sun & 255];
  const kinds = {
    small: ({ sun }) => sun.radius < 90,
    large: ({ sun }) => sun.radius > 180,
    moon: ({ palette }) => isNight(palette),
    red: (stage) => channels(stage)[1] < 130,
    pale: (stage) => Math.min(...channels(stage)) > 200,
  };
  for (const [name, test] of Object.entries(kinds)) {
    const share = shareOf(stages, test);
    assert.ok(share > 0.05 && share < 0.5, `${name}: ${share}`);
  }
});

Deno.test("clouds in lines show, and end at the skyline", () => {
  for (const [form, pen] of [["streaks"], ["billows", 1]]) {
    const stages = SEEDS.map((seed) => stageFor(seed, { style: "lines" }, { pen }));
    const stage = stages.find(({ scenery }) => scenery.clouds === form);
    const skyline = skylineOf(banded(stage));
    // Only the shapes of the land have a depth.
    const paths = compose(stage).shapes.filter(({ depth }) => depth === undefined)
      .flatMap(({ paths }) => paths);
    assert.ok(paths.length > 20, form);
    for (const path of paths) {
      for (let k = 0; k < path.length; k += 2) {
        assert.ok(path[k + 1] < skyline(path[k]) + 3, form);
      }
    }
  }
});

Deno.test("the land in lines ends at the shore of a lake", () => {
  const stage = SEEDS.map((seed) => stageFor(seed, { style: "lines" })).find(({ layout }) =>
    layout.shore
  );
  const ys = compose(stage).shapes.filter(({ depth }) => depth !== undefined)
    .flatMap(({ paths }) => paths.flat()).filter((_, k) => k % 2);
  const lowest = ys.reduce((a, b) => Math.max(a, b));
  assert.ok(Math.abs(lowest - stage.layout.shore * HEIGHT) < 0.01, `${lowest}`);
});

Deno.test("the tracks of trace run on to the foot of a tall face", () => {
  for (
    const seed of SEEDS.filter((seed) =>
      terrains.get(seed).recipe.arrangement.composition === "peak"
    ).slice(0, 3)
  ) {
    const stage = stageFor(seed, { style: "trace" }), { crest, top, floor } = stage.ridges[0];
    const summit = crest.indexOf(top);
    const ys = compose(stage).shapes.filter(({ depth }) => depth === 0).slice(1).flatMap((
      { paths },
    ) => paths)
      .flatMap((path) =>
        path.filter((_, k) => k % 2 && Math.abs(path[k - 1] - summit * stage.step) < 5)
      );
    for (let y = top; y < floor[summit]; y += 10) {
      assert.ok(ys.some((own) => Math.abs(own - y) < 25), `${seed} is bald at ${y}`);
    }
  }
});

Deno.test("a sun is on the page and in sight", () => {
  for (const seed of SEEDS.slice(0, 60)) {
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

Deno.test("a disc stands well clear of the land or well behind it", () => {
  const seen = { empty: 0, clear: 0, behind: 0 };
  for (const seed of SEEDS.slice(0, 60)) {
    for (const variant of [0, 100, 200]) {
      const stage = stageFor(seed, {}, { variant }), skyline = skylineOf(stage);
      const { x, y, radius } = stage.sun;
      const nearest = Math.min(
        ...Array.from({ length: 321 }, (_, i) => Math.hypot(5 * i - x, skyline(5 * i) - y)),
      );
      const way = radius === 0 ? "empty" : nearest > radius ? "clear" : "behind";
      seen[way]++;
      if (radius > 0) assert.ok(nearest > 1.3 * radius || nearest < 0.76 * radius, `${seed}`);
    }
  }
  assert.ok(Object.values(seen).every((count) => count >= 2), JSON.stringify(seen));
});

Deno.test("a given horizon, relief and sun are obeyed, and a variant picks those left open", () => {
  for (const seed of SEEDS.slice(0, 60)) {
    const { horizon, relief, sun } = stageFor(seed, { horizon: 0.4, relief: 0.25, sun: 0.125 });
    assert.deepEqual([horizon, relief, sun.radius], [400, 250, 125]);
    const { sun: none, scenery } = stageFor(seed, { sun: 0 });
    assert.deepEqual([none.radius, scenery.clouds], [0, undefined]);
    const sunny = stageFor(seed, { sun: 0.1 });
    assert.ok(sunny.sun.y < skylineOf(sunny)(sunny.sun.x) + 50, `${seed}`);
    assert.notEqual(stageFor(seed).horizon, stageFor(seed, {}, { variant: 1 }).horizon);
  }
});

Deno.test("real ground, and ground with shapes on it, gets no lake and no trees", () => {
  for (const seed of SEEDS.slice(0, 60)) {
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
