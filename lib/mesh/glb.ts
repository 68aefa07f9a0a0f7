import { Document, VertexLayout, WebIO } from "npm:@gltf-transform/core@4.5.1";
import { linearOf } from "../draw/colour.ts";
import { colourAt, type Stops } from "../draw/ramp.ts";
import { cameraFor } from "./camera.ts";
import type { Shape } from "./geometry.ts";
import { shadingOf } from "./normals.ts";

const TONES = 1024;

/** What a GLB holds besides the shape. */
export interface Staging {
  ramp: Stops;
  /** The metres in one of the shape's units. A glTF is always in metres. */
  unit: number;
  /** True if the shape can be seen from behind. */
  open: boolean;
}

/** A binary glTF with one mesh and one camera. */
export async function encodeGlb(shape: Shape, { ramp, unit, open }: Staging): Promise<Uint8Array> {
  if (shape.triangles.length === 0) return await emptyGlb();
  const { sources, normals, triangles } = shadingOf(shape);
  const table = Array.from({ length: TONES + 1 }, (_, k) => linearOf(colourAt(ramp, k / TONES)));
  const positions = new Float32Array(3 * sources.length), colours = positions.slice();
  sources.forEach((source, vertex) => {
    const colour = table[Math.round(TONES * shape.tones[source])];
    for (let k = 0; k < 3; k++) {
      positions[3 * vertex + k] = unit * shape.positions[3 * source + k];
      colours[3 * vertex + k] = colour[k];
    }
  });

  const document = new Document(), buffer = document.createBuffer();
  const vectors = (array: Float32Array<ArrayBuffer>) =>
    document.createAccessor("", buffer).setType("VEC3").setArray(array);
  // The largest 16-bit index is reserved.
  const indices = sources.length <= 0xffff ? new Uint16Array(triangles) : triangles;
  const primitive = document.createPrimitive()
    .setAttribute("POSITION", vectors(positions))
    .setAttribute("NORMAL", vectors(new Float32Array(normals)))
    .setAttribute("COLOR_0", vectors(colours))
    .setIndices(document.createAccessor("", buffer).setArray(indices))
    .setMaterial(document.createMaterial("Terrain").setMetallicFactor(0).setDoubleSided(open));
  const camera = cameraFor(positions);
  const lens = document.createCamera("Camera").setType("perspective").setYFov(camera.yfov)
    .setAspectRatio(camera.aspect).setZNear(camera.near).setZFar(camera.far);
  const mesh = document.createMesh("Terrain").addPrimitive(primitive);
  const view = document.createNode("Camera").setCamera(lens)
    .setTranslation(camera.position).setRotation(camera.rotation);
  document.getRoot().setDefaultScene(
    document.createScene().addChild(document.createNode("Terrain").setMesh(mesh)).addChild(view),
  );
  return await new WebIO().setVertexLayout(VertexLayout.SEPARATE).writeBinary(document);
}

/** glTF allows no mesh without faces, so a tile without ground has a node and no more. */
function emptyGlb(): Promise<Uint8Array> {
  const document = new Document();
  const scene = document.createScene().addChild(document.createNode("Terrain"));
  document.getRoot().setDefaultScene(scene);
  return new WebIO().writeBinary(document);
}
