// A node of your own. It is in a file by itself, so the workers can import it.
import { levels, noise, shade } from "../mod.ts";
import { mesa } from "./nodes/mesa.ts";

const land = noise({ wavelength: 700 }).pipe(levels, { to: [0, 120] }).pipe(mesa, { layer: 28 });

await shade(land, "own_node.png", { size: [380, 230], cell: 3, palette: "desert" });
