import { areNumbers } from "../../../../core/saved_view.ts";
import type { Pair } from "../height_grid.ts";
import { clamp } from "../../../../core/clamp.ts";
import type { Grip } from "./grip.ts";
import type { Ground } from "./ground.ts";
import type { Setting } from "./settings.ts";
import { distance } from "./tool.ts";

const RIM_CORNERS = 72;
const DEGREE = Math.PI / 180;

/**
 * The handles of the options that are declared as a place, its width or radius, and its angle.
 * `aspect` is the outline's length over its width.
 */
export function handleGrips(settings: Setting[], ground: Ground, aspect: number): Grip[] {
  const find = (...handles: string[]) =>
    settings.find(({ option }) => handles.includes(option.handle!));
  const at = find("place"), size = find("width", "radius"), angle = find("angle");
  if (!at) return [];
  const [across, along] = ground.extent;
  const centre = (areNumbers(at.value, 2) ? at.value : [across / 2, along / 2]) as Pair;
  const radii = size?.option.handle === "width" ? 2 : 1;
  const radius = typeof size?.value === "number"
    ? size.value / radii
    : Math.min(across, along) / (size ? 2 : 10);
  const turn = typeof angle?.value === "number" ? angle.value * DEGREE : 0;
  const onRim = (right: number, down: number): Pair => [
    centre[0] + radius * (right * Math.cos(turn) - aspect * down * Math.sin(turn)),
    centre[1] + radius * (right * Math.sin(turn) + aspect * down * Math.cos(turn)),
  ];
  const rim = Array.from({ length: RIM_CORNERS + 1 }, (_, n) => 2 * Math.PI * n / RIM_CORNERS)
    .map((round) => onRim(Math.cos(round), Math.sin(round)));
  const gripOf = (
    { key, option, set }: Setting,
    grip: Pick<Grip, "look" | "place" | "outline">,
    valueAt: (place: Pair) => unknown,
  ): Grip => ({
    ...grip,
    chosen: { option },
    label: key,
    moveTo: (place) => set(valueAt(place), true),
  });

  const outline = [...size ? [rim] : [], ...angle ? [[centre, onRim(0, -1)]] : []];
  return [
    gripOf(at, { look: "move", place: centre, outline }, (place) => ground.rounded(place)),
    size && gripOf(size, { look: "size", place: onRim(1, 0) }, (place) => {
      const metres = Math.max(distance(centre, place), Math.max(across, along) / 500);
      return allowed(size, ground.round(radii * metres));
    }),
    angle && gripOf(angle, { look: "turn", place: onRim(0, -1) }, ([x, y]) => {
      const degrees = Math.round(Math.atan2(x - centre[0], centre[1] - y) / DEGREE);
      return allowed(angle, allowed(angle, degrees) > degrees ? degrees + 360 : degrees);
    }),
  ].filter((grip) => grip !== undefined);
}

function allowed({ option: { schema } }: Setting, value: number): number {
  const { minimum = -Infinity, maximum = Infinity, type } = schema;
  return clamp(type === "integer" ? Math.round(value) : value, Number(minimum), Number(maximum));
}
