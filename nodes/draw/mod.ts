export * from "./draw.ts";
export * from "./flyby.ts";
export * from "./mesh.ts";
export * from "./shade.ts";
