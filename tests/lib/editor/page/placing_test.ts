import assert from "node:assert/strict";
import { describeCatalogue } from "../../../../lib/editor/catalogue.ts";
import { addWithDefaults } from "../../../../lib/editor/page/graph/adding.ts";
import { laneOf } from "../../../../lib/editor/page/graph/wire_path.ts";
import { removeNode, useCatalogue } from "../../../../lib/editor/page/nodes.ts";
import { automaticOf } from "../../../../lib/editor/page/panel/automatic.ts";
import { bezierSpans, PRESET_POINTS } from "../../../../lib/editor/page/panel/curve_path.ts";
import { sliderScaleOf } from "../../../../lib/editor/page/panel/slider_scale.ts";
import { graphOf } from "../../../../lib/graph/load.ts";
import { build, curve, gradient } from "../../../../mod.ts";
import { CATALOGUE, FAMILIES } from "../../../../nodes/catalogue.ts";
import { ROOT } from "../../../support/environment.ts";
import { hills } from "../../../support/page.ts";

useCatalogue(describeCatalogue(FAMILIES, CATALOGUE));

/** Adds nodes in turn, each while the one before is selected. */
function grown(types, graph = hills()) {
  let after = "land";
  for (const type of types) {
    after = addWithDefaults(graph, CATALOGUE.get(type), { after, graphName: "g.json" });
  }
  graphOf(graph, ROOT, CATALOGUE);
  return graph.nodes;
}

Deno.test("water and selectors branch, and what follows them gets their ground", () => {
  const level = grown(["water", "road", "lines", "select-slope", "blur", "scatter"]);
  assert.deepEqual(
    Object.fromEntries(Object.entries(level).map(([name, { input }]) => [name, input])),
    {
      hills: undefined,
      land: "hills",
      water: "land",
      road: "land",
      map: "road",
      lines: "road",
      "select-slope": "road",
      blur: "select-slope",
      scatter: "road",
    },
  );
  assert.equal(level.road.options.water, "water");
  assert.deepEqual([level.scatter.options.density, level.scatter.options.water], ["blur", "water"]);

  const { erode, map, "select-height": high } = grown(["select-height", "erode"]);
  assert.deepEqual([erode.options.mask, high.input, map.input], ["select-height", "land", "erode"]);
  assert.equal(grown(["river", "blur", "lines"]).lines.input, "river");
  assert.equal(grown(["water", "write"]).write.input, "water");
  const { albedo, mesh } = grown(["water", "albedo", "mesh"]);
  assert.deepEqual([albedo.input, albedo.options.water], ["land", "water"]);
  assert.deepEqual([mesh.input, mesh.options.albedo], ["albedo", true]);
});

Deno.test("a splat starts with masks, and a heightmap in its engine's format", () => {
  assert.deepEqual(grown(["splat"]).splat.options.layer, ["constant", "select-slope"]);
  const { splat } = grown(["select-height", "splat"]);
  assert.deepEqual([splat.input, splat.options.layer], ["land", ["constant", "select-height"]]);
  const unity = { ...hills(), world: { size: 65, for: "unity" } };
  assert.equal(grown(["write"], unity).write.options.file, "g-write.raw");
});

Deno.test("a gap is closed only with a terrain of the same meaning", () => {
  const without = (name) => {
    const graph = hills({
      steep: { type: "select-slope", input: "land" },
      soft: { type: "blur", input: "steep" },
      high: { type: "normalize", input: "land" },
      sea: { type: "water", input: "land" },
      worn: { type: "erode", input: "land", options: { hardness: "steep", mask: "high" } },
      trees: { type: "scatter", input: "land", options: { density: "soft", water: "sea" } },
      weights: { type: "splat", input: "land", options: { layer: ["steep", "soft"] } },
    });
    removeNode(graph, name);
    return graph.nodes;
  };
  const { worn, soft, weights } = without("steep");
  assert.deepEqual(worn.options, { mask: "high" });
  assert.deepEqual([soft.input, weights.options.layer], [undefined, ["soft"]]);
  assert.deepEqual(without("high").worn.options, { hardness: "steep" });
  assert.deepEqual(without("sea").trees.options, { density: "soft" });
  assert.equal(without("soft").trees.options.density, "steep");
});

Deno.test("a long wire runs clear of the boxes that it passes", () => {
  const box = (left, top) => ({ left, top, right: left + 136, bottom: top + 47 });
  const lane = (...boxes) => laneOf([136, 13], [498, 94], [box(0, 0), box(498, 81), ...boxes]);
  assert.equal(lane(), 13);
  assert.equal(lane(box(166, 0)), 94);
  assert.equal(lane(box(166, 0), box(332, 81)), 76);
});

Deno.test("a preset's points give the engine's curve", async () => {
  const world = { size: [401, 2] }, { data: places } = await build(gradient(), world);
  assert.deepEqual(Object.keys(PRESET_POINTS), CATALOGUE.get("curve").options.preset.schema.enum);
  for (const [preset, points] of Object.entries(PRESET_POINTS)) {
    const { data } = await build(gradient().pipe(curve, { preset }), world);
    const spans = bezierSpans(points);
    assert(Math.max(...places) - Math.min(...places) > 0.9);
    places.forEach((x, cell) => {
      const [a, b, c, d] = spans.find((span) => x <= span[3][0]);
      const t = (x - a[0]) / (d[0] - a[0]), u = 1 - t;
      const y = u ** 3 * a[1] + 3 * t * u * (u * b[1] + t * c[1]) + t ** 3 * d[1];
      assert(Math.abs(y - data[cell]) < 1 / 180, `${preset} at ${x}: ${y}, not ${data[cell]}`);
    });
  }
});

Deno.test("on any map, a slider rises through allowed values and reaches where it rests", () => {
  const maps = [
    { side: 64, cell: 1, heights: [0, 1] },
    { side: 4098, cell: 2, heights: [-36, 410] },
    { side: 1e5, cell: 30 },
  ];
  for (const map of maps) {
    for (const { name, options } of CATALOGUE.values()) {
      for (const [key, option] of Object.entries(options).filter(([, o]) => o.kind === "number")) {
        const likely = automaticOf(name, key, option, map)?.value;
        const rest = option.default ??
          (option.accept(likely, key) === undefined ? undefined : likely);
        const { steps, valueAt, placeOf } = sliderScaleOf(
          option.schema.anyOf?.[0] ?? option.schema,
          option.unit,
          rest,
          map,
        );
        const label = `${name} ${key} on ${map.side} m`;
        assert(steps >= 8 && steps <= 1000, `${label}: ${steps} steps`);
        for (let place = 0; place <= steps; place++) {
          assert.notEqual(option.accept(valueAt(place), key), undefined, label);
          assert(place === 0 || valueAt(place) > valueAt(place - 1), label);
        }
        if (rest !== undefined) assert(placeOf(rest) >= 0 && placeOf(rest) <= steps, label);
      }
    }
  }
});
