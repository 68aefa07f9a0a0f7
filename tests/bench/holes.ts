import { blur, build, fillHoles, levels, noise } from "../../mod.ts";
import { randomFrom } from "../support/maps.ts";
import { medians, row, stepTime } from "./measure.ts";

const SIDE = 4096;

export default async function () {
  const ground = () => build(noise().pipe(levels, { to: [0, 500] }), { size: SIDE });
  const [solid, holed] = [await ground(), await ground()];
  cutTenth(holed.data);
  const [filling, blurring] = await medians([
    () => stepTime(fillHoles(holed), { threads: 2 }),
    () => stepTime(blur(solid), { threads: 2 }),
  ], 5);
  row("`fill-holes`, a tenth missing / `blur` with none", filling, blurring, "ms");
}

/** Half in discs of radius 3 to 200, and half in scattered cells. */
function cutTenth(data) {
  const random = randomFrom(1);
  let missing = 0;
  const cut = (k) => {
    if (!Number.isNaN(data[k])) missing++;
    data[k] = NaN;
  };
  while (missing < data.length / 20) {
    const radius = Math.round(3 * (200 / 3) ** random());
    const [x, y] = [0, 0].map(() => radius + Math.floor(random() * (SIDE - 2 * radius)));
    for (let j = -radius; j <= radius; j++) {
      for (let i = -radius; i <= radius; i++) {
        if (i * i + j * j < radius * radius) cut((y + j) * SIDE + x + i);
      }
    }
  }
  while (missing < data.length / 10) cut(Math.floor(random() * data.length));
}
