export * from "./select_aspect.ts";
export * from "./select_curvature.ts";
export * from "./select_erosion.ts";
export * from "./select_flow.ts";
export * from "./select_height.ts";
export * from "./select_shapes.ts";
export * from "./select_slope.ts";
