// XML, read a piece at a time. No entity that a file declares is expanded, and nothing is fetched.

import { SaxesParser } from "npm:saxes@6.0.0";
import { UsageError } from "../../core/errors.ts";
import { type Collector, MAX_DEPTH } from "./collector.ts";
import type { Space } from "./place.ts";

/** Reads one kind of document. Elements in the root's namespace come without their prefix. */
export interface XmlReader {
  open(name: string, attributes: Record<string, string | undefined>): void;
  text(text: string): void;
  close(name: string): void;
  finish(): Space | Promise<Space>;
}

const PIECE = 2 ** 16;

/** Faults that leave the shapes as they are. Illustrator names its namespaces by entities. */
const HARMLESS = /undefined entity|disallowed character\.|XML declaration must be at the start/;

/** Parses a text with the reader that `readerOf` gives for the name of its root. */
export async function readXml(
  text: string,
  collector: Collector,
  readerOf: (root: string) => Promise<XmlReader>,
): Promise<Space> {
  let root: string | undefined;
  await parse(text, collector, () => root !== undefined, (parser) => {
    parser.on("opentag", ({ name }) => void (root ??= name));
  });
  const prefix = root!.slice(0, root!.indexOf(":") + 1);
  const bare = (name: string) => name.startsWith(prefix) ? name.slice(prefix.length) : name;
  const reader = await readerOf(bare(root!));
  let depth = 0;
  await parse(text, collector, () => false, (parser) => {
    parser.on("opentag", ({ name, attributes }) => {
      if (++depth > MAX_DEPTH) {
        throw new UsageError(`${collector.file} nests more than ${MAX_DEPTH} deep`);
      }
      reader.open(bare(name), attributes as Record<string, string>);
    });
    parser.on("closetag", ({ name }) => (depth--, reader.close(bare(name))));
    parser.on("text", reader.text);
    parser.on("cdata", reader.text);
  });
  return await reader.finish();
}

async function parse(
  text: string,
  collector: Collector,
  done: () => boolean,
  listen: (parser: SaxesParser) => void,
): Promise<void> {
  const parser = new SaxesParser();
  parser.on("error", ({ message }) => {
    if (done() || HARMLESS.test(message)) return;
    throw new UsageError(
      `${collector.file}, line ${parser.line}, column ${parser.column}: ` +
        `not valid XML (${message.replace(/^[\d:]+ |\.$/g, "").slice(0, 100)})`,
    );
  });
  listen(parser);
  for (let at = 0; at < text.length && !done(); at += PIECE) {
    parser.write(text.slice(at, at + PIECE));
    await collector.tools.breathe();
  }
  parser.close();
}
