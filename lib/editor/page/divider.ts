import { ARROWS, drag } from "./dom.ts";

/** The graph's share of the height, in percent. */
const SHARE = { least: 10, usual: 34, most: 80, step: 5 };

/** Lets the line between the stage and the graph be moved. */
export function mountDivider(element: HTMLElement): void {
  const parent = element.parentElement!;
  let share = SHARE.usual;

  function resize(wanted: number): void {
    share = Math.min(Math.max(wanted, SHARE.least), SHARE.most);
    parent.style.setProperty("--graph-share", `${share}%`);
    element.ariaValueNow = String(Math.round(share));
  }

  Object.assign(element, { role: "separator", tabIndex: 0, ariaLabel: "Height of the graph" });
  element.addEventListener(
    "keydown",
    ({ key }) => resize(share - SHARE.step * (ARROWS[key]?.[1] ?? 0)),
  );
  element.addEventListener("pointerdown", (press) => {
    const { bottom, height } = parent.getBoundingClientRect();
    press.preventDefault();
    element.setPointerCapture(press.pointerId);
    drag(press, ({ clientY }) => resize(100 * (bottom - clientY) / height));
  });
  resize(share);
}
