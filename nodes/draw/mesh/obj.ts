import { channelsOf } from "../../../lib/render/palette/colour.ts";
import type { Stops } from "../../../lib/render/palette/ramp.ts";
import { figure } from "../../../lib/core/text.ts";
import type { Geometry } from "./geometry.ts";
import { shadingOf } from "./normals.ts";
import type { Breathe } from "./steps.ts";
import { toneColours } from "./tones.ts";

const LINES_PER_PIECE = 2 ** 11;

/** A Wavefront OBJ of named objects, in pieces, with y up. An sRGB colour follows each position. */
export async function* encodeObj(
  objects: readonly { name: string; geometry: Geometry }[],
  ramp: Stops,
  breathe: Breathe,
): AsyncGenerator<Uint8Array> {
  const colourOf = toneColours(
    ramp,
    (colour) => channelsOf(colour).map((byte) => figure(byte / 255, 3)).join(" "),
  );
  const three = (k: number, word: (at: number) => string | number) =>
    `${word(3 * k)} ${word(3 * k + 1)} ${word(3 * k + 2)}`;
  // Vertices and normals are numbered from 1, through the whole file.
  let firstVertex = 1, firstNormal = 1;
  for (const { name, geometry } of objects) {
    const positions = geometry.positions.values, tones = geometry.tones.values;
    const triangles = geometry.triangles.values;
    const shading = await shadingOf(geometry, breathe);
    try {
      const position = (at: number) => figure(positions[at], 9);
      const normal = (copy: number) =>
        Array.from(shading.normalOf(copy), (part) => Math.round(1e4 * part) / 1e4).join(" ");
      const corner = (at: number) =>
        `${triangles[at] + firstVertex}//${shading.triangles[at] + firstNormal}`;

      yield* lines(1, () => `o ${name}`);
      yield* lines(tones.length, (k) => `v ${three(k, position)} ${colourOf(tones[k])}`);
      yield* lines(shading.count, (k) => `vn ${normal(k)}`);
      yield* lines(triangles.length / 3, (k) => `f ${three(k, corner)}`);
      firstVertex += tones.length;
      firstNormal += shading.count;
    } finally {
      shading.dispose();
    }
  }
}

function* lines(count: number, line: (k: number) => string): Generator<Uint8Array> {
  for (let start = 0; start < count; start += LINES_PER_PIECE) {
    let text = "";
    for (let k = start; k < Math.min(start + LINES_PER_PIECE, count); k++) text += `${line(k)}\n`;
    yield new TextEncoder().encode(text);
  }
}
