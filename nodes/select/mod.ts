export * from "./select_curvature.ts";
export * from "./select_height.ts";
