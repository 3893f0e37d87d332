// The picture of points in the plane, with a boundary. It only draws: every verdict in it comes from the server.

import { shape } from "./dom.js";

const SIZE = 400;

export class Plane {
  centre = [0, 0];
  reach = 4; // how far the plane goes from its centre, both ways

  constructor(svg) {
    this.svg = svg;
  }

  /** The distance between grid lines: 1, 2 or 5 times a power of ten. */
  get spacing() {
    const power = 10 ** Math.floor(Math.log10(this.reach / 5));
    return power * [1, 2, 5, 10].find((factor) => factor * power >= this.reach / 5);
  }

  /** Take in all the points. While they are being `edited` the view stays if it can, not to jump under the mouse. */
  frame(points, edited) {
    const places = points.map((point) => point.x).filter((x) => x.length === 2);
    const far = (from, list) => Math.max(0, ...list.flatMap((x) => x.map((part, k) => Math.abs(part - from[k]))));
    if (edited && far(this.centre, places) < this.reach) return;
    const middle = (list) => [0, 1].map((k) => (Math.min(...list.map((x) => x[k])) + Math.max(...list.map((x) => x[k]))) / 2);
    const spread = far(middle(places), places);
    // The origin is shown too, unless that would bunch the points.
    if (!spread || far([0, 0], places) < 4 * spread) places.push([0, 0]);
    this.centre = middle(places);
    this.reach = far(this.centre, places) * 1.6 || 4;
  }

  pixel([x, y]) {
    return [(SIZE / 2) * (1 + (x - this.centre[0]) / this.reach), (SIZE / 2) * (1 - (y - this.centre[1]) / this.reach)];
  }

  /** The coordinates under a click, rounded to half the grid, so that the run can be redone by hand. */
  under({ clientX, clientY }) {
    const box = this.svg.getBoundingClientRect();
    const unit = this.spacing / 2;
    const parts = [(2 * (clientX - box.left)) / box.width - 1, 1 - (2 * (clientY - box.top)) / box.height];
    return parts.map((part, k) => Number((Math.round((this.centre[k] + part * this.reach) / unit) * unit).toPrecision(12)));
  }

  line(from, to, kind) {
    const [[x1, y1], [x2, y2]] = [from, to].map((point) => this.pixel(point));
    return shape("line", { x1, y1, x2, y2, class: kind });
  }

  /** For weights [t1, t2, b]: the point at `across` from their boundary, and `along` it from the centre. Null if they have none. */
  axes([t1, t2, b]) {
    const norm = Math.hypot(t1, t2);
    if (!norm) return null;
    const [u, v] = [t1 / norm, t2 / norm];
    const level = this.centre[1] * u - this.centre[0] * v;
    return (across, along) => [(across - b / norm) * u - (level + along) * v, (across - b / norm) * v + (level + along) * u];
  }

  boundary(weights, kind) {
    const at = this.axes(weights);
    return at ? [this.line(at(0, -2 * this.reach), at(0, 2 * this.reach), kind)] : [];
  }

  strip(at, near, far, kind) {
    const long = 2 * this.reach;
    const corners = [at(near, -long), at(near, long), at(far, long), at(far, -long)];
    return shape("polygon", { points: corners.map((corner) => this.pixel(corner)).join(" "), class: kind });
  }

  grid() {
    const { centre, reach, spacing } = this;
    const parts = [];
    for (const axis of [0, 1]) {
      const first = Math.ceil((centre[axis] - reach) / spacing);
      for (let k = 0; k < (2 * reach) / spacing; k++) {
        const at = Number(((first + k) * spacing).toPrecision(12));
        const end = (way) => centre.map((part) => part + way * reach).with(axis, at);
        parts.push(this.line(end(-1), end(1), at ? "grid" : "axis"));
        if (Math.abs(at - centre[axis]) > 0.88 * reach) continue;
        const [x, y] = this.pixel([at, at]);
        const place = axis ? { x: 4, y: y + 4 } : { x, y: SIZE - 5, "text-anchor": "middle" };
        parts.push(shape("text", place, (Math.abs(at) < 1e7 ? String(at) : at.toExponential()).replace("-", "−")));
      }
    }
    return parts;
  }

  /** The two sides of a boundary, and an arrow the way that theta points. */
  sides(weights) {
    const at = this.axes(weights);
    if (!at) return [];
    const far = 2 * this.reach + Math.hypot(...at(0, 0).map((part, k) => part - this.centre[k]));
    const unit = this.reach / 30;
    const arrow = [at(0, 0), at(7 * unit, 0), at(6 * unit, unit / 2), at(7 * unit, 0), at(6 * unit, -unit / 2)];
    const [x, y] = this.pixel(at(8.3 * unit, 0));
    return [
      this.strip(at, 0, far, "side positive"),
      this.strip(at, 0, -far, "side negative"),
      shape("polyline", { points: arrow.map((point) => this.pixel(point)).join(" "), class: "arrow" }),
      shape("text", { x, y: y + 4, "text-anchor": "middle" }, "θ"),
    ];
  }

  /** The widest separator, and the band round it that holds no point. */
  margin(weights, points) {
    const at = this.axes(weights);
    if (!at) return [];
    const [t1, t2, b] = weights;
    const gap = Math.min(...points.map(({ x }) => Math.abs(t1 * x[0] + t2 * x[1] + b))) / Math.hypot(t1, t2);
    return [this.strip(at, -gap, gap, "band"), ...this.boundary(weights, "widest")];
  }

  marker(point, index, { mistaken, current }, numbered) {
    const [x, y] = this.pixel(point.x);
    const kind = `point ${point.y > 0 ? "positive" : "negative"}${mistaken?.[index] === "1" ? " mistaken" : ""}`;
    const size = point.y > 0 ? { cx: x, cy: y, r: 5.5 } : { x: x - 5, y: y - 5, width: 10, height: 10 };
    return [
      shape(point.y > 0 ? "circle" : "rect", { ...size, class: kind }),
      ...(index === current ? [shape("circle", { cx: x, cy: y, r: 12, class: "ring" })] : []),
      ...(numbered ? [shape("text", { x: x + 10, y: y - 10 }, String(index + 1))] : []),
    ];
  }

  draw(points, scene = {}) {
    const { weights, before, widest } = scene;
    this.svg.replaceChildren(
      ...this.grid(),
      ...(weights ? this.sides(weights) : []),
      ...(widest ? this.margin(widest, points) : []),
      ...(before ? this.boundary(before, "before") : []),
      ...(weights ? this.boundary(weights, "boundary") : []),
      ...points.flatMap((point, index) => this.marker(point, index, scene, points.length <= 30)),
    );
  }
}
