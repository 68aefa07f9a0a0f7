import type { Families } from "../cli/main.ts";
import { hexOf } from "../render/palette/colour.ts";
import { PALETTES } from "../render/palette/named_palettes.ts";
import { colourTable } from "../render/palette/ramp.ts";
import type { Catalogue } from "../core/definition.ts";
import { WORLD_OPTIONS } from "../core/world.ts";
import type { CatalogueReply } from "./protocol.ts";

/** What the page knows of the nodes, the world and the palettes. JSON drops their functions. */
export function describeCatalogue(families: Families, catalogue: Catalogue): CatalogueReply {
  const described = [...families].map(([name, family]) => ({
    name,
    // A user's node may have taken the place of one of Drumlin's.
    nodes: [...family.values()].filter((node) => catalogue.get(node.name) === node)
      .map(({ name, role, summary, details, options }) => ({
        name,
        role,
        summary,
        details,
        options: role === "source" && options.file
          ? { ...options, file: { ...options.file, reads: true } }
          : options,
      })),
  }));
  const palettes = Object.entries(PALETTES).map(([name, { ground, layers, sky }]) => [name, {
    ground: Array.from(colourTable(ground ?? layers, 256), Math.round),
    sky: [hexOf(sky.top), hexOf(sky.horizon)],
  }]);
  return {
    families: described.filter(({ nodes }) => nodes.length > 0),
    world: WORLD_OPTIONS,
    palettes: Object.fromEntries(palettes),
  };
}
