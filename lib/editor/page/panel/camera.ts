// The controls of a camera's options.

import { compass } from "../../../core/options/compass.ts";
import { parseNumber } from "../../../core/options/numbers.ts";
import { isNumbers } from "../../../core/options/option.ts";
import { type Binding, type Control, textField, textOf } from "./control.ts";
import { limitsOf } from "./limits.ts";
import { numberControl } from "./numbers.ts";

/** One field for a point's numbers, so that they can be pasted from a report. */
export function pointControl(binding: Binding): Control {
  const { element, show } = textField(binding, (typed) => {
    if (typed === "") return binding.set(undefined);
    const numbers = typed.replace(/^\[(.*)\]$/, "$1").trim().split(/\s*,\s*|\s+/).map(parseNumber);
    if (![2, 3].includes(numbers.length) || !numbers.every(Number.isFinite)) {
      return `It must be ${binding.option.allowed}.`;
    }
    binding.set(numbers);
  });
  element.placeholder = "auto; east, up, south";
  return {
    element,
    show: (value) => show(isNumbers(value) ? value.join(", ") : textOf(value)),
  };
}

/** A slider of degrees. A point of the compass, which a file may have, is shown as its degrees. */
export function compassControl(binding: Binding): Control {
  const { element, show } = numberControl({
    ...binding,
    option: { ...binding.option, schema: { ...limitsOf(binding.option) } },
  });
  return { element, show: (value) => show(compass("").accept(value, "") ?? value) };
}
