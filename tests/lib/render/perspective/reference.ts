// A plain ray caster, to hold the rasteriser to.
import { output } from "../../../../lib/jobs/output.ts";
import { modelOf } from "../../../../lib/render/perspective/model.ts";
import { settingOf } from "../../../../lib/render/perspective/setting.ts";
import { cross, dot, minus } from "../../../nodes/draw/mesh/inspect.ts";

/** Calls `use` with a map's model, on its own cells unless told, and a job's tools. */
export async function withModel(map, { solids, across, seaLevel }, use) {
  await output({
    name: "probe",
    summary: "Looks at a model.",
    options: {},
    async write({ input, ...tools }) {
      const setting = await settingOf({ input, seaLevel }, { exaggeration: 1, solids }, tools);
      const cells = across ?? Math.max(input.grid.width, input.grid.height);
      await use(await modelOf(setting, cells, tools), tools);
      await tools.save(new Uint8Array());
    },
  })(map, { threads: 1 });
}

const unit = (vector) => vector.map((part) => part / Math.hypot(...vector));

/** The ray through a place in a picture, one unit deep. */
export function rayOf({ position, target, fov }, [width, height], x, y) {
  const forward = unit(minus(target, position));
  const right = Math.abs(forward[1]) === 1 ? [1, 0, 0] : unit(cross(forward, [0, 1, 0]));
  const up = cross(right, forward), pixel = 2 * Math.tan(fov * Math.PI / 360) / height;
  return forward.map((ahead, k) =>
    ahead + pixel * ((x - width / 2) * right[k] + (height / 2 - y) * up[k])
  );
}

/** Makes a function that gives the depth of the first triangle that a ray meets from outside. */
export function casterOf(triangles, eye) {
  const planes = triangles.map((corners) => {
    const [a, b, c] = corners.map((corner) => minus(corner, eye));
    const normal = cross(minus(b, a), minus(c, a));
    return { normal, distance: dot(a, normal), ab: cross(a, b), bc: cross(b, c), ca: cross(c, a) };
  }).filter(({ distance }) => distance < 0);
  return (ray) => {
    let depth = Infinity;
    for (const { normal, distance, ab, bc, ca } of planes) {
      if (dot(ray, ab) > 0 || dot(ray, bc) > 0 || dot(ray, ca) > 0) continue;
      depth = Math.min(depth, distance / dot(ray, normal));
    }
    return depth;
  };
}

/** Two triangles between each four cell centres, and walls where the next four are not whole. */
export function trianglesOf({ width, height, data, cell }, floor) {
  const at = (i, j) => [(i + 0.5) * cell[0], data[j * width + i], (j + 0.5) * cell[1]];
  const cornersOf = (i, j) => [at(i, j), at(i, j + 1), at(i + 1, j + 1), at(i + 1, j)];
  const isWhole = (i, j) =>
    i >= 0 && j >= 0 && i < width - 1 && j < height - 1 &&
    cornersOf(i, j).every(([, y]) => !Number.isNaN(y));
  const triangles = [], foot = ([x, , z]) => [x, floor, z];
  const add = ([a, b, c, d]) => triangles.push([a, b, c], [a, c, d]);
  for (let j = 0; j < height; j++) {
    for (let i = 0; i < width; i++) {
      if (!isWhole(i, j)) continue;
      const corners = cornersOf(i, j);
      add(corners);
      [[-1, 0], [0, 1], [1, 0], [0, -1]].forEach(([east, south], k) => {
        const a = corners[k], b = corners[(k + 1) % 4];
        if (!isWhole(i + east, j + south)) add([a, foot(a), foot(b), b]);
      });
    }
  }
  return triangles;
}
