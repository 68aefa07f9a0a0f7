import { levels, noise, raise, river } from "../../mod.ts";
import { randomFrom } from "../support/maps.ts";
import { medians, row, stepTime } from "./measure.ts";
import { sixOctaves } from "./simplex.ts";

export default async function () {
  const random = randomFrom(1), ground = levels(noise({ wavelength: 1500 }), { to: [0, 80] });
  const across = (count, shake) => [{
    line: Array.from({ length: count }, (_, n) => {
      const t = n / (count - 1);
      return [100 + 1850 * t, 1024 + 500 * Math.sin(7 * t) + shake * random()];
    }),
  }];
  const small = Array.from({ length: 10_000 }, () => {
    const [x, y] = [2048 * random(), 2048 * random()];
    return { line: [[x, y], [x + 12 * random(), y + 12 * random()]] };
  });
  const jobs = {
    "raise of a ridge over a third of the map": raise(ground, {
      shapes: across(40, 0),
      width: 500,
    }),
    "raise of that ridge in 100,000 shaky points": raise(ground, {
      shapes: across(1e5, 1),
      width: 500,
    }),
    "raise of 10,000 small ridges": raise(ground, { shapes: small, width: 10 }),
    "river across the map in 100,000 shaky points": river(ground, { shapes: across(1e5, 1) }),
    "river of 10,000 small lines": river(ground, { shapes: small, width: 1 }),
  };
  const timed = (terrain) => () => stepTime(terrain, { size: 2048, threads: 2 });
  const [peer, ...times] = await medians([sixOctaves, ...Object.values(jobs).map(timed)], 3);
  Object.keys(jobs).forEach((work, n) =>
    row(`${work} at 2048² / six octaves of simplex-noise`, times[n], peer, "ms")
  );
}
