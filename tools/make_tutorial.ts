// Makes the tutorial's pictures, with ffmpeg, and its engine values from its own commands.
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const inRoot = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** The tutorial's text, its shell commands, and the outputs that it shows with their widths. */
export function tutorial(): { text: string; commands: string[]; pictures: [string, number][] } {
  const text = Deno.readTextFileSync(inRoot("docs/tutorial.md"));
  return {
    text,
    commands: [...text.matchAll(/```sh\n(.*?)\n```/gs)].map(([, command]) => command),
    pictures: [...text.matchAll(/images\/tutorial\/([\w-]+)\.jpg" width="(\d+)"/g)]
      .map(([, name, width]) => [name, Number(width)]),
  };
}

/** Starts a command in a folder. The install command runs in the clone, and installs to the folder. */
export function start(command: string, folder: string): Deno.ChildProcess {
  const path = [join(folder, "bin"), join(Deno.execPath(), ".."), Deno.env.get("PATH")];
  return new Deno.Command("bash", {
    args: ["-c", `exec ${command}`],
    cwd: command.startsWith("deno install") ? inRoot("") : folder,
    env: { DENO_INSTALL_ROOT: folder, PATH: path.join(":"), NO_COLOR: "1" },
    stdout: "piped",
    stderr: "piped",
  }).spawn();
}

/** Runs a command to its end, and gives its report. */
export async function finish(command: string, folder: string): Promise<string> {
  const { success, stderr } = await start(command, folder).output();
  const report = new TextDecoder().decode(stderr);
  if (!success) throw new Error(`${command}\n${report}`);
  return report;
}

if (import.meta.main) {
  const folder = Deno.makeTempDirSync(), { text, commands, pictures } = tutorial();
  let report = "";
  for (const command of commands.filter((one) => !one.startsWith("drumlin view"))) {
    report = await finish(command, folder);
  }
  const values = report.match(/in Unreal: .*?location z = [-\d.]+/)![0].replace(
    ", number",
    ",\nnumber",
  );
  const page = text.replace(/(?<=```text\n).*?(?=\n```)/s, values);
  Deno.writeTextFileSync(inRoot("docs/tutorial.md"), page);
  for (const [name, width] of pictures) {
    const picture = inRoot(`docs/images/tutorial/${name}.jpg`);
    const scale = `scale=${1.25 * width}:-1:flags=lanczos`;
    await finish(`ffmpeg -y -i ${name}.png -vf ${scale} -q:v 4 "${picture}"`, folder);
  }
  Deno.removeSync(folder, { recursive: true });
}
