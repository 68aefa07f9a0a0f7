export * from "./denoise.ts";
export * from "./despike.ts";
export * from "./destep.ts";
export * from "./fill_holes.ts";
export * from "./flatten.ts";
