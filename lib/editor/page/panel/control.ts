import type { OptionDeclaration } from "../../protocol.ts";
import { h } from "../dom.ts";
import type { Measures } from "../measures.ts";
import type { Automatic } from "./automatic.ts";

/** What the rest of the graph says about an option. */
export interface Context {
  /** The terrain that its node works on. */
  measures?: Measures;
  /** What stands for a number while it is not set. */
  automatic?: Automatic;
  /** The ready-made curve that is in force while a curve has no points. */
  preset?: string;
}

/** What a control needs to know of its option, and how it changes it. */
export interface Binding {
  /** The option's name as the command line spells it. */
  label: string;
  option: OptionDeclaration;
  /** Undefined unsets it. Changes that are `ongoing` are undone as one, up to `settle`. */
  set(value: unknown, ongoing?: boolean): void;
  settle(): void;
  context(): Context;
  /** Shows a validation error, or with no argument clears it. */
  complain(message?: string): void;
}

/** The inputs for one option. They are made once, so they keep the focus while the value changes. */
export interface Control {
  element: HTMLElement;
  show(value: unknown): void;
}

/**
 * A field that commits its text on Enter or on blur. `take` returns why it cannot use the text,
 * if so. Its `defaultValue` is the graph's own text, so the two differ while someone types.
 */
export function textField(
  { label, complain }: Pick<Binding, "label" | "complain">,
  take: (text: string) => string | void,
  tag: "input" | "textarea" = "input",
): { element: HTMLInputElement | HTMLTextAreaElement; show(text: string): void } {
  const element = h(tag, { "aria-label": label, spellcheck: "false", autocomplete: "off" });
  const judge = (complaint?: string) => {
    element.ariaInvalid = complaint ? "true" : null;
    complain(complaint);
  };
  element.addEventListener("change", () => {
    const complaint = take(element.value.trim()) || undefined;
    if (!complaint) element.value = element.defaultValue;
    judge(complaint);
  });
  element.addEventListener("keydown", (event) => {
    if ((event as KeyboardEvent).key !== "Escape" || element.value === element.defaultValue) return;
    event.stopPropagation();
    element.value = element.defaultValue;
    judge();
  });
  return {
    element,
    show(text) {
      if (text === element.defaultValue) return;
      element.value = element.defaultValue = text;
      judge();
    },
  };
}

/** A list to choose from. `blank` names the choice of nothing, if that is allowed. */
export function chooser(
  label: string,
  pick: (choice?: string) => void,
  blank?: string,
): { element: HTMLSelectElement; show(choices: readonly string[], chosen?: string): void } {
  let offered: (string | undefined)[] = [];
  const element = h("select", {
    "aria-label": label,
    onchange: () => pick(offered[element.selectedIndex]),
  });
  return {
    element,
    show(choices, chosen) {
      // What the graph has is shown even if it is not allowed, since its fault then says so.
      const wanted = [...new Set([...blank ? [undefined] : [], ...choices, chosen])];
      if (JSON.stringify(wanted) !== JSON.stringify(offered)) {
        offered = wanted;
        element.replaceChildren(...offered.map((one) => h("option", {}, one ?? blank ?? "")));
      }
      element.selectedIndex = offered.indexOf(chosen);
      element.classList.toggle("muted", chosen === undefined);
    },
  };
}

/** A value from a graph file as text, whatever it is. */
export function textOf(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value) ?? "";
}
