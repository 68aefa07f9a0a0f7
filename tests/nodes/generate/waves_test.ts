import { build, waves } from "../../../mod.ts";
import { assertClose, mapOf, ODD_SIZES, randomFrom } from "../../support/maps.ts";

function formula(x, y, { wavelength, direction, phase, skew }) {
  const angle = direction * Math.PI / 180;
  const along = (x * Math.cos(angle) + y * Math.sin(angle)) / wavelength - phase;
  const t = along - Math.floor(along);
  const crest = Math.min(Math.max((1 + skew) / 2, 0.001), 0.999);
  return t < crest ? t / crest : (1 - t) / (1 - crest);
}

Deno.test("waves follows its formula on odd grids and oblong cells", async () => {
  const random = randomFrom(1);
  for (const [width, height] of ODD_SIZES) {
    for (const skew of [-1, 0, 0.6, 1]) {
      const options = {
        wavelength: 30 * random(),
        direction: 360 * random(),
        phase: random(),
        skew,
      };
      const map = await build(waves(options), { size: [width, height], cell: [2, 0.7] });
      const expected = mapOf(
        width,
        height,
        (i, j) => formula((i + 0.5) * 2, (j + 0.5) * 0.7, options),
      );
      assertClose(map.data, expected.data, 1e-6, JSON.stringify(options));
    }
  }
});

Deno.test("waves with a wavelength of 0 is one wave across the map", async () => {
  const map = await build(waves({ wavelength: 0 }), { size: [4, 1], cell: 3 });
  assertClose(map.data, [0.25, 0.75, 0.75, 0.25], 1e-7);
});
