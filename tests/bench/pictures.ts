import { draw, noise, shade } from "../../mod.ts";
import { randomFrom } from "../support/maps.ts";
import { medians, row } from "./measure.ts";

export default async function () {
  const random = randomFrom(1);
  const line = Array.from({ length: 100_000 }, (_, k) => [
    100 + 0.018 * k + 80 * Math.sin(k / 900) + random(),
    1024 + 800 * Math.sin(k / 9000) + random(),
  ]);
  const timed = (output, options) => async () => {
    const start = performance.now();
    await output(noise(), { size: 2048, threads: 2, ...options });
    return performance.now() - start;
  };
  for (const [name, output] of Object.entries({ shade, draw })) {
    const [bare, thin, wide] = await medians(
      [undefined, [{ line }], [{ line, width: 200 }]].map((shapes) => timed(output, { shapes })),
      3,
    );
    row(`${name} at 2048² with a track of 100,000 points / without`, thin, bare, "ms");
    row(`${name} at 2048² with that track 200 cells wide / without`, wide, bare, "ms");
  }
}
