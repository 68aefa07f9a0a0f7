// Written by hand and in pieces: a glTF library holds several copies of the whole file.
import { Resources } from "../../../lib/core/portable.ts";
import { linearOf } from "../../../lib/render/palette/colour.ts";
import type { Stops } from "../../../lib/render/palette/ramp.ts";
import { boundsOf, type Geometry } from "./geometry.ts";
import { perspectiveOf, rotationsOf, type Shot } from "./glb_camera.ts";
import { type Shading, shadingOf } from "./normals.ts";
import type { Breathe } from "./steps.ts";
import type { Texture } from "./texture.ts";
import { toneColours } from "./tones.ts";

const VECTORS_PER_PIECE = 2 ** 15;

/** The codes of the glTF 2.0 specification. */
const MAGIC = 0x46546c67, JSON_CHUNK = 0x4e4f534a, BINARY_CHUNK = 0x004e4942;
const UNSIGNED_SHORT = 5123, UNSIGNED_INT = 5125, FLOAT = 5126;
const ARRAY_BUFFER = 34962, ELEMENT_ARRAY_BUFFER = 34963;
const LINEAR = 9729, LINEAR_MIPMAP_LINEAR = 9987, CLAMP_TO_EDGE = 33071;

/** A mesh of a GLB. Without a texture, it has its vertices' colours. */
export interface GlbMesh {
  name: "Terrain" | "Water";
  geometry: Geometry;
  texture?: Texture;
}

/** What a GLB holds besides the geometry. */
export interface GlbOptions {
  ramp: Stops;
  /** The metres in one of the geometry's units. A glTF is always in metres. */
  unit: number;
  /** The geometry's units in a metre of the map. */
  scale: number;
  /** True if the geometry can be seen from behind. */
  open: boolean;
  /** Counts vertices from the north-west corner, and moves the node there: float32 is coarse far out. */
  local: boolean;
  /** The camera, in the geometry's units. A geometry with no faces needs none. */
  shot?: Shot;
}

/** A binary glTF with the terrain, any water after it, and a camera, in pieces. */
export async function* encodeGlb(
  meshes: readonly GlbMesh[],
  options: GlbOptions,
  breathe: Breathe,
): AsyncGenerator<Uint8Array> {
  // glTF allows no mesh without faces, so a tile without ground has a node and no more.
  if (meshes[0].geometry.triangles.length === 0) {
    return yield* headOf({ scenes: [{ nodes: [0] }], nodes: [{ name: "Terrain" }] }, 0);
  }
  const held = new Resources(), binary = new Binary(), { unit, open, local } = options;
  try {
    const box = boundsOf(meshes[0].geometry), from = local ? [box[0][0], 0, box[0][2]] : [0, 0, 0];
    const described = [], materials = [], images: object[] = [];
    for (const mesh of meshes) {
      const { name, texture } = mesh, shading = held.use(await shadingOf(mesh.geometry, breathe));
      const primitive = addPrimitive(binary, mesh, shading, from, options);
      described.push({ name, primitives: [{ ...primitive, material: materials.length }] });
      const isWater = name === "Water";
      materials.push({
        name,
        pbrMetallicRoughness: {
          baseColorTexture: texture && { index: images.length },
          metallicFactor: 0,
          // A renderer adds the sky's reflection, which the colours of water already have.
          ...isWater && { roughnessFactor: 0.2, baseColorFactor: [0.5, 0.55, 0.5, 1] },
        },
        ...isWater && { alphaMode: "BLEND" },
        ...open && { doubleSided: true },
      });
      if (!texture) continue;
      const bytes = texture.png.reduce((sum, piece) => sum + piece.length, 0);
      images.push({ name, mimeType: "image/png", bufferView: binary.view(bytes, texture.png) });
    }
    const shot = options.shot!, perspective = perspectiveOf(shot, box, unit);
    const [translations, rotations] = [
      shot.cameras.map(({ position }) => position.map((at) => unit * at)),
      rotationsOf(shot),
    ];
    const moved = from.some(Boolean) && { translation: from.map((at) => unit * at) };
    const nodes = [
      ...meshes.map(({ name }, mesh) => ({ name, mesh, ...moved })),
      { name: "Camera", translation: translations[0], rotation: rotations[0], camera: 0 },
    ];
    const animations = shot.seconds &&
      [addAnimation(binary, meshes.length, shot.seconds, translations, rotations)];
    yield* headOf({
      scenes: [{ nodes: [...nodes.keys()] }],
      nodes,
      cameras: [{ name: "Camera", type: "perspective", perspective }],
      animations,
      meshes: described,
      materials,
      ...images.length > 0 && texturesOf(images),
      accessors: binary.accessors,
      bufferViews: binary.views,
      buffers: [{ byteLength: binary.length }],
    }, binary.length);
    for (const pieces of binary.contents) yield* pieces;
  } finally {
    held.dispose();
  }
}

/** Fills an array with vectors, from the one whose number is `first`. */
type Fill = (out: Float32Array, first: number) => void;

/** The layout of a GLB's binary chunk, and what will fill it. */
class Binary {
  readonly views: object[] = [];
  readonly accessors: object[] = [];
  readonly contents: Iterable<Uint8Array>[] = [];
  length = 0;

  /** Adds a buffer view, and gives its number. */
  view(byteLength: number, pieces: Iterable<Uint8Array>, target?: number): number {
    const padding = new Uint8Array(-byteLength & 3), byteOffset = this.length;
    this.contents.push(pieces, [padding]);
    this.length += byteLength + padding.length;
    return this.views.push({ buffer: 0, byteOffset, byteLength, target }) - 1;
  }

