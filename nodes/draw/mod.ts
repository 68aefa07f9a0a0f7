export * from "./draw.ts";
export * from "./shade.ts";
