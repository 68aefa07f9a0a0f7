type Child = Node | string | false | undefined;

/** An `on…` function is a listener. True is an attribute with no value, and false is none. */
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => void)>;

/** The way that each arrow key points: right and down. */
export const ARROWS: Record<string, readonly [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Makes an element. A string among the children is always text. */
export function h<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  return filled(document.createElement(tag), attributes, children);
}

/** Makes an SVG element. */
export function svg<K extends keyof SVGElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[K] {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** The sentences of a declaration mark code with backticks. */
export function withCode(text: string): Child[] {
  return text.split("`").map((part, k) => k % 2 ? h("code", {}, part) : part);
}

/** A line drawing on a 16 × 16 grid, in the colour of the text. */
export function icon(path: string): SVGSVGElement {
  const attributes = { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: path }));
}

/** A button that shows only an icon. */
export function iconButton(
  label: string,
  path: string,
  onclick: (event: MouseEvent) => void,
): HTMLButtonElement {
  return h("button", { class: "quiet", "aria-label": label, title: label, onclick }, icon(path));
}

/** Follows the pointer from a press until it is let go, or until the browser takes it away. */
export function drag(
  press: PointerEvent,
  move: (event: PointerEvent) => void,
  end?: (event: PointerEvent) => void,
): void {
  const listening = new AbortController();
  const listen = (type: string, listener: (event: PointerEvent) => void) =>
    addEventListener(type, (event) => {
      if ((event as PointerEvent).pointerId === press.pointerId) listener(event as PointerEvent);
    }, { signal: listening.signal });
  listen("pointermove", move);
  for (const type of ["pointerup", "pointercancel"]) {
    listen(type, (event) => {
      listening.abort();
      end?.(event);
    });
  }
}

/** Whether keys pressed on this element are text. */
export function takesText(target: EventTarget | null): target is HTMLInputElement {
  return target instanceof Element &&
    target.matches("textarea, input:not([type=range], [type=checkbox], [type=radio])");
}

function filled<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice(2).toLowerCase(), value as EventListener);
    } else if (value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  element.append(...children.filter((child) => child !== undefined && child !== false));
  return element;
}
