export * from "./mountains.ts";
export * from "./noise.ts";
export * from "./ridges.ts";
export * from "./waves.ts";
