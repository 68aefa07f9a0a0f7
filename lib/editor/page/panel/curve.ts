import type { OptionDeclaration } from "../../protocol.ts";
import { ARROWS, drag, h, svg } from "../dom.ts";
import { own } from "../nodes.ts";
import { type Binding, type Control, textField, textOf } from "./control.ts";
import { bezierSpans, type Point, pointsOf, PRESET_POINTS } from "./curve_path.ts";

const STRAIGHT: Point[] = [[0, 0], [1, 1]];
const GAP = 0.001;

/** Whether an option is a list of points in the unit square. */
export function isCurve({ kind, schema }: OptionDeclaration): boolean {
  type Schema = { items?: Schema; minimum?: number; maximum?: number; maxItems?: number };
  return kind === "list" &&
    (schema.anyOf as Schema[] ?? [schema]).some(({ items: point }) =>
      point?.maxItems === 2 && point.items?.minimum === 0 && point.items.maximum === 1
    );
}

/** A drawn curve whose points are moved with the pointer or the keys, and the same as text. */
export function curveControl(binding: Binding): Control {
  const { label, option, set, settle } = binding;
  let points = STRAIGHT;
  const line = svg("path", { class: "line" });
  const handles: HTMLElement[] = [];
  const plot = h(
    "div",
    { class: "plot", onpointerdown: press, onkeyup: settle },
    svg(
      "svg",
      { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" },
      svg("path", { class: "grid", d: "M.25 0v1M.5 0v1M.75 0v1M0 .25h1M0 .5h1M0 .75h1" }),
      line,
    ),
  );
  const field = textField(binding, (text) => {
    if (text && !pointsOf(text)) return `It must be ${option.allowed}.`;
    set(pointsOf(text));
  });
  field.element.placeholder = "not set";

  function pointOf({ clientX, clientY }: PointerEvent): Point {
    const { left, bottom, width, height } = plot.getBoundingClientRect();
    return [(clientX - left) / width, (bottom - clientY) / height];
  }

  /** A point cannot pass its neighbours, so it keeps its handle. */
  function move(index: number, [x, y]: Point, ongoing?: boolean): void {
    const low = (points[index - 1]?.[0] ?? -GAP) + GAP;
    const high = (points[index + 1]?.[0] ?? 1 + GAP) - GAP;
    const across = low > high ? points[index][0] : within(x, low, high);
    set(points.with(index, [across, within(y, 0, 1)]), ongoing);
  }

  function insert([x, y]: Point, ongoing?: boolean): number {
    const point: Point = [within(x, 0, 1), within(y, 0, 1)];
    const index = points.filter(([other]) => other < point[0]).length;
    set(points.toSpliced(index, points[index]?.[0] === point[0] ? 1 : 0, point), ongoing);
    return index;
  }

  function remove(index: number): void {
    if (points.length <= 2) return;
    set(points.toSpliced(index, 1));
    handles[Math.max(0, index - 1)].focus();
  }

  function press(event: PointerEvent): void {
    if (event.button !== 0) return;
    event.preventDefault();
    let index = handles.indexOf(event.target as HTMLElement);
    if (index < 0) index = insert(pointOf(event), true);
    handles[index].focus();
    drag(event, (moved) => move(index, pointOf(moved), true), settle);
  }

  function key(event: KeyboardEvent, index: number): void {
    const [x, y] = points[index], step = event.shiftKey ? 0.1 : 0.01;
    if (event.key in ARROWS) {
      const [right, down] = ARROWS[event.key];
      move(index, [x + right * step, y - down * step], true);
    } else if (event.repeat) return;
    else if (event.key === "Delete" || event.key === "Backspace") remove(index);
    else if (event.key === "Enter") {
      const [a, b, c, d] = bezierSpans(points)[Math.min(index, points.length - 2)];
      handles[insert([(a[0] + d[0]) / 2, (a[1] + 3 * b[1] + 3 * c[1] + d[1]) / 8])].focus();
    } else return;
    event.preventDefault();
  }

  function show(value: unknown): void {
    const given = pointsOf(value);
    points = given ?? own(PRESET_POINTS, binding.context().preset) ?? STRAIGHT;
    plot.classList.toggle("unset", !given);
    field.show(given?.map((point) => point.join(":")).join(",") ?? textOf(value));
    const spans = bezierSpans(points).map((span) => `C${span.slice(1).join(" ")}`);
    line.setAttribute("d", `M0 ${points[0][1]}H${points[0][0]}${spans.join("")}H1`);
    for (const spare of handles.splice(points.length)) spare.remove();
    points.forEach(([x, y], index) => {
      const handle = handles[index] ??= plot.appendChild(h("div", {
        role: "slider",
        tabindex: 0,
        "aria-label": `${label}, point ${index + 1}`,
        "aria-valuemax": 1,
        onkeydown: (event: KeyboardEvent) => key(event, index),
        ondblclick: () => remove(index),
      }));
      Object.assign(handle, { ariaValueNow: String(y), ariaValueText: `${x} goes to ${y}` });
      Object.assign(handle.style, { left: `${100 * x}%`, bottom: `${100 * y}%` });
    });
  }

  const hint =
    "Click or Enter adds a point, arrows move it, and double-click or Delete removes it.";
  return {
    element: h("div", { class: "stack" }, plot, field.element, h("p", { class: "help" }, hint)),
    show,
  };
}

function within(value: number, low: number, high: number): number {
  return Number(Math.min(Math.max(value, low), high).toFixed(3));
}
