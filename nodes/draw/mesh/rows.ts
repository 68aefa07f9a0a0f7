import type { Pair } from "../../../lib/core/grid.ts";
import { addFace, addQuad, addVertex, boundsOf, type Geometry } from "./geometry.ts";
import { FOOTING, type Profile, rowEdges, rowTone } from "../../../lib/render/solids/profiles.ts";
import { addWalls, closeUnder } from "./solid.ts";
import type { Breathe } from "./steps.ts";

/** How rows of solids stand. The middle of the map is at x = 0 and z = 0. */
export interface RowLayout {
  /** The map's size along x and z, in metres. */
  extent: Pair;
  /** The metres of y for a height of 1. */
  lift: number;
  /** The share of a row's depth that is left empty. */
  gap: number;
  /** True for one plate that joins them all, and is left open underneath. */
  plate: boolean;
}

/** The vertices along the north and the south edge of a solid's top, from west to east. */
type Top = [north: number[], south: number[]];

/** Extrudes each row's profiles into an empty geometry. Rows run from north (far) to south (near). */
export async function extrudeRows(
  geometry: Geometry,
  rows: Profile[][],
  { extent, lift, gap, plate }: RowLayout,
  breathe: Breathe,
): Promise<void> {
  const tops: Top[][] = [];
  for (const [n, profiles] of rows.entries()) {
    const tone = rowTone(n, rows.length);
    tops.push(profiles.map((profile) => {
      const [north, south] = rowEdges(n, gap).map((place) => {
        const z = (place / rows.length - 0.5) * extent[1];
        return profile.map(([x, y]) =>
          addVertex(geometry, (x - 0.5) * extent[0], y * lift, z, tone)
        );
      });
      for (let k = 1; k < profile.length; k++) {
        addQuad(geometry, north[k - 1], south[k - 1], south[k], north[k]);
      }
      return [north, south] as Top;
    }));
    await breathe();
  }

  const footing = FOOTING * Math.max(...extent), lowest = boundsOf(geometry)[0][1];
  // On a tiny map at a great height, float32 would round the footing away.
  const floor = lowest - Math.max(footing, 1e-6 * Math.abs(lowest));
  if (plate) {
    const foot = await addWalls(geometry, floor, breathe);
    const soles = tops.filter((row) => row.length > 0)
      .map((row) => row.map((top) => top.map((edge) => edge.map(foot)) as Top));
    addPlate(geometry, soles, floor, extent.map((side) => side / 2 + footing));
  } else await closeUnder(geometry, floor, breathe);
}

/** Covers the ground between the solids' feet, with no vertex in the middle of an edge. */
function addPlate(
  geometry: Geometry,
  rows: Top[][],
  floor: number,
  [halfX, halfZ]: number[],
): void {
  const positions = geometry.positions.values, tones = geometry.tones.values;
  const ends = (z: number, tone: number) =>
    [-halfX, halfX].map((x) => addVertex(geometry, x, floor, z, tone));
  let behind = ends(-halfZ, 1);
  for (const row of rows) {
    const [north, south] = row[0].map(([first]) => ends(positions[3 * first + 2], tones[first]));
    let west = [north[0], south[0]];
    for (const [back, front] of [...row, [[north[1]], [south[1]]]]) {
      addQuad(geometry, west[0], west[1], front[0], back[0]);
      west = [back.at(-1)!, front.at(-1)!];
    }
    addStrip(geometry, behind, [north[0], ...row.flatMap(([back]) => back), north[1]]);
    behind = [south[0], ...row.flatMap(([, front]) => front), south[1]];
  }
  addStrip(geometry, behind, ends(halfZ, 0));
}

/** Fills the strip between two lines of vertices that run from west to east. */
function addStrip(geometry: Geometry, north: number[], south: number[]): void {
  const positions = geometry.positions.data;
  const xOf = (vertex?: number) => vertex === undefined ? Infinity : positions[3 * vertex];
  for (let i = 0, j = 0; i + j + 2 < north.length + south.length;) {
    const alongNorth = xOf(north[i + 1]) < xOf(south[j + 1]);
    addFace(geometry, north[i], south[j], alongNorth ? north[++i] : south[++j]);
  }
}
