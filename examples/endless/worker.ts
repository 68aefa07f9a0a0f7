// Builds chunks away from the page's thread, so that no frame waits for one.
import { build } from "../../mod.ts";
import { type Place, SIDE, SQUARES } from "./layout.ts";
import { land, WORLD } from "./world.ts";

async function answer({ data: { lod, column, row }, ports: [reply] }: MessageEvent<Place>) {
  // A margin of one sample gives a chunk's border the same normals as its neighbour's.
  const [x, y] = [column * SQUARES - 1, row * SQUARES - 1];
  const region = { x, y, width: SIDE + 2, height: SIDE + 2 };
  const { width, height, data, cell, origin } = await build(land, { ...WORLD, region, lod });
  reply.postMessage({ width, height, data, cell, origin }, [data.buffer as ArrayBuffer]);
}

// One chunk at a time, so that each finds the eroded blocks that those before it have left.
let queue = Promise.resolve();
addEventListener("message", (event) => {
  queue = queue.then(() => answer(event as MessageEvent<Place>)).catch(reportError);
});
