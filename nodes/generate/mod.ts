export * from "./mountains.ts";
export * from "./noise.ts";
export * from "./waves.ts";
