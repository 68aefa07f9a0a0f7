import { importTests } from "../support/groups.ts";

await importTests("lib/io/**/*", "lib/core/**/*", "lib/graph/**/*");
