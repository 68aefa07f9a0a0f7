import type { OptionDeclaration } from "../../protocol.ts";
import { h, iconButton, withCode } from "../dom.ts";
import type { Editor } from "../editor.ts";
import type { Binding, Context } from "./control.ts";
import { type AvailableChoices, controlOf } from "./controls.ts";
import { describeLimits, limitsOf } from "./limits.ts";

const RESET = "M3 3v3.5h3.5M3.3 6.3A5 5 0 1 1 3.4 10";

/** A section of the panel, and the function that updates it. */
export interface Section {
  element: HTMLElement;
  refresh(): void;
}

/** An option, and where its value is in the document. */
export interface OptionAccessor {
  key: string;
  option: OptionDeclaration;
  /** Words to show in place of a key that means little by itself. */
  title?: string;
  context?(): Context;
  read(): unknown;
  write(draft: Editor["document"], value: unknown): void;
}

/** An option's name, control, reset button and help. */
export function optionRow(
  editor: Editor,
  accessor: OptionAccessor,
  available: AvailableChoices,
): Section {
  const { key, option, title, context = () => ({}), read, write } = accessor;
  const flag = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  const label = title ?? flag;
  const complaint = h("p", { class: "fault", role: "alert" });
  const binding: Binding = {
    label,
    option,
    context,
    set: (value, ongoing) =>
      editor.edit((draft) => write(draft, value), ongoing ? `option ${key}` : undefined),
    settle: () => editor.endGesture(),
    complain: (message = "") => complaint.textContent = message,
  };
  const control = controlOf(binding, available);
  const inputs = () => element.querySelectorAll<HTMLElement>("input, select, textarea");
  const verb = option.default === undefined ? "Unset" : "Reset";
  const reset = iconButton(`${verb} ${label}`, RESET, () => {
    binding.set(option.default);
    inputs()[0].focus();
  });
  const limits = option.kind === "number" || option.kind === "pair"
    ? describeLimits(limitsOf(option), option.unit)
    : "";
  const help = h("p", { class: "help", id: `help-${key}` }, ...withCode(option.summary));
  const element = h(
    "div",
    { class: `option ${option.kind}-option` },
    h("label", { for: `option-${key}` }, label, title && h("code", {}, ` --${flag}`)),
    h("span", { class: "limits", title: option.allowed }, limits),
    reset,
    control.element,
    complaint,
    help,
  );

  function refresh(): void {
    const value = read() ?? option.default;
    control.show(value);
    reset.hidden = !!option.required || JSON.stringify(value) === JSON.stringify(option.default);
  }
  refresh();
  inputs()[0].id = `option-${key}`;
  for (const input of inputs()) input.setAttribute("aria-describedby", help.id);
  return { element, refresh };
}
