import { terrainOf } from "../../lib/engine/node.ts";
import { erode, noise, write } from "../../mod.ts";
import { withLines } from "./made_lines.ts";
import { placed, roughMap } from "./maps.ts";

/** One of each kind, on a map of about 100 m. */
export const SHAPES = [
  { line: [[5, 5], { x: 80, y: 70, width: 14 }, [9, 130]], width: 5, smooth: true },
  { point: [60, 30], width: 11 },
  { polygon: [[-9, 40], [50, 51], [44, 90], [12, 99]], holes: [[[9, 60], [30, 62], [20, 80]]] },
];

/** Options that a node cannot do without, or that reach code which its defaults do not. */
const CASES = {
  "blend": (map) => {
    const other = (holes) => roughMap(map.width, map.height, { seed: 5, holes, cell: map.cell });
    return [{ with: other(0.1) }, { with: other(0.004), feather: 11 }];
  },
  "blur": () => [{}, { radius: 9 }, { radius: 0.4 }],
  "cellular": () =>
    ["distance", "edges", "flat", "craters", "dunes"].map((kind) => ({ kind, spacing: 9 })),
  "clamp": () => [{ min: -3.3, max: 11 }, { min: 90 }],
  "clip": () => [{ shapes: SHAPES }],
  "contours": () => [{ interval: 15 }, { interval: 20, format: "geojson" }],
  "crop":
    () => [{ from: [5, 7], to: [60, 50], units: "cells" }, { size: [40, 50], units: "metres" }],
  "curve": () => [{ preset: "dune" }, { points: "0:0.2,0.3:0.9,1:0.5" }],
  "despike": () => [{}, { threshold: 1 }],
  "flatten": () => {
    const strokes = [{ points: [[5, 5], [80, 70], [9, 130]], radius: 4 }, {
      points: [[60, 30]],
      radius: 9,
    }];
    return [{ strokes }, { strokes, height: -40, bank: 0 }, { shapes: SHAPES }];
  },
  "destep": () => [{ step: 2 }],
  "erode": () => [{ seaLevel: 2, spacing: 30, style: "glacial" }, {
    style: "arid",
    hardness: roughMap(30, 20),
    lakes: SHAPES.slice(1),
  }],
  "fill-holes": () => [{}, { voidsOnly: true }, { maxArea: 7 }],
  "flip": () => [{ axis: "x" }, { axis: "y" }],
  "flyby": () => ["layers", "flight", "orbit"].map((camera) => ({ camera, frames: 8, page: 48 })),
  "draw": () => [{ page: [400, 250] }, { page: [700, 400], style: "lines", format: "png" }],
  "levels": () => [{}, { from: [0, 9], gamma: 2, to: [300.1, -20.3] }],
  "lines": () => [{}, { format: "geojson", tolerance: 1 }],
  "mesh": () => [{ maxError: 4 }, { style: "slabs", format: "obj", layers: 9 }],
  "pad": ({ width, height }) => [
    { size: [width + 40, height + 9], fill: "edge" },
    { size: [width + 3, height + 70], level: 90 },
    { size: [width + 70, height], fill: "holes" },
  ],
  "raise": () => [{ shapes: SHAPES }, { shapes: SHAPES, height: -9, absolute: true }],
  "reproject":
    () => [{ crs: "EPSG:4326" }, { crs: "EPSG:32634", cell: 5 }, { crs: "EPSG:3857", cell: 0.5 }],
  "read": async (map) => [{ file: await write(map, { format: "png" }) }],
  "resample":
    () => [{ size: [29, 17] }, { size: [131, 20] }, { size: [90, 140] }, { size: [70, 55] }],
  "road": () => [
    { shapes: SHAPES, maxGrade: 30, tooSteep: "build", seaLevel: -5, route: false },
    { shapes: [{ line: [[5, 5], [40, 50]] }], route: true, maxGrade: 300, tooSteep: "skip" },
  ],
  "river": () => [{ shapes: SHAPES }, { shapes: SHAPES, width: 1, meander: 1, seaLevel: 2 }],
  "rotate": () => [90, 180, 270, 31].map((angle) => ({ angle })),
  "scale": () => [{ extent: 33 }],
  "render": () => [{ page: 48 }, { page: 48, style: "slabs", layers: 9 }],
  "scatter":
    () => [{ spacing: 6 }, { spacing: 9, density: noise(), seaLevel: 0, format: "geojson" }],
  "shade": () => [{}, { shadows: true, occlusion: true, seaLevel: 40, altitude: 10 }],
  "select-flow": () => [{}, { min: 200, width: 5, seaLevel: -5 }],
  "select-shapes": () => [0, 9].map((falloff) => ({ shapes: SHAPES, falloff, built: undefined })),
  "smooth": () => [{}, { neighborhood: 9 }, { neighborhood: 500 }],
  "smooth-brush": () => [{ strokes: [{ points: [[5, 5], [80, 70]], radius: 14 }], shapes: SHAPES }],
  "smooth-curvature": () => [{}, { threshold: 1, iterations: 13 }],
  "albedo": (map) => [{ preset: "alpine", seaLevel: 40, layer: [map], colours: "tan/red" }],
  "splat": (map) => [{ layer: [map, roughMap(30, 20)] }],
  "stamp": () => [
    { with: roughMap(30, 20, { seed: 5, holes: 0.004 }), at: [40, 50], width: 90, angle: 31 },
    { with: roughMap(150, 170), at: [90, 5], width: 40, mode: "max" },
  ],
  "terrace": () => [{}, { step: 0.7, riser: 0 }],
  "tileable": () => [{}, { repeatEdge: true, keepMiddle: true, margin: 0.5 }],
  "talus": () => [{ iterations: 9 }, { angle: 60, iterations: 25 }],
  "water": () => [{ catchment: 90, seaLevel: -5 }, { lakeArea: 0, width: 9, inland: "lake" }],
  "write": () => [{ format: "png" }, { format: "r32" }],
};

