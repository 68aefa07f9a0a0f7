import Delatin from "npm:delatin@0.2.0";
import { build, levels, mesh, mountains } from "../../mod.ts";
import { medians, row } from "./measure.ts";

export default async function () {
  const map = await build(mountains().pipe(levels, { to: [0, 500] }), { size: 2048 });
  for (const maxError of [1, 4]) {
    const counts = [];
    const timed = (work) => async () => {
      const start = performance.now();
      counts.push(await work());
      return performance.now() - start;
    };
    const [ours, theirs] = await medians([
      timed(async () => trianglesIn(await mesh(map, { maxError }))),
      timed(() => {
        const tin = new Delatin(map.data, map.width, map.height);
        tin.run(maxError);
        return tin.triangles.length / 3;
      }),
    ], 3);
    if (Math.max(...counts) > 1.001 * Math.min(...counts)) {
      throw new Error(`mesh and delatin made different numbers of triangles: ${counts}`);
    }
    const work = `\`mesh\` to GLB, 2048², within ${maxError} m / delatin alone`;
    row(work, ours, theirs, "ms");
  }
}

function trianglesIn(glb) {
  const length = new DataView(glb.buffer, glb.byteOffset).getUint32(12, true);
  const { accessors } = JSON.parse(new TextDecoder().decode(glb.subarray(20, 20 + length)));
  return accessors.find(({ type }) => type === "SCALAR").count / 3;
}
