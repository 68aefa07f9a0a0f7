import {
  blur,
  build,
  clamp,
  heightmap,
  invert,
  levels,
  noise,
  smooth,
  smoothCurvature,
  smoothGradient,
} from "../../mod.ts";
import { randomFrom } from "../support/maps.ts";
import { assertSameWork, medians, row, startTable, stepTime, timeOf } from "./measure.ts";
import { besideOpenCV } from "./opencv.ts";
import { sixOctaves } from "./simplex.ts";

const SIDE = 4096;

/** The order of updates that the manual gives, on whole arrays of float32. */
const RELAX = `
def around(p): return p[1:-1, :-2], p[1:-1, 2:], p[:-2, 1:-1], p[2:, 1:-1]
def look(p, curvature):
    h, (w, e, n, s), limit = p[1:-1, 1:-1], around(p), np.float32(np.radians(10))
    if curvature:
        bend = lambda a, b: abs(np.arctan(b - h) - np.arctan(h - a)) > limit
        over = bend(w, e) | bend(n, s)
    else:
        steep = lambda a: abs(a - h) > np.tan(limit)
        over = steep(w) | steep(e) | steep(n) | steep(s)
    x, y = w + e, n + s
    mean = (x + y) / 4
    mean[[0, -1]], mean[:, [0, -1]] = x[[0, -1]] / 2, y[:, [0, -1]] / 2
    return over & ~np.isnan(mean), mean
def relax(a, curvature):
    p = np.pad(a, 1, constant_values=np.nan)
    h = p[1:-1, 1:-1]
    over, mean = look(p, curvature)
    out = np.nan_to_num(abs(h - mean))
    for other in around(np.pad(out, 1)): over &= out > other
    np.copyto(h, mean, where=over)
    even = np.indices(a.shape).sum(0) % 2 == 0
    for half in [even, ~even] * 10:
        over, mean = look(p, curvature)
        np.copyto(h, mean, where=over & half)
    return h`;

export default async function () {
  await using peer = await besideOpenCV(SIDE);
  await peer.time(RELAX);
  const { map } = peer, random = randomFrom(8);
  const holed = heightmap({ width: SIDE, height: SIDE, data: map.data.slice() });
  for (let n = 0; n < 100; n++) holed.data[Math.floor(random() * SIDE * SIDE)] = NaN;

  const secondTable = [];

  /** Measures a step: against its peer, on one thread, and with holes. Gives its time. */
  async function compare(work, step, peerName, code, peerRounds = 7) {
    // The steps before it have touched the memory, as Python has too.
    const [solid, holey] = [map, holed].map((input) => step(clamp(clamp(input))));
    // Idle workers end, and new ones compile a kernel again, so each time follows an untimed run.
    const warm = (terrain, threads) => async () => {
      await build(terrain, { threads, onReport() {} });
      return stepTime(terrain, { threads });
    };
    let left = peerRounds + 1, last;
    const [two, one, withHoles, theirs] = await medians([
      warm(solid, 2),
      warm(solid, 1),
      warm(holey, 2),
      async () => last = left-- > 0 ? await peer.time(code) : last,
    ]);
    row(`${work} / ${peerName}`, two, theirs, "ms");
    secondTable.push([`${work}: one thread / two`, one, two]);
    secondTable.push([`${work}: 100 holes / none`, withHoles, two]);
    return two;
  }

  const times = [];
  for (const radius of [1, 64]) {
    const step = (input) => smooth(input, { neighborhood: radius }), side = 2 * radius + 1;
    const code = `cv2.blur(a, (${side}, ${side}), b)`;
    times.push(await compare(`\`smooth\`, radius ${radius}`, step, "`cv2.blur`", code));
    // With no one to read the report, a step counts nothing, and so does just what OpenCV does.
    const [twice, tenTimes] = [2, 10].map((count) => Array(count).fill().reduce(step, map));
    const [bare, theirs] = await medians([
      async () => (await timeOf(() => build(tenTimes)) - await timeOf(() => build(twice))) / 8,
      () => peer.time(code),
    ]);
    row(`\`smooth\`, radius ${radius}, no report / \`cv2.blur\``, bare, theirs, "ms");
    assertSameWork("smooth", (await build(step(map))).data, await peer.smoothed(radius), 1e-3);
  }
  row("`smooth`: radius 64 / radius 1", times[1], times[0], "ms");
  const [cold] = await medians([async () => {
    await new Promise((resolve) => setTimeout(resolve, 300));
    return stepTime(smooth(clamp(clamp(map))), { threads: 2 });
  }]);
  row("`smooth`, radius 1: on a new worker / on one that has run it", cold, times[0], "ms");

  for (const radius of [2, 8, 32]) {
    const step = (input) => blur(input, { radius });
    const code = `cv2.GaussianBlur(a, (0, 0), ${radius}, b)`;
    await compare(`\`blur\`, σ = ${radius}`, step, "`cv2.GaussianBlur`", code);
    // Ours is not an exact Gaussian, so it is judged against how far the blur moves the ground.
    const [ours, theirs] = [(await build(step(map))).data, await peer.result("b")];
    const off = distance(ours, theirs) / distance(map.data, theirs);
    if (!(off < 0.05)) throw new Error(`blur is off by ${off} of its effect`);
  }

  for (const [step, curvature] of [[smoothGradient, "False"], [smoothCurvature, "True"]]) {
    const work = `\`${step.definition.name}\`, 10 iterations`;
    await compare(work, step, "NumPy", `b = relax(a, ${curvature})`, 0);
    // A cell within float32's rounding of the threshold may go either way.
    assertSameWork(work, (await build(step(map))).data, await peer.result("b"), 1e-3, 0.01);
  }

  const [two, one, simplex] = await medians([
    () => stepTime(noise({ wavelength: 256 }), { size: SIDE, threads: 2 }),
    () => stepTime(noise({ wavelength: 256 }), { size: SIDE, threads: 1 }),
    () => sixOctaves(SIDE),
  ], 3);
  row("six-octave `noise` / simplex-noise, one thread", two, simplex, "ms");
  secondTable.push(["six-octave `noise`: one thread / two", one, two]);

  const ready = smooth(smooth(map));
  const single = levels(ready, { to: [10, 400] });
  const five = single.pipe(clamp, { min: 20 }).pipe(invert).pipe(levels, { to: [0, 100] })
    .pipe(clamp, { max: 90 });
  const [chain, alone] = await medians([
    () => stepTime(five, { threads: 2 }, 5),
    () => stepTime(single, { threads: 2 }),
  ]);
  row("`levels clamp invert levels clamp` / `levels`", chain, alone, "ms");

  startTable("The same steps on one thread, and with holes:");
  for (const times of secondTable) row(...times, "ms");
}

function distance(a, b) {
  return Math.sqrt(a.reduce((sum, height, k) => sum + (height - b[k]) ** 2, 0));
}
