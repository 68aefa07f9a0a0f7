import { h, icon, iconButton } from "../dom.ts";
import { type Binding, type Control, textField, textOf } from "./control.ts";
import {
  changed,
  kindOf,
  KINDS,
  placeOf,
  ringsOf,
  type Shape,
  shapesOf,
  withPoint,
} from "../drawing/shapes.ts";
import { sketch } from "../drawing/sketch.ts";
import { defined } from "../nodes.ts";

const ICONS = {
  point: "M8 6a2 2 0 1 0 0 4a2 2 0 0 0 0-4",
  line: "M2 12l4-7 4 5 4-6",
  polygon: "M3 6l5-3.5L13.5 6 11 13H4.5z",
};
const CROSS = "M4 4l8 8M12 4l-8 8";

/** Of a longer list, only these and the chosen shape have a row. */
const MOST_ROWS = 50;

type Size = "width" | "height";

/** Buttons to draw with, the list of shapes, a file in their place, and `json`, their text. */
export function shapesControl(binding: Binding, json: Control, file: Control): Control {
  const { label, option, set } = binding;
  let value: unknown;
  const pens = (option.takes ?? KINDS).map((kind) => {
    const onclick = () => {
      const held = sketch.pen?.option === option && sketch.pen.kind === kind;
      // The pen that a new node starts with is not put down by asking for it.
      sketch.take(held && shapesOf(value)?.length ? undefined : { option, kind });
      sketch.onHandOver?.();
    };
    const name = `Draw a ${kind} in ${label}`;
    const button = h("button", { "aria-label": name, onclick }, icon(ICONS[kind]), kind);
    return { kind, button };
  });
  const rows = new Map<number, ReturnType<typeof shapeRow>>();
  const list = h("div", { class: "shape-list" }), note = h("p", { class: "help" });
  const source = h(
    "details",
    {},
    h("summary", {}, "From a file, or as text"),
    h("div", { class: "stack" }, file.element, json.element),
  );
  const buttons = h("div", { class: "shape-pens" }, ...pens.map(({ button }) => button));

  function rowOf(index: number) {
    const row = rows.get(index) ?? shapeRow(binding, index, (shape) => {
      set(shapesOf(value)!.toSpliced(index, 1, ...shape ? [shape] : []));
      if (shape) return;
      sketch.choose(undefined);
      pens[0].button.focus();
    });
    if (!rows.has(index)) list.append(row.element);
    rows.set(index, row);
    return row;
  }

  function refresh(): void {
    const shapes = shapesOf(value), { pen, chosen } = sketch;
    for (const { kind, button } of pens) {
      button.disabled = !shapes;
      button.ariaPressed = String(pen?.option === option && pen.kind === kind);
    }
    const listed = (index: number) =>
      index < (shapes?.length ?? 0) &&
      (index < MOST_ROWS || chosen?.option === option && chosen.shape === index);
    for (const [index, { element }] of rows) {
      if (!listed(index) && rows.delete(index)) element.remove();
    }
    shapes?.forEach((shape, index) => listed(index) && rowOf(index).show(shape));
    note.textContent = !shapes
      ? "Only a list is edited on the terrain. Clear this to draw one."
      : pen?.option === option
      ? `Click on the terrain to draw a ${pen.kind}.`
      : shapes.length > MOST_ROWS
      ? `Click on the terrain to reach the other ${shapes.length - MOST_ROWS}.`
      : "";
  }
  sketch.listen(option, refresh);

  return {
    element: h("div", { class: "stack shapes" }, buttons, note, list, source),
    show(given) {
      if (!shapesOf(given) && shapesOf(value)) source.open = true;
      value = given;
      file.show(typeof value === "string" ? value : undefined);
      json.show(typeof value === "string" ? undefined : value);
      refresh();
    },
  };
}

/** One shape's name, curve and sizes, and the sizes of its point, if one is chosen. */
function shapeRow(binding: Binding, index: number, put: (shape?: Shape) => void) {
  const { option, complain } = binding, label = `${binding.label} ${index + 1}`;
  let shape: Shape;
  const change = (fields: Shape) => put(defined({ ...shape, ...fields }));
  const choose = h("button", {
    class: "quiet",
    "aria-label": `Select ${label}`,
    onclick() {
      sketch.choose({ option, shape: index });
      sketch.onHandOver?.();
    },
  });
  const name = textField(
    { label: `${label}, name`, complain },
    (text) => change({ name: text || undefined }),
  );
  const smooth = h("input", { type: "checkbox", "aria-label": `${label}, smooth` });
  smooth.onchange = () => change({ smooth: smooth.checked || undefined });
  const curve = h("label", {}, smooth, "smooth");
  const own = sizeFields(binding, label, (size, metres) => change({ [size]: metres }));
  // A field may commit after the click that chooses another point.
  let at = { ring: 0, point: 0 };
  const ofPoint = sizeFields(binding, `${label}, point`, (size, metres) => {
    const point = ringsOf(shape)[at.ring][at.point];
    put(withPoint(shape, at.ring, at.point, changed(point, { [size]: metres })));
  });
  const caption = h("span", { class: "muted" });
  const pointPart = h("div", { class: "shape-point" }, caption, ofPoint.element);
  const element = h(
    "div",
    { class: "shape", role: "group", "aria-label": label },
    h("div", {}, choose, name.element, curve, iconButton(`Delete ${label}`, CROSS, () => put())),
    own.element,
    pointPart,
  );

  function show(given: Shape): void {
    shape = given;
    const kind = kindOf(shape), { chosen } = sketch;
    const isChosen = chosen?.option === option && chosen.shape === index;
    choose.replaceChildren(icon(ICONS[kind]));
    choose.ariaPressed = String(isChosen);
    name.element.placeholder = `${kind} ${index + 1}`;
    name.show(textOf(shape.name));
    smooth.checked = shape.smooth === true;
    curve.hidden = kind === "point";
    own.show(shape);
    const point = isChosen ? ringsOf(shape)[chosen.ring!]?.[chosen.point!] : undefined;
    pointPart.hidden = !point || kind === "point" && !("x" in point);
    if (!point) return;
    at = { ring: chosen!.ring!, point: chosen!.point! };
    caption.textContent = `Point ${at.point + 1}, at ${placeOf(point).join(", ")}`;
    ofPoint.show("x" in point ? point : {});
  }
  return { element, show };
}

function sizeFields(
  { option: { uses = ["width", "height"] }, complain }: Binding,
  label: string,
  set: (size: Size, metres?: number) => void,
) {
  const fields = uses.map((size) => {
    const field = textField({ label: `${label}, ${size}`, complain }, (text) => {
      const metres = Number(text.replace("−", "-"));
      if (!Number.isFinite(metres)) return `A ${size} must be a number of metres.`;
      if (size === "width" && metres < 0) return "A width must be at least 0.";
      set(size, text ? metres : undefined);
    });
    Object.assign(field.element, { inputMode: "decimal", placeholder: "auto" });
    return { size, ...field };
  });
  const labelled = fields.map(({ size, element }) => h("label", {}, size, element, "m"));
  return {
    element: h("div", { hidden: uses.length === 0 }, ...labelled),
    show: (sizes: Pick<Shape, Size>) =>
      fields.forEach(({ size, show }) => show(textOf(sizes[size]))),
  };
}
