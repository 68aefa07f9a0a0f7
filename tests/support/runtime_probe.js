// Jobs that are run in each runtime, and compared. It is plain JavaScript, and is handed the library.

const WORLD = { size: [150, 110], cell: [2, 3], seed: 3 };
const STROKES = [{ points: [[5, 5], [180, 170], [9, 230]], radius: 9 }];

const SHAPES = [{ polygon: [[20, 9], [280, 60], [200, 300], [9, 200]], smooth: true }];

const FORMATS = [
  ...["png", "png8", "terrain-rgb", "terrarium", "tiff", "r8", "r16", "raw", "r32"],
  ...["exr", "asc", "hf2", "hfz", "npy"],
];

const SHAPE_FILES = [
  '{"type": "LineString", "coordinates": [[20, 20], [150, 90]]}',
  '<gpx><rte><rtept lon="20" lat="20"/><rtept lon="150" lat="80"/></rte></gpx>',
  '<svg viewBox="0 0 9 9"><path transform="rotate(17)" d="M4 1a3 2 33 1 1 2 2s1 1 2 0z"/></svg>',
].map((text) => ({ shapes: new TextEncoder().encode(text) }));

const casesIn = (d) => ({
  blend: ["mix", "multiply"].map((mode) => ({ mode, with: d.noise() })),
  blur: [{}, { radius: 12 }],
  cellular: ["distance", "edges", "flat"].map((kind) => ({ kind })),
  clamp: [{ min: 50, max: 200 }],
  clip: [{ shapes: SHAPES }],
  contours: [{ format: "svg" }],
  crop: [{ from: [5, 7], to: [60, 50], units: "cells" }],
  curve: [{ preset: "dune" }],
  destep: [{ step: 4 }],
  draw: [{ format: "svg", page: [300, 200] }, { format: "png", page: [300, 200] }],
  erode: [{}, { seaLevel: 60 }],
  flatten: [{ strokes: STROKES, shapes: SHAPES }],
  flip: [{ axis: "x" }],
  flyby: ["gif", "png"].map((format) => ({ format, frames: 2, page: 48 })),
  levels: [{ to: [0, 9], gamma: 2.2 }],
  lines: [{}, { format: "geojson" }],
  mesh: [{}, { format: "stl" }, { format: "obj" }],
  noise: ["fbm", "ridged", "billow"].map((kind) => ({ kind })),
  pad: [{ size: [170, 140] }],
  raise: [{ shapes: [...SHAPES, { line: [[5, 5], [180, 170], [9, 230]] }] }],
  reproject: [{ crs: "EPSG:4326" }, { crs: "EPSG:3035" }],
  resample: [{ size: [29, 17] }, { size: [300, 200] }],
  road: [false, true].map((route) => ({
    shapes: [{ line: [[20, 20], [150, 90], [60, 200]], smooth: true }],
    maxGrade: 40,
    tooSteep: "build",
    route,
  })),
  river: [{ shapes: [{ line: [[5, 5], [180, 170], [9, 230]] }], width: 6 }],
  rotate: [{ angle: 90 }, { angle: 31 }],
  scale: [{ extent: 33 }],
  scatter: [{ spacing: 9, density: d.noise() }],
  selectAspect: [{ direction: 30 }],
  selectHeight: [{ min: 100 }],
  selectShapes: [...SHAPE_FILES, { shapes: SHAPES, falloff: 9 }],
  selectSlope: [{ min: 20 }],
  render: [{ page: 48 }, { page: 48, style: "bars" }],
  shade: [{}, { shadows: true, occlusion: true }],
  smoothBrush: [{ strokes: STROKES }],
  albedo: [{}, { seaLevel: 100, layer: [d.noise()], colours: "tan/red" }],
  splat: [{ layer: [d.noise(), d.gradient()] }],
  stamp: [{ with: d.noise(), at: [140, 150], width: 200, angle: 31, mode: "max" }],
  upres: [{ factor: 3 }],
  waves: [{}, { direction: 33, skew: 0.6 }],
  write: [],
});

