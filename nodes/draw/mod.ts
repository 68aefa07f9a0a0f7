export * from "./shade.ts";
