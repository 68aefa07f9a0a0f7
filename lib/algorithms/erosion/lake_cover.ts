// A kept lake is eroded as a plain that neither rises nor sinks, so rivers run into it and out of
// it at its level. Its bed is put back at the end.

import { firstFrom } from "../search.ts";
import type { Ground } from "./ground.ts";
import type { KeptLakes } from "./kept_lakes.ts";
import { interpolated, LINEAR } from "./layers.ts";

/** The kept lakes on one patch. */
export class LakeCover {
  /** The patch's heights, with the lakes filled. */
  readonly filled: Float32Array;
  /** The least height that each point may be cut to, so that the lakes keep their rims. */
  readonly floors: Float32Array;
  readonly #beds: Float32Array;

  constructor(lakes: KeptLakes, { grid, region, depth }: Ground, heights: Float32Array) {
    const filled = this.filled = heights.slice(), { rims } = lakes;
    this.#beds = heights;
    // Points for each of the lakes' cells. A point that has any of a lake's cells is part of it.
    const [perX, perY] = [0, 1].map((axis) => lakes.cell[axis] / grid.cell[axis]);
    const top = Math.max(0, Math.floor(region.y / perY)) * lakes.width;
    for (const { starts, ends, levels } of lakes.sets) {
      for (let run = firstFrom(starts, top); run < starts.length; run++) {
        const y = Math.floor(starts[run] / lakes.width), row = y * lakes.width;
        const j = Math.floor((y + 0.5) * perY) - region.y;
        if (j >= region.height) break;
        const first = Math.max(0, Math.floor((starts[run] - row + 0.5) * perX) - region.x);
        const last = Math.floor((ends[run] - row - 0.5) * perX) - region.x;
        for (let i = first; j >= 0 && i <= Math.min(last, region.width - 1); i++) {
          const k = j * region.width + i;
          if (filled[k] < levels[run]) filled[k] = levels[run];
        }
      }
    }
    const [give, crest] = [lakes.give, lakes.crest].map((data) =>
      interpolated({ x: 0, y: 0, ...rims, data }, rims, region, grid, LINEAR)
    );
    // A coarse level leaves finer ones some room, or the ground behind a rim would have no valleys.
    const share = Math.min(1, 0.15 + 0.14 * Math.max(0, depth));
    this.floors = filled.map((own, k) => {
      if (this.#covers(k)) return own;
      // Uphill of a lake the floor falls gently, so that streams run into it and not past it.
      const above = own > crest[k] ? (own - crest[k]) / (own - crest[k] + 0.02 * give[k]) : 0;
      return Math.min(own, crest[k]) - share * give[k] * (1 - 0.8 * above);
    });
  }

  /** Takes away what has come to lie on the lakes. */
  level({ heights, rock }: Ground): void {
    for (let k = 0; k < heights.length; k++) {
      if (this.#covers(k)) heights[k] = this.filled[k], rock[k] = Infinity;
    }
  }

  /** Cuts the stream out of each lake down to that lake's level. */
  open(ground: Ground): void {
    const { heights, routing: { order, receiver } } = ground;
    const most = this.filled.map((level, k) => this.#covers(k) ? level : Infinity);
    for (const k of order) {
      if (heights[k] > most[k] && ground.moves(k)) ground.set(k, most[k]);
      most[receiver[k]] = Math.min(most[receiver[k]], most[k]);
    }
  }

  /** Puts the lakes' beds back. One that was under the sea's level would pass for sea. */
  uncover({ heights, rock, erosion: { floor, sea } }: Ground): void {
    const beds = this.#beds;
    for (let k = 0; k < heights.length; k++) {
      if (this.#covers(k)) heights[k] = beds[k] > sea ? beds[k] : floor, rock[k] = Infinity;
    }
  }

  #covers(k: number): boolean {
    return this.#beds[k] < this.filled[k];
  }
}
