import { type Filter, filter, metres } from "../../mod.ts";

/** Options for {@linkcode mesa}. */
export interface MesaOptions {
  /** Height of one layer of rock. */
  layer?: number;
}

/** Turns slopes into cliffs with level tops. */
export const mesa: Filter<MesaOptions> = filter({
  name: "mesa",
  url: import.meta.url,
  summary: "Turns slopes into cliffs with level tops.",
  options: { layer: metres("Height of one layer of rock.", { default: 30, above: 0 }) },
  prepare({ input, options }) {
    const layer = options.layer / input.metresPerUnit();
    const [low, high] = input.range;
    return { range: [carve(low, layer), carve(high, layer)] as const, layer };
  },
  cell: (height, _options, { layer }) => carve(height, layer),
});

function carve(height: number, layer: number): number {
  const floor = Math.floor(height / layer);
  return layer * (floor + (height / layer - floor) ** 5);
}
