import { build, noise, scatter } from "../../mod.ts";
import { figure, medians, row, timeOf } from "./measure.ts";
import { sixOctaves } from "./simplex.ts";

export default async function () {
  const map = await build(noise(), { size: 2048 });
  let points;
  const timed = (format, threads) => () =>
    timeOf(() => {
      const onReport = ({ steps }) => points = steps.at(-1).points;
      return scatter(map, { spacing: 2, format, threads, onReport });
    });
  const [csv, geojson, onTwo, peer] = await medians(
    [timed("csv", 1), timed("geojson", 1), timed("csv", 2), sixOctaves],
    3,
  );
  const work = "scatter at 2048², 2 cells apart";
  row(`${work}, to CSV on one thread / six octaves of simplex-noise`, csv, peer, "ms");
  row(`${work}, to GeoJSON / to CSV`, geojson, csv, "ms");
  row(`${work}, on two threads / on one`, onTwo, csv, "ms");
  figure("points that scatter writes in a second, on one thread", points / csv, "thousand");
  figure("those in the time of the six octaves", points / csv * peer / 1000, "thousand");
}
