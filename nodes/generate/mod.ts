export * from "./waves.ts";
