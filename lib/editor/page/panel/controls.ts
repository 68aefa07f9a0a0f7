import { isPlainObject } from "../../../core/options/option.ts";
import type { CatalogueReply } from "../../protocol.ts";
import { h } from "../dom.ts";
import { own } from "../nodes.ts";
import { unsetWordOf } from "./automatic.ts";
import { compassControl, pointControl } from "./camera.ts";
import { type Binding, chooser, type Control, textField, textOf } from "./control.ts";
import { curveControl, isCurve } from "./curve.ts";
import { filePicker } from "./file_picker.ts";
import { numberControl, numberOrWordControl, pairControl } from "./numbers.ts";
import { shapesControl } from "./shapes.ts";

const OWN_COLOURS = "own colours";

/** What some controls offer to choose from. */
export interface AvailableChoices {
  palettes: CatalogueReply["palettes"];
  /** The nodes that can be wired in without a cycle. */
  sources(): string[];
}

/** The control for an option, chosen by its declaration alone. */
export function controlOf(binding: Binding, available: AvailableChoices): Control {
  const { kind, schema } = binding.option;
  const forms = schema.anyOf as { enum?: string[]; type?: string }[] | undefined;
  const names = forms?.[0].enum;
  if (isCurve(binding.option)) return curveControl(binding);
  if (kind === "text" && names) {
    return names.some((name) => own(available.palettes, name))
      ? paletteControl(binding, names, available)
      : namedTextControl(binding, names);
  }
  if (kind === "text" && forms?.[0].type === "number") return numberOrWordControl(binding);
  if (binding.option.reads) return filePicker(binding, "heights");
  if (kind === "number") return forms ? compassControl(binding) : numberControl(binding);
  if (kind === "point") return pointControl(binding);
  if (kind === "pair") return pairControl(binding);
  if (kind === "flag") return flagControl(binding);
  if (kind === "list") return jsonControl(binding);
  if (kind === "shapes") {
    const file = filePicker({ ...binding, label: `${binding.label}, file` }, "shapes");
    return shapesControl(binding, jsonControl(binding), file);
  }
  if (kind === "choice") {
    return choiceControl(binding, () => schema.enum as string[], unsetWordOf(binding.option));
  }
  if (kind === "terrain") return choiceControl(binding, available.sources, "none");
  if (kind === "terrains") return terrainsControl(binding, available);
  return textControl(binding);
}

function choiceControl({ label, option, set }: Binding, choices: () => string[], blank: string) {
  const { element, show } = chooser(label, set, option.default === undefined ? blank : undefined);
  return {
    element,
    show: (value: unknown) => show(choices(), value === undefined ? undefined : textOf(value)),
  };
}

function flagControl({ label, set }: Binding): Control {
  const element = h("input", { type: "checkbox", "aria-label": label });
  element.addEventListener("change", () => set(element.checked));
  return { element, show: (value) => element.checked = value === true || isPlainObject(value) };
}

function textControl(binding: Binding): Control {
  const { element, show } = textField(
    binding,
    (text) => binding.set(text || binding.option.default),
  );
  element.placeholder = "not set";
  return { element, show: (value) => show(textOf(value)) };
}

/** A field that offers some names, and takes other text too. */
function namedTextControl(binding: Binding, names: string[]): Control {
  const { element, show } = textControl(binding), id = `names-${binding.label}`;
  const list = h("datalist", { id }, ...names.map((value) => h("option", { value })));
  element.setAttribute("list", id);
  return { element: h("div", { class: "stack" }, element, list), show };
}

function jsonControl(binding: Binding): Control {
  const { element, show } = textField(binding, (text) => {
    let value: unknown;
    try {
      value = text ? JSON.parse(text) : binding.option.default;
    } catch (error) {
      return `This is not JSON: ${(error as Error).message}`;
    }
    binding.set(value);
  }, "textarea");
  element.placeholder = "not set; a list in JSON";
  const lines = (items: unknown[]) => items.map((item) => JSON.stringify(item)).join(",\n ");
  return {
    element,
    show: (value) => show(Array.isArray(value) ? `[${lines(value)}]` : textOf(value)),
  };
}

/** One choice for each terrain of the list, and one more to add another. */
function terrainsControl({ label, set }: Binding, { sources }: AvailableChoices): Control {
  const element = h("div", { class: "stack" });
  const rows: ReturnType<typeof chooser>[] = [];
  let names: string[] = [];
  const row = (index: number) =>
    chooser(
      `${label} ${index + 1}`,
      (name) => set(names.toSpliced(index, 1, ...[name ?? []].flat())),
      "none",
    );
  return {
    element,
    show(value) {
      names = Array.isArray(value) ? value.map(textOf) : [];
      for (const spare of rows.splice(names.length + 1)) spare.element.remove();
      while (rows.length <= names.length) {
        rows.push(row(rows.length));
        element.append(rows.at(-1)!.element);
      }
      const choices = sources();
      rows.forEach(({ show }, index) => show(choices, names[index]));
    },
  };
}

/** A named palette, or colours of one's own, which start as those of the palette before. */
function paletteControl(
  binding: Binding,
  names: string[],
  { palettes }: AvailableChoices,
): Control {
  const { label, option, set } = binding;
  let colours: string[] = [];
  const list = chooser(
    label,
    (name) => set(name === OWN_COLOURS ? colours.join(",") || "#000000,#ffffff" : name),
    option.default === undefined ? "auto" : undefined,
  );
  const field = textControl({ ...binding, label: `${label}, colours` });
  const swatch = h("div", { class: "swatch" });
  return {
    element: h("div", { class: "stack" }, list.element, field.element, swatch),
    show(value) {
      const text = Array.isArray(value) ? value.join(",") : textOf(value);
      const named = value === undefined || names.includes(text);
      list.show([...names, OWN_COLOURS], named ? text || undefined : OWN_COLOURS);
      field.show(text);
      field.element.hidden = named;
      colours = named
        ? samplesOf(own(palettes, text)?.ground)
        : text.split(/,(?![^(]*\))/).filter((colour) => CSS.supports("color", colour));
      swatch.hidden = colours.length < 2;
      swatch.style.backgroundImage = `linear-gradient(to right, ${colours.join()})`;
    },
  };
}

function samplesOf(table?: number[]): string[] {
  const hex = (byte: number) => byte.toString(16).padStart(2, "0");
  return (table ? [0, 51, 102, 153, 204, 255] : [])
    .map((index) => `#${table!.slice(3 * index, 3 * index + 3).map(hex).join("")}`);
}
