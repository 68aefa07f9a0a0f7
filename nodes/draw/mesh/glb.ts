// Written by hand and in pieces: a glTF library holds several copies of the whole file.
import { linearOf, type Triple } from "../../../lib/render/palette/colour.ts";
import { colourAt, type Stops } from "../../../lib/render/palette/ramp.ts";
import { cameraFor } from "./camera.ts";
import { boundsOf, type Geometry } from "./geometry.ts";
import { shadingOf } from "./normals.ts";
import type { Breathe } from "./steps.ts";

const TONES = 1024;
const VECTORS_PER_PIECE = 2 ** 15;

/** The codes of the glTF 2.0 specification. */
const MAGIC = 0x46546c67, JSON_CHUNK = 0x4e4f534a, BINARY_CHUNK = 0x004e4942;
const UNSIGNED_SHORT = 5123, UNSIGNED_INT = 5125, FLOAT = 5126;
const ARRAY_BUFFER = 34962, ELEMENT_ARRAY_BUFFER = 34963;

/** What a GLB holds besides the geometry. */
export interface GlbOptions {
  ramp: Stops;
  /** The metres in one of the geometry's units. A glTF is always in metres. */
  unit: number;
  /** True if the geometry can be seen from behind. */
  open: boolean;
  /** Counts vertices from the north-west corner, and moves the node there: float32 is coarse far out. */
  local: boolean;
}

/** A binary glTF with one mesh and one camera, in pieces. */
export async function* encodeGlb(
  geometry: Geometry,
  { ramp, unit, open, local }: GlbOptions,
  breathe: Breathe,
): AsyncGenerator<Uint8Array> {
  // glTF allows no mesh without faces, so a tile without ground has a node and no more.
  if (geometry.triangles.length === 0) {
    return yield* headOf({ scenes: [{ nodes: [0] }], nodes: [{ name: "Terrain" }] }, 0);
  }
  const shading = await shadingOf(geometry, breathe);
  try {
    const { count, sourceOf, normalOf, triangles } = shading;
    const positions = geometry.positions.data, tones = geometry.tones.data;
    const box = boundsOf(geometry), from = local ? [box[0][0], 0, box[0][2]] : [0, 0, 0];
    const bounds = box.map((corner) => corner.map((at, k) => Math.fround(unit * (at - from[k]))));
    // The largest 16-bit index is reserved.
    const indices = count <= 0xffff ? new Uint16Array(triangles) : triangles;
    const padding = new Uint8Array(indices.byteLength % 4);
    const length = 3 * 12 * count + indices.byteLength + padding.length;
    yield* headOf({
      ...sceneOf(bounds as [Triple, Triple], open, from.map((at) => unit * at)),
      ...layoutOf(count, bounds, indices),
      buffers: [{ byteLength: length }],
    }, length);

    const table = Array.from({ length: TONES + 1 }, (_, k) => linearOf(colourAt(ramp, k / TONES)));
    const position = new Float64Array(3);
    yield* vectors(count, (copy) => {
      for (let k = 0; k < 3; k++) {
        position[k] = unit * (positions[3 * sourceOf(copy) + k] - from[k]);
      }
      return position;
    });
    yield* vectors(count, normalOf);
    yield* vectors(count, (copy) => table[Math.round(TONES * tones[sourceOf(copy)])]);
    for (let start = 0; start < indices.length; start += 3 * VECTORS_PER_PIECE) {
      yield bytesOf(indices.slice(start, start + 3 * VECTORS_PER_PIECE));
    }
    yield padding;
  } finally {
    shading.dispose();
  }
}

function sceneOf(bounds: [Triple, Triple], open: boolean, translation: number[]): object {
  const { position, rotation, yfov, aspect, near, far } = cameraFor(bounds);
  const perspective = { yfov, aspectRatio: aspect, znear: near, zfar: far };
  const attributes = { POSITION: 0, NORMAL: 1, COLOR_0: 2 };
  return {
    scenes: [{ nodes: [0, 1] }],
    nodes: [
      { name: "Terrain", mesh: 0, ...translation.some(Boolean) && { translation } },
      {
        name: "Camera",
        translation: position.map((at, k) => at + translation[k]),
        rotation,
        camera: 0,
      },
    ],
    cameras: [{ name: "Camera", type: "perspective", perspective }],
    meshes: [{ name: "Terrain", primitives: [{ attributes, indices: 3, material: 0 }] }],
    materials: [{
      name: "Terrain",
      pbrMetallicRoughness: { metallicFactor: 0 },
      ...open && { doubleSided: true },
    }],
  };
}

/** Positions, normals and colours, one after the other, and then the indices. */
function layoutOf(count: number, [min, max]: number[][], indices: Uint16Array | Uint32Array) {
  const byteLength = 12 * count, vector = { type: "VEC3", componentType: FLOAT, count };
  const componentType = indices instanceof Uint16Array ? UNSIGNED_SHORT : UNSIGNED_INT;
  const view = { byteLength, target: ARRAY_BUFFER };
  return {
    accessors: [{ ...vector, min, max }, vector, vector, {
      type: "SCALAR",
      componentType,
      count: indices.length,
    }].map((accessor, bufferView) => ({ ...accessor, bufferView })),
    bufferViews: [view, view, view, {
      byteLength: indices.byteLength,
      target: ELEMENT_ARRAY_BUFFER,
    }]
      .map((one, k) => ({ buffer: 0, byteOffset: k * byteLength, ...one })),
  };
}

/** All that comes before `length` bytes of binary data. */
function* headOf(content: object, length: number): Generator<Uint8Array> {
  const asset = { version: "2.0", generator: "Drumlin" };
  const text = JSON.stringify({ asset, scene: 0, ...content });
  const json = new TextEncoder().encode(text.padEnd(4 * Math.ceil(text.length / 4)));
  const total = 20 + json.length + (length && 8 + length);
  yield bytesOf(Uint32Array.of(MAGIC, 2, total, json.length, JSON_CHUNK));
  yield json;
  if (length) yield bytesOf(Uint32Array.of(length, BINARY_CHUNK));
}

/** A piece lasts until the next is taken. */
function* vectors(
  count: number,
  vectorOf: (n: number) => ArrayLike<number>,
): Generator<Uint8Array> {
  const floats = new Float32Array(3 * Math.min(count, VECTORS_PER_PIECE));
  for (let from = 0; from < count; from += VECTORS_PER_PIECE) {
    const some = Math.min(VECTORS_PER_PIECE, count - from);
    for (let n = 0; n < some; n++) {
      const vector = vectorOf(from + n);
      for (let k = 0; k < 3; k++) floats[3 * n + k] = vector[k];
    }
    yield bytesOf(floats.subarray(0, 3 * some));
  }
}

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}
