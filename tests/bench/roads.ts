import { build, erode, levels, noise, road } from "../../mod.ts";
import { medians, row, timeOf } from "./measure.ts";
import { sixOctaves } from "./simplex.ts";

const WORLD = { size: 2048, cell: 2 }, EXTENT = 4096;

/** 9,940 streets between the crossings of a crooked grid of 71 × 71, and 60 stubs. */
function streets() {
  const corner = (i, j) => [
    60 + 56 * i + 9 * Math.sin(1.3 * j + i),
    60 + 56 * j + 9 * Math.cos(1.7 * i + j),
  ];
  const shapes = [];
  for (let a = 0; a <= 70; a++) {
    for (let b = 0; b < 70; b++) {
      shapes.push({ line: [corner(a, b), corner(a, b + 1)] });
      shapes.push({ line: [corner(b, a), corner(b + 1, a)] });
    }
    if (a < 60) shapes.push({ line: [corner(a, 70), corner(a, 71)] });
  }
  return shapes;
}

/** One line of 10,000 segments, which winds in to the map's middle. */
function spiral() {
  const line = Array.from({ length: 10_001 }, (_, n) => {
    const radius = 0.48 * EXTENT * Math.sqrt(1 - n / 10_100), angle = radius / 16;
    return [EXTENT / 2 + radius * Math.cos(angle), EXTENT / 2 + radius * Math.sin(angle)];
  });
  return [{ line }];
}

/** The jobs, by name. */
export async function roadJobs() {
  const ground = (top) => noise({ wavelength: 1400 }).pipe(levels, { to: [0, top] });
  const hills = await build(ground(70), WORLD), mountains = await build(erode(ground(700)), WORLD);
  const across = [{ line: [[200, 300], [3800, 3700]] }];
  return {
    "a network of 10,000 streets": road(hills, { shapes: streets() }),
    "a line of 10,000 segments": road(hills, { shapes: spiral() }),
    "a route across eroded mountains": road(mountains, { shapes: across, route: true }),
  };
}

export default async function () {
  const jobs = Object.entries(await roadJobs());
  const [peer, ...times] = await medians([
    sixOctaves,
    ...jobs.map(([, terrain]) => () => timeOf(() => build(terrain, { threads: 2 }))),
  ], 3);
  jobs.forEach(([name], n) => {
    row(`road at 2048², ${name} / six octaves of simplex-noise`, times[n], peer, "ms");
  });
}