/** What an output is given in place of a map: for `lines`, a step that makes some. */
export function inputFor({ name }, map) {
  const points = [[5, 5, 3, 0], [80, 70, 4, 2], [9, 100, 4, 9]];
  return name === "lines" ? withLines(map, [{ points }]) : map;
}

/** A node's terrain of a map, which is first given a place, or eroded, if the node needs that. */
export function terrainFor(node, options, map) {
  if (node.name === "lines") return terrainOf(node, options, inputFor(node, map));
  if (node.name === "select-erosion") return terrainOf(node, options, erode(map));
  if (node.name !== "reproject" || !map?.data) return terrainOf(node, options, map);
  const transform = [600_000, map.cell[0], 0, 5_000_000, 0, -map.cell[1]];
  return terrainOf(node, options, placed(map, transform, 32633));
}

/** Whether a node is meant to make holes, as where no part of its input lies on a cell. */
export function makesHoles({ name }, { angle, fill }) {
  return /^(reproject|clip|water)$/.test(name) || (name === "rotate" && angle % 90 !== 0) ||
    (name === "pad" && fill === "holes");
}

/** Options to try a node with: its cases above or its defaults, and random changes to them. */
export async function casesOf(node, map, random) {
  const cases = await CASES[node.name]?.(map) ?? [{}];
  if (node.role === "source" || node.role === "output") return cases;
  return [...cases, ...[...cases, cases[0]].map((given) => vary(node, given, map, random))];
}

/** Each of a node's cases with one number, or pair of numbers, at a limit or far toward none. */
export async function limitCasesOf(node, map) {
  const [base] = await CASES[node.name]?.(map) ?? [{}];
  return Object.entries(node.options).flatMap(([name, { kind, schema }]) => {
    const limits = kind === "pair" ? schema.anyOf?.[0] ?? schema.items : schema;
    if (!["number", "integer"].includes(limits.type)) return [];
    const { minimum, exclusiveMinimum, maximum = Number.MAX_VALUE } = limits;
    const least = minimum ?? (exclusiveMinimum ?? -Number.MAX_VALUE) + Number.MIN_VALUE;
    const between = limits.type === "number" ? [Number.MIN_VALUE, 1e-160, 1e-30, 1e30] : [];
    const ends = [...new Set([least, maximum, ...between.filter((v) => v > least && v < maximum)])];
    const values = kind === "pair"
      ? ends.flatMap((end) => [[end, end], [0, end], [end, 1], [end, maximum]])
      : ends;
    return values.map((value) => ({ ...base, [name]: value }));
  });
}

function vary(node, given, map, random) {
  let options = given;
  for (const [name, option] of Object.entries(node.options)) {
    const { enum: choices, type } = option.schema;
    const scaled = (option.default || 1) * 4 ** (2 * random() - 1.2);
    const value = choices
      ? choices[Math.floor(random() * choices.length)]
      : { integer: Math.round(scaled), number: scaled, boolean: random() < 0.5 }[type];
    if (name in given || value === undefined) continue;
    try {
      terrainOf(node, { ...options, [name]: value }, map);
      options = { ...options, [name]: value };
    } catch {
      // The value is out of limits, or does not go with the other options.
    }
  }
  return options;
}
