import { build, levels, mountains } from "../../mod.ts";
import { scratch } from "../support/environment.ts";
import { randomFrom } from "../support/maps.ts";
import { python } from "./peer.ts";

/** A map, and a Python on two threads that holds it as `a`, with room for a result in `b`. */
export async function besideOpenCV(side) {
  const folder = scratch(), peer = python(), random = randomFrom(7);
  // Mountains with 0.2 m of noise, so that the thresholded smoothers have work all over.
  const map = await build(mountains().pipe(levels, { to: [0, 500] }), { size: side });
  for (let k = 0; k < map.data.length; k++) map.data[k] += 0.2 * random();
  Deno.writeFileSync(folder.at("in"), new Uint8Array(map.data.buffer));
  await peer.time(`import cv2, numpy as np, os
os.chdir(${JSON.stringify(folder.path)})
cv2.setNumThreads(2)
a = np.fromfile("in", np.float32).reshape(${side}, ${side})
b = np.zeros_like(a)`);
  async function result(expression) {
    await peer.time(`(${expression}).astype("f4").tofile("out")`);
    return new Float32Array(Deno.readFileSync(folder.at("out")).buffer);
  }
  return {
    map,
    time: peer.time,
    result,
    /** What `smooth` should give. OpenCV counts the cell itself. */
    smoothed(radius) {
      const side = 2 * radius + 1;
      return result(`(cv2.blur(a, (${side}, ${side})) * ${side ** 2}. - a) / ${side ** 2 - 1}`);
    },
    async [Symbol.asyncDispose]() {
      await peer[Symbol.asyncDispose]();
      folder[Symbol.dispose]();
    },
  };
}
