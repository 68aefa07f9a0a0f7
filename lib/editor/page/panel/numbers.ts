import { h } from "../dom.ts";
import { isHeight, unsetWordOf } from "./automatic.ts";
import { type Binding, type Context, type Control, textField, textOf } from "./control.ts";
import { describeLimits, limitsOf } from "./limits.ts";
import { allows, type SliderScale, sliderScaleOf } from "./slider_scale.ts";

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** A comma that may be a decimal one, or may set thousands apart. */
const THOUSANDS = /^[+-]?[1-9]\d{0,2},\d{3}$/;

/** A number as people type it, without its own unit, and with a point for a decimal comma. */
function plainNumber(typed: string, unit?: string): string {
  const bare = unit && typed.endsWith(unit) && typed.slice(0, -unit.length).trim();
  const text = (bare && /[\d.]$/.test(bare) ? bare : typed).replace("−", "-");
  return THOUSANDS.test(text) ? text : text.replace(",", ".");
}

/** Why a text that starts as a number cannot be taken for one. */
function doubtAbout(text: string, unit?: string): string | undefined {
  if (THOUSANDS.test(text)) {
    return `Type ${text.replace(",", "")} or ${
      text.replace(",", ".")
    }, as the comma may mean either.`;
  }
  if (DECIMAL.test(text) || Number.isNaN(parseFloat(text))) return undefined;
  return `Type only a number${unit ? `, in ${unit}` : ""}.`;
}

/** A slider and a field. The field takes any value that is allowed, and the slider follows it. */
export function numberControl(binding: Binding): Control {
  const { label, option: { schema, unit, allowed, default: usual }, set, settle } = binding;
  let scale: SliderScale, scaledFor: number | undefined, keyHeld = false;
  const release = () => {
    keyHeld = false;
    settle();
  };
  const slider = h("input", {
    type: "range",
    "aria-label": label,
    oninput: () => set(scale.valueAt(slider.valueAsNumber), true),
    // Each repeat of a held key has a change event.
    onchange: () => keyHeld || settle(),
    onkeydown: () => keyHeld = true,
    onkeyup: release,
    onblur: release,
    // A drag that ends where it began has no change event.
    onpointerup: settle,
  });
  const field = textField(binding, (typed) => {
    if (typed === "") return set(usual);
    const text = plainNumber(typed, unit), doubt = doubtAbout(text, unit);
    if (doubt) return doubt;
    if (!DECIMAL.test(text) || !allows(schema, Number(text))) {
      // Only a number that is vast, or all but zero, needs to hear of the limits that guard against it.
      const size = Math.abs(Number(text)), extreme = size >= 1e5 || (size > 0 && size < 0.001);
      const plain = `a ${schema.type === "integer" ? "whole " : ""}number ${
        describeLimits(schema, unit)
      }`;
      return `It must be ${extreme ? allowed : plain.replace("at least", "of at least").trim()}.`;
    }
    set(Number(text));
  });
  field.element.inputMode = "decimal";
  const entry = h("span", { class: "entry" }, field.element, h("span", { class: "muted" }, unit));
  const element = h("div", { class: "number" }, slider, entry);

  function show(value: unknown): void {
    const { measures, automatic } = binding.context();
    const known = typeof value === "number" && allows(schema, value);
    const likely = automatic && allows(schema, automatic.value) ? automatic.value : undefined;
    const at = known ? value : likely, exact = !known && likely !== undefined && automatic!.exact;
    // The scale must stay while the slider is in use, even if that changes the map's size.
    if (!scale || (document.activeElement !== slider && (!known || measures?.side !== scaledFor))) {
      scale = sliderScaleOf(schema, unit, usual as number | undefined ?? likely, measures);
      scaledFor = measures?.side;
    }
    let place = at === undefined ? Math.round(scale.steps / 2) : scale.placeOf(at);
    if (place < 0 || place > scale.steps) {
      scale = sliderScaleOf(schema, unit, at, measures);
      place = scale.placeOf(at!);
    }
    slider.max = String(scale.steps);
    slider.value = String(place);
    slider.ariaValueText = known || exact ? `${at} ${unit ?? ""}`.trim() : "automatic";
    slider.style.setProperty("--filled", `${100 * place / scale.steps}%`);
    element.classList.toggle("unset", !known);
    element.classList.toggle("automatic", !known && !exact);
    field.element.placeholder = exact ? String(at) : unsetWordOf(binding.option);
    field.show(textOf(value));
  }
  return { element, show };
}

/** A field for a number, or for the word that may stand in for it. */
export function numberOrWordControl(binding: Binding): Control {
  const { option: { schema, unit, allowed }, set } = binding;
  const [, { const: word }] = schema.anyOf as { const?: string }[];
  const { element, show } = textField(binding, (typed) => {
    const text = plainNumber(typed, unit).toLowerCase(), doubt = doubtAbout(text, unit);
    if (text === "" || text === word) return set(text || undefined);
    if (doubt) return doubt;
    if (!DECIMAL.test(text) || !Number.isFinite(Number(text))) return `It must be ${allowed}.`;
    set(Number(text));
  });
  element.placeholder = "auto";
  return { element, show: (value) => show(textOf(value)) };
}

/** Two numbers. To set one of an unset pair gives the other a value that goes with it. */
export function pairControl(binding: Binding): Control {
  const { label, option, set } = binding;
  const forms = option.schema.anyOf, limits = limitsOf(option);
  let pair: unknown[] | undefined;

  /** The ends of an unset range rest at the input's, and an unset place in the map's middle. */
  function contextOf(index: number): Context {
    const context = binding.context(), { measures } = context;
    if (forms || !measures) return context;
    const value = isHeight(limits) ? measures.heights?.[index] ?? index : measures.side / 2;
    return { measures, automatic: { value, exact: false } };
  }

  function partnerOf(value: number, index: number, slid?: boolean): number {
    // While one slider is dragged, the other stays where it rests.
    const resting = contextOf(1 - index).automatic?.value;
    if (slid && !forms && resting !== undefined) {
      const inOrder = index === 0 ? value < resting : value > resting;
      if (inOrder || !isHeight(limits)) return Number(resting.toPrecision(4));
    }
    const partner = index === 0 ? (value < 1 ? 1 : 2 * value) : (value > 0 ? 0 : value - 1);
    return !forms && allows(limits, partner) ? partner : value;
  }

  const halves = ["first", "second"].map((which, index) =>
    numberControl({
      ...binding,
      label: `${label}, ${which}`,
      context: () => contextOf(index),
      option: { ...option, schema: { ...limits }, default: (option.default as number[])?.[index] },
      set(value, ongoing) {
        if (typeof value !== "number") return set(undefined);
        set((pair ?? Array(2).fill(partnerOf(value, index, ongoing))).with(index, value), ongoing);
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
