export * from "./blend.ts";
export * from "./clamp.ts";
export * from "./curve.ts";
export * from "./invert.ts";
export * from "./levels.ts";
export * from "./normalize.ts";
export { sharpen, type SharpenOptions } from "./sharpen.ts";
export * from "./terrace.ts";
export * from "./warp.ts";
