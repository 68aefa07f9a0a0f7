// Keeps the chunks around the camera: asks the worker for new ones, and frees old ones.
import { Group, type Material } from "./three.ts";
import { heightmap } from "../../mod.ts";
import { Chunk } from "./chunk.ts";
import { COARSEST, keyOf, type Place, placeAt, placesAround } from "./layout.ts";

export class Ground extends Group {
  readonly #worker = new Worker("worker.js", { type: "module" });
  #shown = new Map<string, Chunk>();
  #centre?: string;
  #busy = false;
  /** The finest level that is shown. The first view is coarse, so that it comes soon. */
  finest = COARSEST + 1;

  constructor(readonly material: Material) {
    super();
  }

  /** Call it every frame. Old chunks stay until all the new ones are there, so no gap opens. */
  async follow(x: number, y: number): Promise<void> {
    const centre = keyOf(placeAt(x, y, 1));
    if (this.#busy || (centre === this.#centre && this.finest === 0)) return;
    [this.#busy, this.#centre] = [true, centre];
    const finest = Math.max(this.finest - 1, 0);
    const chunks = await Promise.all(
      placesAround(x, y, finest).map((place) =>
        this.#shown.get(keyOf(place)) ?? this.#build(place)
      ),
    );
    const next = new Map(chunks.map((chunk) => [keyOf(chunk.place), chunk]));
    for (const [key, old] of this.#shown) if (!next.has(key)) old.geometry.dispose();
    for (const chunk of chunks) chunk.stitch(next);
    this.clear().add(...chunks);
    [this.#busy, this.#shown, this.finest] = [false, next, finest];
  }

  /** The height of the chunk that is shown at a point, or NaN if there is none. */
  heightAt(x: number, y: number): number {
    for (let lod = 0; lod <= COARSEST; lod++) {
      const chunk = this.#shown.get(keyOf(placeAt(x, y, lod)));
      if (chunk) return chunk.map.heightAt(x, y);
    }
    return NaN;
  }

  async #build(place: Place): Promise<Chunk> {
    const { port1, port2 } = new MessageChannel();
    this.#worker.postMessage(place, [port2]);
    const { data } = await new Promise<MessageEvent>((resolve) => port1.onmessage = resolve);
    port1.close();
    return new Chunk(place, heightmap(data), this.material);
  }
}
