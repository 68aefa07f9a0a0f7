// A mountain range 12 km across. Try another seed.
import { levels, mountains, shade } from "../mod.ts";

const range = mountains({ peaks: 6, gain: [3.5, 5] }).pipe(levels, { to: [400, 2700] });

await shade(range, "mountains.png", { size: [360, 220], cell: 33, seed: 2 });
