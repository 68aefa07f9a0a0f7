import { importTests } from "../support/groups.ts";

await importTests("nodes/*/**/*", "lib/algorithms/**/*", "lib/render/**/*");
