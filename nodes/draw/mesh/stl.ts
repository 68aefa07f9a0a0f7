import { viewOf } from "../../../lib/io/files/content.ts";
import { faceNormal, type Geometry, normalize } from "./geometry.ts";

const FACE_BYTES = 50;
const CORNERS_PER_PIECE = 3 * 2 ** 14;

/** A binary STL in pieces, with y north and z up, as slicers expect. A piece lasts until the next. */
export function* encodeStl(geometry: Geometry): Generator<Uint8Array> {
  const positions = geometry.positions.values, triangles = geometry.triangles.values;
  const header = new Uint8Array(84);
  new TextEncoder().encodeInto("Drumlin terrain", header);
  viewOf(header).setUint32(80, triangles.length / 3, true);
  yield header;

  const bytes = new Uint8Array(FACE_BYTES * Math.min(CORNERS_PER_PIECE, triangles.length) / 3);
  const normal = new Float64Array(3);
  for (let start = 0; start < triangles.length; start += CORNERS_PER_PIECE) {
    const end = Math.min(start + CORNERS_PER_PIECE, triangles.length);
    const piece = bytes.subarray(0, FACE_BYTES * (end - start) / 3), view = viewOf(piece);
    for (let corner = start, at = 0; corner < end; corner += 3, at += FACE_BYTES) {
      putVector(view, at, normalize(faceNormal(normal, geometry, corner)), 0);
      for (let k = 0; k < 3; k++) {
        putVector(view, at + 12 * (k + 1), positions, 3 * triangles[corner + k]);
      }
    }
    yield piece;
  }
}

function putVector(view: DataView, at: number, vectors: ArrayLike<number>, start: number): void {
  view.setFloat32(at, vectors[start], true);
  view.setFloat32(at + 4, 0 - vectors[start + 2], true);
  view.setFloat32(at + 8, vectors[start + 1], true);
}
