import type { Option } from "../../core/options/option.ts";
import { type Shapes, shapes } from "../../io/shapes/option.ts";

/** Declares the line that a camera follows. */
export const PATH_OPTION: Option<Shapes | undefined> & { readonly kind: "shapes" } = shapes(
  "A line for the camera to follow. A polygon or a closed line is a circuit.",
  { takes: ["line", "polygon"], uses: ["height"] },
);
