export * from "./contours.ts";
export * from "./draw.ts";
export * from "./flyby.ts";
export * from "./mesh.ts";
export * from "./normals.ts";
export * from "./shade.ts";
export * from "./slope.ts";
export * from "./splat.ts";
