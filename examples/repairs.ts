// One map with four kinds of damage, a row each, and a column for each step that might mend it.
// It prints how far each result is from the sound map, as an RMS in metres.
import { blur, build, heightmap, levels, mountains, shade, type Terrain } from "../mod.ts";
import { denoise, despike, destep, fillHoles, smooth, smoothCurvature } from "../mod.ts";

const [side, gap] = [104, 4];
const peaks = mountains({ seed: 2 }).pipe(levels, { to: [0, 18] }).pipe(blur, { radius: 1 });
const { data: ground } = await build(peaks, { size: side });

let state = 1;
const random = () => (state = state * 48271 % 2147483647) / 2147483647;
const cliff = ground.map((h, k) => h + (k % side + Math.floor(k / side) / 3 > 80 ? 10 : 0));
const inHole = (k: number) => Math.hypot(k % side % 35 - 17, Math.floor(k / side) % 35 - 17) < 4;
const damages = {
  terraces: [ground, ground.map(Math.round)],
  noise: [cliff, cliff.map((h) => h + 0.6 * (random() - 0.5))],
  spikes: [ground, ground.map((h) => h + (random() < 0.005 ? random() < 0.5 ? 20 : -20 : 0))],
  holes: [ground, ground.map((h, k) => inHole(k) ? NaN : h)],
};
const steps: Record<string, (map: Terrain) => Terrain> = {
  "damaged": (map) => map,
  "smooth": smooth,
  "blur": blur,
  "smooth-curvature": smoothCurvature,
  "destep": destep,
  "denoise": denoise,
  "despike": despike,
  "fill-holes": fillHoles,
};

// Holes between the panels come out transparent.
const [width, height] = [steps, damages].map((all) => Object.keys(all).length * (side + gap) - gap);
const data = new Float32Array(width * height).fill(NaN);
const errors: Record<string, Record<string, number>> = {};
for (const [row, [damage, [sound, damaged]]] of Object.entries(damages).entries()) {
  for (const [column, [name, step]] of Object.entries(steps).entries()) {
    const map = await build(step(heightmap({ width: side, height: side, data: damaged })));
    const squares = map.data.reduce((sum, h, k) => sum + (h - sound[k]) ** 2, 0);
    (errors[damage] ??= {})[name] = Number(Math.sqrt(squares / side ** 2).toFixed(3));
    const corner = (row * width + column) * (side + gap);
    for (let y = 0; y < side; y++) {
      data.set(map.data.subarray(y * side, (y + 1) * side), corner + y * width);
    }
  }
}
console.table(errors);
await shade(heightmap({ width, height, data }), "repairs.png", { palette: "grey" });
