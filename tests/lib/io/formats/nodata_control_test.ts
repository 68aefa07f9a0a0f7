import assert from "node:assert/strict";
import { openEditor } from "../../../support/browser.ts";
import { lacks } from "../../../support/environment.ts";
import { userOf } from "../../../support/page.ts";

Deno.test(
  "the editor takes a number or none for nodata",
  { ignore: lacks("chromium") },
  async () => {
    const nodes = { land: { type: "read", options: { file: "a.csv" } } };
    await using editor = await openEditor({ version: 1, nodes });
    const user = userOf(editor);
    Deno.writeTextFileSync(editor.folder.at("a.csv"), "5,-9999\n7,8\n");
    await user.box("land").click();
    for (const [typed, nodata] of [["none", "none"], ["−5.5", -5.5], ["", undefined]]) {
      await user.enter("nodata", typed);
      assert.equal((await user.save()).nodes.land.options.nodata, nodata);
    }
    await user.enter("nodata", "no");
    await editor.page.getByText("It must be a number or none.").waitFor();
  },
);
