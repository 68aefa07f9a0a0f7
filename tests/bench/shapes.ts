import { constant, flatten, selectShapes } from "../../mod.ts";
import { randomFrom } from "../support/maps.ts";
import { randomRing } from "../support/rings.ts";
import { medians, row, stepTime } from "./measure.ts";
import { sixOctaves } from "./simplex.ts";

export default async function () {
  const random = randomFrom(1);
  const plots = Array.from({ length: 10_000 }, () => (
    { polygon: randomRing(random, [2048 * random(), 2048 * random()], 8, 5) }
  ));
  const coast = [{ polygon: randomRing(() => 0.99 + random() / 100, [1024, 1024], 1000, 100_000) }];
  const jobs = {
    "flatten of 10,000 polygons": flatten(constant(), { shapes: plots }),
    "select-shapes of a coast of 100,000 points, with a falloff of 50 cells": selectShapes(
      constant(),
      {
        shapes: coast,
        falloff: 50,
      },
    ),
  };
  const timed = (terrain) => () => stepTime(terrain, { size: 2048, threads: 2 });
  const [peer, ...times] = await medians([sixOctaves, ...Object.values(jobs).map(timed)], 3);
  Object.keys(jobs).forEach((work, n) =>
    row(`${work} at 2048² / six octaves of simplex-noise`, times[n], peer, "ms")
  );
}
