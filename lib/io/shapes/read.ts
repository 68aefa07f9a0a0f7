import type { Tools } from "../../core/definition.ts";
import { UsageError } from "../../core/errors.ts";
import type { OpenShapes } from "../../core/options/option.ts";

/** Parses a file of shapes, given by its path or its bytes, or a GeoJSON object. */
export function readShapes(
  _given: string | Uint8Array | { type: string },
  _tools: Tools,
): Promise<OpenShapes> {
  throw new UsageError("files of shapes cannot be read yet");
}
