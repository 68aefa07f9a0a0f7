import Delatin from "npm:delatin@0.2.0";
import { build, levels, mesh, mountains } from "../../mod.ts";
import { medians, row } from "./measure.ts";

export default async function () {
  const map = await build(mountains().pipe(levels, { to: [0, 500] }), { size: 2048 });
  for (const maxError of [1, 4]) {
    const counts = [0, 0];
    const timed = (side, work) => async () => {
      const start = performance.now();
      counts[side] = await work();
      return performance.now() - start;
    };
    const [ours, theirs] = await medians([
      timed(0, async () => trianglesIn(await mesh(map, { maxError }))),
      timed(1, () => {
        const tin = new Delatin(map.data, map.width, map.height);
        tin.run(maxError);
        return tin.triangles.length / 3;
      }),
    ], 3);
    const work = `\`mesh\` to GLB, 2048², within ${maxError} m / delatin alone`;
    row(work, ours, theirs, "ms");
    row("its triangles / delatin's", counts[0] / 1000, counts[1] / 1000, "thousand");
  }
}

function trianglesIn(glb) {
  const length = new DataView(glb.buffer, glb.byteOffset).getUint32(12, true);
  const { accessors } = JSON.parse(new TextDecoder().decode(glb.subarray(20, 20 + length)));
  return accessors.find(({ type }) => type === "SCALAR").count / 3;
}
