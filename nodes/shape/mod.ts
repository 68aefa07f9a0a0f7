export * from "./blend.ts";
export * from "./curve.ts";
export * from "./levels.ts";
export * from "./warp.ts";
