import { denoHost } from "../../../../lib/hosts/deno.ts";
import assert from "node:assert/strict";
import { join } from "node:path";
import { readJson } from "../../../../lib/graph/json.ts";
import { graphOf } from "../../../../lib/graph/load.ts";
import { monotoneCubic } from "../../../../nodes/shape/curve/monotone_cubic.ts";
import { describeCatalogue } from "../../../../lib/editor/catalogue.ts";
import { addWithDefaults } from "../../../../lib/editor/page/graph/adding.ts";
import { BOX, heightOf, placesOf } from "../../../../lib/editor/page/graph/layout.ts";
import {
  insertAfter,
  portsOf,
  removeNode,
  useCatalogue,
} from "../../../../lib/editor/page/nodes.ts";
import { bezierSpans } from "../../../../lib/editor/page/panel/curve_path.ts";
import { sliderScaleOf } from "../../../../lib/editor/page/panel/slider_scale.ts";
import { Previews } from "../../../../lib/editor/previews.ts";
import { CATALOGUE, FAMILIES } from "../../../../nodes/catalogue.ts";
import { ROOT } from "../../../support/environment.ts";
import { randomFrom } from "../../../support/maps.ts";
import { hills } from "../../../support/page.ts";

useCatalogue(describeCatalogue(FAMILIES, CATALOGUE));

function assertApart(graph) {
  const places = [...placesOf(graph)];
  assert.equal(places.length, Object.keys(graph.nodes).length);
  for (const [name, [x, y]] of places) {
    for (const [other, [left, top]] of places) {
      const covers = Math.abs(left - x) < BOX.width && top >= y &&
        top < y + heightOf(graph.nodes[name]) + BOX.below;
      assert(name === other || !covers, `${other} covers ${name}`);
    }
  }
}

Deno.test("every new node but a source works at once, with its defaults spelled out", async () => {
  const previews = new Previews(denoHost(), CATALOGUE, ROOT, 1);
  for (const node of CATALOGUE.values().filter(({ role }) => role !== "source")) {
    const document = hills();
    if (node.name === "lines") document.nodes.map = { type: "water", input: "land" };
    const name = addWithDefaults(document, node, { after: "map", graphName: "g.json" });
    graphOf(document, ROOT, CATALOGUE);
    const preview = previews.heights({ document, node: name, detail: "coarse" });
    const needs =
      { "reproject": /where it lies/, "select-erosion": /must follow erode/ }[node.name];
    await (needs ? assert.rejects(preview, needs) : preview);
    for (const [key, option] of Object.entries(node.options)) {
      if (option.default !== undefined) assert(key in document.nodes[name].options, key);
    }
    const branches = /^(water|select-.*)$/.test(node.name);
    const between = !branches && (node.role === "filter" || node.role === "reshaper");
    assert.equal(document.nodes.map.input, between ? name : "land");
  }
});

Deno.test("inserting and removing a node change wires, and no word that only looks like one", () => {
  const graph = {
    nodes: {
      max: { type: "noise" },
      mix: { type: "blend", input: "max", options: { with: "max", mode: "max" } },
      out: { type: "splat", input: "mix", options: { layer: ["max", "mix", "max"] } },
    },
  };
  const before = structuredClone(graph);
  assert.equal(insertAfter(graph, "max", "blur"), "blur");
  assert.deepEqual(graph.nodes.mix.options, { with: "blur", mode: "max" });
  assert.deepEqual(graph.nodes.out.options.layer, ["blur", "mix", "blur"]);
  removeNode(graph, "blur");
  assert.deepEqual(graph, before);
  removeNode(graph, "max");
  assert.deepEqual(graph.nodes.mix, { type: "blend", options: { mode: "max" } });
  assert.deepEqual(graph.nodes.out.options.layer, ["mix"]);
});

Deno.test("boxes are laid out apart, with every wire running to the right", async () => {
  const recipes = ["alpine", "canyon", "desert", "island", "rescue"]
    .map((name) => readJson(join(ROOT, `examples/recipes/${name}.json`)));
  const random = randomFrom(1);
  const tangles = Array.from({ length: 30 }, () => ({
    nodes: Object.fromEntries(Array.from({ length: 20 }, (_, n) => {
      const earlier = () => `n${Math.floor(random() * n)}`;
      const blend = { type: "blend", input: earlier(), options: { with: earlier() } };
      return [`n${n}`, n === 0 || random() < 0.3 ? { type: "noise" } : blend];
    })),
  }));
  for (const graph of [...await Promise.all(recipes), ...tangles]) {
    assertApart(graph);
    const places = placesOf(graph);
    for (const [name, node] of Object.entries(graph.nodes)) {
      for (const { from } of portsOf(node)) {
        assert(!from || places.get(from)[0] < places.get(name)[0]);
      }
    }
    assertApart({ ...graph, view: { boxes: { [Object.keys(graph.nodes)[0]]: [200, 10] } } });
  }
  assertApart({ nodes: { a: { type: "blur", input: "b" }, b: { type: "blur", input: "a" } } });
});

Deno.test("every slider rises through allowed values, and reaches its default", () => {
  for (const { name, options } of CATALOGUE.values()) {
    for (const [key, option] of Object.entries(options).filter(([, o]) => o.kind === "number")) {
      const { steps, valueAt, placeOf } = sliderScaleOf(
        option.schema.anyOf?.[0] ?? option.schema,
        option.unit,
        option.default,
      );
      const label = `${name} ${key}`;
      assert(steps >= 8 && steps <= 1000, `${label}: ${steps} steps`);
      for (let place = 0; place <= steps; place++) {
        const value = valueAt(place);
        assert.notEqual(option.accept(value, key), undefined, `${label}: ${value}`);
        assert.equal(placeOf(value), place, label);
        assert(place === 0 || value > valueAt(place - 1), label);
      }
      const place = placeOf(option.default ?? valueAt(0));
      assert(place >= 0 && place <= steps, label);
    }
  }
  const metres = sliderScaleOf({ minimum: 0.001, maximum: 1e9 }, "m", 400);
  assert(Math.abs(metres.placeOf(400) / metres.steps - 0.5) < 0.1);
});

Deno.test("the drawn curve is the one that the engine follows", () => {
  const random = randomFrom(2);
  for (let trial = 0; trial < 200; trial++) {
    const points = Array.from(
      { length: 2 + trial % 6 },
      () => [random(), Math.round(5 * random()) / 5],
    )
      .sort(([a], [b]) => a - b);
    const curve = monotoneCubic(points);
    for (const span of bezierSpans(points)) {
      const t = random(),
        weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
      const [x, y] = [0, 1].map((axis) =>
        span.reduce((sum, p, k) => sum + weights[k] * p[axis], 0)
      );
      assert(Math.abs(curve(x) - y) < 1e-9);
    }
  }
});