  /** Adds an accessor of vectors, and gives its number. */
  vectors(size: 2 | 3, count: number, fill: Fill, more = {}) {
    const bufferView = this.view(4 * size * count, vectors(size, count, fill), ARRAY_BUFFER);
    const accessor = { type: `VEC${size}`, componentType: FLOAT, count, ...more, bufferView };
    return this.accessors.push(accessor) - 1;
  }

  /** Adds an accessor of an animation's keys, and gives its number. */
  keys(values: number[][], more = {}): number {
    const bytes = bytesOf(new Float32Array(values.flat())), size = values[0].length;
    const type = size === 1 ? "SCALAR" : `VEC${size}`,
      bufferView = this.view(bytes.length, [bytes]);
    const accessor = { type, componentType: FLOAT, count: values.length, ...more, bufferView };
    return this.accessors.push(accessor) - 1;
  }

  /** Adds an accessor of indices among so many vertices, and gives its number. */
  indices(triangles: Uint32Array, vertices: number): number {
    // The largest 16-bit index is reserved.
    const Type = vertices <= 0xffff ? Uint16Array : Uint32Array, count = triangles.length;
    function* pieces() {
      const piece = new Type(Math.min(count, 3 * VECTORS_PER_PIECE));
      for (let start = 0; start < count; start += piece.length) {
        piece.set(triangles.subarray(start, start + piece.length));
        yield bytesOf(piece.subarray(0, count - start));
      }
    }
    const bufferView = this.view(Type.BYTES_PER_ELEMENT * count, pieces(), ELEMENT_ARRAY_BUFFER);
    const componentType = Type === Uint16Array ? UNSIGNED_SHORT : UNSIGNED_INT;
    return this.accessors.push({ type: "SCALAR", componentType, count, bufferView }) - 1;
  }
}

/** Adds a mesh's vertices, counted `from` a point, and its faces. */
function addPrimitive(
  binary: Binary,
  { geometry, texture }: GlbMesh,
  { count, sourceOf, normalOf, triangles }: Shading,
  from: number[],
  { ramp, unit, scale }: GlbOptions,
): object {
  const positions = geometry.positions.data, tones = geometry.tones.data;
  const [min, max] = boundsOf(geometry)
    .map((corner) => corner.map((at, k) => Math.fround(unit * (at - from[k]))));
  const attributes: Record<string, number> = {
    POSITION: binary.vectors(3, count, (out, first) => {
      const x = from[0], y = from[1], z = from[2];
      for (let k = 0, copy = first; k < out.length; k += 3) {
        const at = 3 * sourceOf(copy++);
        out[k] = unit * (positions[at] - x);
        out[k + 1] = unit * (positions[at + 1] - y);
        out[k + 2] = unit * (positions[at + 2] - z);
      }
    }, { min, max }),
    NORMAL: binary.vectors(3, count, (out, first) => {
      for (let k = 0, copy = first; k < out.length; k += 3) put(out, k, normalOf(copy++));
    }),
  };
  if (texture) {
    attributes.TEXCOORD_0 = binary.vectors(2, count, (out, first) => {
      for (const [axis, [slope, offset]] of texture.mapping.entries()) {
        for (let k = axis, copy = first; k < out.length; k += 2) {
          out[k] = slope * positions[3 * sourceOf(copy++) + 2 * axis] / scale + offset;
        }
      }
    });
  } else {
    const colourOf = toneColours(ramp, (colour) => Float64Array.from(linearOf(colour)));
    attributes.COLOR_0 = binary.vectors(3, count, (out, first) => {
      for (let k = 0, copy = first; k < out.length; k += 3) {
        put(out, k, colourOf(tones[sourceOf(copy++)]));
      }
    });
  }
  return { attributes, indices: binary.indices(triangles, count) };
}

function put(out: Float32Array, at: number, vector: Float64Array): void {
  out[at] = vector[0], out[at + 1] = vector[1], out[at + 2] = vector[2];
}

/** Moves and turns a node through some keys at even times. */
function addAnimation(
  binary: Binary,
  node: number,
  seconds: number,
  translations: number[][],
  rotations: number[][],
): object {
  const times = translations.map((_, k) => [Math.fround(k / (translations.length - 1) * seconds)]);
  const input = binary.keys(times, { min: times[0], max: times.at(-1) });
  return {
    name: "Path",
    samplers: [translations, rotations].map((keys) => ({ input, output: binary.keys(keys) })),
    channels: ["translation", "rotation"].map((path, sampler) => ({
      sampler,
      target: { node, path },
    })),
  };
}

/** A texture for each image. None repeats, or a tile's edge would show its far side. */
function texturesOf(images: object[]): object {
  const [wrapS, wrapT] = [CLAMP_TO_EDGE, CLAMP_TO_EDGE];
  return {
    images,
    textures: images.map((_, source) => ({ source, sampler: 0 })),
    samplers: [{ magFilter: LINEAR, minFilter: LINEAR_MIPMAP_LINEAR, wrapS, wrapT }],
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
function* vectors(size: number, count: number, fill: Fill): Generator<Uint8Array> {
  const floats = new Float32Array(size * Math.min(count, VECTORS_PER_PIECE));
  for (let from = 0; from < count; from += VECTORS_PER_PIECE) {
    const piece = floats.subarray(0, size * Math.min(VECTORS_PER_PIECE, count - from));
    fill(piece, from);
    yield bytesOf(piece);
  }
}

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}
