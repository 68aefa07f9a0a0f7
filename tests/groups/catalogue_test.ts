import { importTests } from "../support/groups.ts";

await importTests("nodes/!(cancelling)", "lib/jobs/**/*");
