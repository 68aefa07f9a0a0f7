import type { Tools } from "../../../lib/core/definition.ts";
import { squared } from "./row_source.ts";
import { wholeMap } from "../../../lib/render/perspective/scenery.ts";
import { sheenOf } from "./sea.ts";
import {
  backdropOf,
  clarityOf,
  landscapeLighter,
  openSeaOf,
  type PerspectiveOptions,
  type Setting,
  wallOf,
} from "./landscape.ts";
import { type Eye, horizonOf, type Lens, lensOf } from "./perspective.ts";
import type { FrameSource, Motion } from "./frame_source.ts";

const PITCH = 21;
const SECONDS_A_TURN = 20;
/** A longer lens than a flight's, so that the near corner does not loom. */
const ZOOM = 1.6;

/** An island is seen from lower down through a wider lens, with the horizon this far down the frame. */
const ISLAND = { pitch: 15, zoom: 1, horizon: 0.2 };

/** Circles the whole map, as a block or an island. It starts in the south, facing north. */
export async function orbit(
  setting: Setting,
  { size, frames, fps, speed, loop }: Motion,
  options: PerspectiveOptions,
  tools: Tools,
): Promise<FrameSource> {
  const { input, island } = setting;
  const { palette, haze, pitch = island ? ISLAND.pitch : PITCH, altitude } = options;
  const grid = squared(input.grid, Math.min(Math.max(...size, 128), 2048));
  const light = landscapeLighter([grid.width, grid.height], grid, setting, palette, tools);
  const ground = await light(await wholeMap(setting, grid, tools));

  const sea = island && openSeaOf(setting, island, grid, options);
  const radius = Math.hypot(grid.width, grid.height) / 2, base = sea?.level ?? -0.04 * radius;
  const lens = lensOf(size, pitch, island ? ISLAND.zoom : ZOOM);
  const cos = Math.cos(lens.pitch), sin = Math.sin(lens.pitch);
  // The frame is fitted to an island's land, with some sea round it.
  const shown = island ? Math.max(1.05 * island.radius / grid.cell[0], radius / 4) : radius;
  const block = { radius: shown, base, top: ground.top };
  let range = 1.1 * Math.hypot(shown, ground.top);
  while (!fits(block, range, lens, size[0], size[1])) range *= 1.01;
  let z = range * sin;
  if (altitude === undefined) {
    const [top, bottom] = rowsOf(block, range, lens);
    lens.centre -= (top + bottom) / 2;
    if (island) {
      const lowered = ISLAND.horizon * size[1] + lens.focal * Math.tan(lens.pitch);
      lens.centre = Math.max(lens.centre, Math.min(lowered, size[1] - bottom));
    }
  } else {
    // The camera looks at the centre, halfway up, from as near as the pitch lets it.
    z = ground.top + altitude / grid.cell[0];
    range = Math.min((z - ground.top / 2) / sin, Math.max(4 * range, z));
  }

  const far = range + radius + ground.top + z * sin;
  const landscape = {
    ...ground,
    lens,
    far,
    base,
    wall: wallOf(palette),
    sea,
    sheen: sheenOf(palette, lens, size[1]),
    backdrop: backdropOf(palette, size[1], sea ? horizonOf(lens) : 0.5 * size[1]),
    clarity: clarityOf((share) => {
      if (sea) return 1;
      const behind = (share * far - range + radius) / (2 * radius);
      return 1 - 0.7 * haze * Math.min(Math.max(behind, 0), 1) ** 2;
    }),
  };
  const asked = speed * frames / fps / SECONDS_A_TURN;
  const turns = loop ? Math.max(1, Math.round(asked)) : asked;
  const eyeAt = (frame: number): Eye => {
    const angle = 2 * Math.PI * turns * frame / frames;
    const facing = [Math.sin(angle), -Math.cos(angle)] as const;
    const [x, y] = [grid.width, grid.height]
      .map((cells, axis) => (cells - 1) / 2 - range * cos * facing[axis]);
    return { x, y, z, facing };
  };
  return (first, until) => {
    const eyes = Array.from({ length: until - first }, (_, k) => eyeAt(first + k));
    return Promise.resolve({ frameSet: { size, first, landscape, eyes }, until });
  };
}

interface Block {
  radius: number;
  base: number;
  top: number;
}

/** The highest and lowest row that the turning block reaches, from the one that the lens is on. */
function rowsOf({ radius, base, top }: Block, range: number, { focal, pitch }: Lens): number[] {
  const cos = Math.cos(pitch), sin = Math.sin(pitch);
  const rowOf = (ahead: number, z: number) =>
    -focal * (ahead * sin + z * cos) / (range + ahead * cos - z * sin);
  return [Math.min(rowOf(radius, top), rowOf(-radius, top)), rowOf(-radius, base)];
}

function fits(block: Block, range: number, lens: Lens, width: number, height: number): boolean {
  const [top, bottom] = rowsOf(block, range, lens);
  const across = 2 * lens.focal * block.radius / Math.sqrt(range ** 2 - block.radius ** 2);
  return bottom - top <= height && across <= width;
}
