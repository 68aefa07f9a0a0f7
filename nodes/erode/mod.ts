export * from "./talus.ts";