export function base64(array) {
  // Engines give NaN different bits.
  if (array instanceof Float32Array) array = array.map((h) => Number.isNaN(h) ? NaN : h);
  const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  let text = "";
  for (let k = 0; k < bytes.length; k += 4096) {
    text += String.fromCharCode.apply(null, bytes.subarray(k, k + 4096));
  }
  return btoa(text);
}

/** Hills with holes, from plain arithmetic, so that every engine starts from the same heights. */
function hills(d, { size: [width, height], cell, seed }) {
  const wave = (t) => (t = t % 2 - 1, 4 * t * (1 - Math.abs(t)));
  const data = Float32Array.from({ length: width * height }, (_, k) => {
    const x = k % width, y = Math.floor(k / width), grain = (k + seed) * k % 7919 / 7919;
    const ground = 150 + 90 * wave(x / 41 + seed) * wave(y / 29) + 20 * wave((x + 2 * y) / 17);
    return k * 7919 % 997 < 3 ? NaN : ground + grain + (k % 1013 ? 0 : 90);
  });
  return d.heightmap({ width, height, cell, data });
}

function placed(d, { width, height, cell, data }) {
  const transform = [600_000, cell[0], 0, 5_000_000, 0, -cell[1]];
  const geo = { transform, crs: { geographic: false, epsg: 32633 } };
  return new d.Heightmap({ width, height, cell, geo }, data, false);
}

/**
 * Two blocks of eroded terrain, and the threads that each of its steps took. A wider spacing adds
 * coarser levels, at several times the cost.
 */
export async function eroded({ build, erode, noise }, spacing = 4) {
  let threads;
  const onReport = ({ steps }) => threads = steps.map((step) => step.threads);
  const { data } = await build(erode(noise({ wavelength: 30 }), { spacing }), {
    endless: true,
    region: { x: 128, y: 0, width: 256, height: 128 },
    threads: 2,
    onReport,
  });
  return { heights: base64(data), threads };
}

/** The heights from each node, and the bytes from each output. */
export async function everyNode(d, world = WORLD) {
  const heights = {}, files = {}, input = hills(d, world), cases = casesIn(d), threads = 2;
  const inputs = { reproject: placed(d, input), selectErosion: d.erode(input) };
  inputs.lines = d.water(input, { seaLevel: 100 });
  for (const [name, node] of Object.entries(d).sort(([a], [b]) => a < b ? -1 : 1)) {
    const role = node.definition?.role;
    if (!role || role === "source") continue;
    for (const [k, options] of (cases[name] ?? [{}]).entries()) {
      const label = `${name} ${k}`;
      if (role === "output") {
        files[label] = base64(await node(inputs[name] ?? input, { ...options, threads }));
      } else {
        const [terrain, grid] = role === "generator"
          ? [node(options), world]
          : [node(inputs[name] ?? input, options), { seed: world.seed }];
        heights[label] = base64((await d.build(terrain, { ...grid, threads })).data);
      }
    }
  }
  return { heights, files };
}

/** A file in each format, and the heights that it reads back as. */
export async function everyFormat(d) {
  const heights = {}, files = {}, input = d.fillHoles(hills(d, WORLD));
  for (const format of FORMATS) {
    const bytes = await d.write(input, { format, threads: 2 });
    const options = /^r/.test(format) ? { format, size: WORLD.size } : { format };
    heights[format] = base64((await d.build(d.read(bytes, options), { threads: 2 })).data);
    files[format] = base64(bytes);
  }
  return { heights, files };
}

/** The heights from a node of the user's that has the name of one of Drumlin's. */
export async function namesake(d) {
  const options = {}, url = import.meta.url;
  const own = d.filter({ name: "invert", url, summary: "", options, cell: () => 5 });
  return [...new Set((await d.build(own(d.noise()), { size: 64, threads: 2 })).data)];
}

export async function everything(d) {
  return {
    eroded: await eroded(d, 8),
    nodes: await everyNode(d),
    formats: await everyFormat(d),
    namesake: await namesake(d),
  };
}
