// A game server that streams chunks of an endless world, and stores none of it.
//   deno run -R --allow-net=127.0.0.1 --unstable-no-legacy-abort examples/chunk_server.ts [PORT]
//   curl http://127.0.0.1:8000/chunks/70000/-12 --output chunk.r32
import { build, levels, noise, warp } from "../mod.ts";

const CHUNK = 128;
/** A chunk has one more row and column, which it shares with its neighbours, so meshes meet. */
const SIDE = CHUNK + 1;
/** A region may lie up to 2³⁰ cells from the origin. */
const FARTHEST = 8_000_000;

const land = noise({ wavelength: 900 }).pipe(warp).pipe(levels, { to: [0, 300] });

/** Answers /chunks/X/Y with the heights in metres, as float32 row by row from the north. */
async function answer({ method, url }: Request, signal: AbortSignal): Promise<Response> {
  const found = /^\/chunks\/(-?\d+)\/(-?\d+)$/.exec(new URL(url).pathname);
  if (method !== "GET" || !found) return new Response("GET /chunks/X/Y\n", { status: 404 });
  const [x, y] = found.slice(1).map(Number);
  if (Math.abs(x) > FARTHEST || Math.abs(y) > FARTHEST) {
    return new Response(`X and Y must be from ${-FARTHEST} to ${FARTHEST}\n`, { status: 400 });
  }
  const region = { x: x * CHUNK, y: y * CHUNK, width: SIDE, height: SIDE };
  try {
    const { data } = await build(land, { endless: true, seed: 7, region, signal });
    const headers = { "content-type": "application/octet-stream" };
    return new Response(data as Float32Array<ArrayBuffer>, { headers });
  } catch (error) {
    if (signal.aborted) return new Response(null, { status: 499 });
    throw error;
  }
}

Deno.serve({
  hostname: "127.0.0.1",
  port: Number(Deno.args[0] ?? 8000),
  onListen: ({ port }) => console.log(`http://127.0.0.1:${port}/chunks/0/0`),
  // A request's signal stops the build when the player leaves.
}, (request) => answer(request, request.signal));
