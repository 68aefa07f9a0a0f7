// One noisy map, and the three smoothers on it. From the left: the map, `smooth`,
// `smooth-gradient` and `smooth-curvature`.
import { blend, build, heightmap, levels, mountains, noise, shade } from "../mod.ts";
import { smooth, smoothCurvature, smoothGradient } from "../mod.ts";

const peaks = mountains({ seed: 2 }).pipe(levels, { to: [0, 45] });
const grit = noise({ wavelength: 3, octaves: 2 }).pipe(levels, { to: [0, 1.2] });
const noisy = blend(peaks, { with: grit, mode: "add" });

const panels = [
  noisy,
  smooth(noisy, { neighborhood: 3 }),
  smoothGradient(noisy, { threshold: 25 }),
  smoothCurvature(noisy, { threshold: 10 }),
];

// Holes between the panels come out transparent.
const [side, gap] = [160, 6];
const width = panels.length * (side + gap) - gap;
const data = new Float32Array(width * side).fill(NaN);
for (const [n, panel] of panels.entries()) {
  const map = await build(panel, { size: side });
  for (let y = 0; y < side; y++) {
    data.set(map.data.subarray(y * side, (y + 1) * side), y * width + n * (side + gap));
  }
}
await shade(heightmap({ width, height: side, data }), "smoothers.png", { palette: "grey" });
