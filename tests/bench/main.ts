// `deno task bench [GROUP …]` prints the tables in docs/performance.md.
const GROUPS = [
  "kernels",
  "processes",
  "holes",
  "repair",
  "memory",
  "flyby",
  "meshing",
  "geotiff",
  "erosion",
  "tiles",
  "editor",
];

console.log("| work / compared with | first | second | ratio |\n|---|--:|--:|--:|");
for (const group of Deno.args.length > 0 ? Deno.args : GROUPS) {
  await (await import(`./${group}.ts`)).default();
}
