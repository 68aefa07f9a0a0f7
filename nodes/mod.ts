export * from "./io/mod.ts";
export * from "./generate/mod.ts";
export * from "./smooth/mod.ts";
export * from "./shape/mod.ts";
export * from "./grid/mod.ts";
export * from "./repair/mod.ts";
export * from "./draw/mod.ts";
