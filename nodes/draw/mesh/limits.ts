/** The most cells that a surface is made from: 8192 × 8192. */
export const MAX_SURFACE_CELLS = 2 ** 26;

/** The longest side of a surface, in cells. Past it, float32 could not keep all vertices apart. */
export const MAX_SURFACE_SIDE = 2 ** 15;

/** The longest side of a map in tiles. Float32 places its farthest vertex to 1/32 of a cell. */
export const MAX_TILED_SIDE = 2 ** 20;

/** The most triangles in a surface: every cell of 2048 × 2048. */
export const MAX_TRIANGLES = 2 ** 23;

/** The most pixels along a texture's side, and the most unless they are asked for. */
export const MAX_TEXTURE = 8192, USUAL_TEXTURE = 4096;
