import { ordered } from "../../lib/render/plot/order.ts";
import { LAYOUTS, pathsIn } from "../support/plots.ts";
import { medians, row, timeOf } from "./measure.ts";

/** Eight times the paths take 9.8 times as long if time grows as n log n, and 64 if as n². */
export default async function () {
  for (const layout of Object.keys(LAYOUTS)) {
    const [many, few] = await medians(
      [100_000, 12_500].map((count) => {
        const paths = pathsIn(layout, count);
        return () => timeOf(() => ordered(paths, () => Promise.resolve()));
      }),
      3,
    );
    row(`ordering 100,000 paths, ${layout} / 12,500`, many, few, "ms");
  }
}
