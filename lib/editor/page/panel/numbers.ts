import { h } from "../dom.ts";
import { type Binding, type Control, textField, textOf } from "./control.ts";
import { allows, type SliderLimits, sliderScaleOf } from "./slider_scale.ts";

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** A slider and a field. The field takes any value that is allowed, and the slider follows it. */
export function numberControl(binding: Binding): Control {
  const { label, option: { schema, unit, allowed, default: usual }, set, settle } = binding;
  let scale = sliderScaleOf(schema, unit, usual as number | undefined);
  const slider = h("input", {
    type: "range",
    "aria-label": label,
    oninput: () => set(scale.valueAt(slider.valueAsNumber), true),
    onchange: settle,
    // A drag that ends where it began has no change event.
    onpointerup: settle,
  });
  const field = textField(binding, (typed) => {
    const text = typed.replace("−", "-");
    if (text === "") return set(usual);
    if (!DECIMAL.test(text) || !allows(schema, Number(text))) return `It must be ${allowed}.`;
    set(Number(text));
  });
  Object.assign(field.element, { inputMode: "decimal", placeholder: "auto" });
  const entry = h("span", { class: "entry" }, field.element, h("span", { class: "muted" }, unit));
  const element = h("div", { class: "number" }, slider, entry);

  function show(value: unknown): void {
    const known = typeof value === "number" && allows(schema, value);
    let place = known ? scale.placeOf(value) : 0;
    if (known && (place < 0 || place > scale.steps)) {
      scale = sliderScaleOf(schema, unit, value);
      place = scale.placeOf(value);
    }
    slider.max = String(scale.steps);
    slider.value = String(place);
    slider.ariaValueText = known ? `${value} ${unit ?? ""}`.trim() : "not set";
    slider.style.setProperty("--filled", `${100 * place / scale.steps}%`);
    element.classList.toggle("unset", !known);
    field.show(textOf(value));
  }
  return { element, show };
}

/** A field for a number, or for the word that may stand in for it. */
export function numberOrWordControl(binding: Binding): Control {
  const { option: { schema, allowed }, set } = binding;
  const [, { const: word }] = schema.anyOf as { const?: string }[];
  const { element, show } = textField(binding, (typed) => {
    const text = typed.replace("−", "-").toLowerCase();
    if (text === "" || text === word) return set(text || undefined);
    if (!DECIMAL.test(text) || !Number.isFinite(Number(text))) return `It must be ${allowed}.`;
    set(Number(text));
  });
  element.placeholder = "auto";
  return { element, show: (value) => show(textOf(value)) };
}

/** Two numbers. To set one of an unset pair gives the other a value that goes with it. */
export function pairControl(binding: Binding): Control {
  const { label, option, set } = binding;
  const forms = option.schema.anyOf as SliderLimits[] | undefined;
  const limits = forms?.[0] ?? option.schema.items as SliderLimits;
  let pair: unknown[] | undefined;

  function partnerOf(value: number, index: number): number {
    const partner = index === 0 ? (value < 1 ? 1 : 2 * value) : (value > 0 ? 0 : value - 1);
    return !forms && allows(limits, partner) ? partner : value;
  }

  const halves = ["first", "second"].map((which, index) =>
    numberControl({
      ...binding,
      label: `${label}, ${which}`,
      option: { ...option, schema: { ...limits }, default: (option.default as number[])?.[index] },
      set(value, ongoing) {
        if (typeof value !== "number") return set(undefined);
        set((pair ?? Array(2).fill(partnerOf(value, index))).with(index, value), ongoing);
      },
    })
  );
  return {
    element: h("div", { class: "stack" }, ...halves.map(({ element }) => element)),
    show(value) {
      pair = value === undefined ? undefined : [value, value].flat().slice(0, 2);
      halves.forEach((half, index) => half.show(pair?.[index]));
    },
  };
}
