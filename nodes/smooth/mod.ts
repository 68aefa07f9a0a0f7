export * from "./smooth.ts";
export * from "./smooth_gradient.ts";
export * from "./smooth_curvature.ts";
export * from "./smooth_brush.ts";
export * from "./blur.ts";
