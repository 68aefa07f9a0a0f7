export * from "./draw.ts";
export * from "./mesh.ts";
export * from "./shade.ts";
