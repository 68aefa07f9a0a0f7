import { UsageError } from "../../../core/errors.ts";
import type { Collector } from "../collector.ts";
import type { XmlReader } from "../xml.ts";

export function svgReader(_collector: Collector): XmlReader {
  throw new UsageError("SVG cannot be read yet");
}
