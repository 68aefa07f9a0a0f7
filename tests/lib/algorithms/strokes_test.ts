import { paintOn, segmentsOf } from "../../../lib/algorithms/strokes.ts";
import { assertClose, randomFrom } from "../../support/maps.ts";

Deno.test("the paint of many segments is the thickest that any one gives", () => {
  const random = randomFrom(8), region = { x: 5, y: 9, width: 37, height: 22 };
  for (const cell of [[1, 1], [0.3, 4]]) {
    const point = () => [60 * cell[0] * random(), 50 * cell[1] * random()];
    const segments = segmentsOf(Array.from({ length: 150 }, (_, k) => ({
      points: k % 5 ? [point()] : [point(), point()],
      radius: 0.2 + 20 * random() ** 3,
    })));
    const thickest = segments.map((segment) => paintOn(region, [segment], cell))
      .reduce((most, paint) => most.map((value, k) => Math.max(value, paint[k])));
    assertClose(paintOn(region, segments, cell), thickest, 0);
  }
});
