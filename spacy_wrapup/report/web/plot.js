// The frame of a plot whose upright axis runs from 0 to 100.

import { svg } from "./elements.js";

export const PLOT = { width: 420, height: 220 };

/** @type {(across: string, up: string, most: number, ...marks: Child[]) => SVGElement} */
export function axes(across, up, most, ...marks) {
  const grid = [0, 1, 2, 3, 4, 5].map((step) => {
    const [x, y] = [(PLOT.width * step) / 5, PLOT.height * (1 - step / 5)];
    return [
      svg("path", { class: "grid", d: `M0 ${y}H${PLOT.width}` }),
      svg("text", { x, y: PLOT.height + 17 }, `${(most * step) / 5}`),
      svg("text", { x: -16, y: y + 4 }, `${20 * step}`),
    ];
  });
  return svg(
    "svg",
    { class: "plot", viewBox: `-52 -10 ${PLOT.width + 68} ${PLOT.height + 50}`, role: "img" },
    svg("title", {}, `${up} against ${across.toLowerCase()}`),
    grid,
    svg("text", { x: PLOT.width / 2, y: PLOT.height + 35 }, across),
    svg("text", { transform: `translate(-38 ${PLOT.height / 2}) rotate(-90)` }, up),
    marks,
  );
}
