// The Perceptron tab. The text of the points is its one source: a click or a reordering edits that text.

import { Channel } from "./channel.js";
import { display, element, ems } from "./dom.js";
import { Plane } from "./plane.js";
import { fieldsOf, remember } from "./state.js";

const PACE = 700; // milliseconds to an update, when playing

export function perceptronTab(section) {
  const find = (selector) => section.querySelector(selector);
  const { points: text, step } = find("form").elements;
  const [output, slider, list, trace, refusal] = [".output", "[type=range]", ".order ol", ".trace", ".refusal"].map(find);
  const plane = new Plane(find(".plane"));
  let run = {};
  let rows = null; // the points as they are being edited, ahead of the server; null unless the text was read
  let waiting = null; // while typed text is being read, the edits to make once it is
  let edited = false; // by a click or a button, and not by typing
  let timer = 0;

  const channel = new Channel("perceptron", (reply) => {
    const changes = waiting ?? [];
    waiting = null;
    show(reply);
    changes.forEach(edit);
  });

  function show(reply) {
    run = reply;
    display(output, reply);
    const points = run.points ?? [];
    rows = run.error ? null : [...points];
    find(".updates").hidden = !run.states;
    find(".plane").parentElement.hidden = !isFlat();
    plane.frame(points, edited && points.length > 0);
    showOrder(points);
    if (!run.states) return plane.draw(points);
    const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
    find("thead").replaceChildren(row("th", run.header));
    find("tbody").replaceChildren(...run.states.map((state) => row("td", state.cells)));
    slider.max = run.states.length - 1;
    go(/^\d+$/.test(step.value) ? Number(step.value) : Infinity);
  }

  const isFlat = () => (run.points ?? []).every((point) => point.x.length === 2);

  function showOrder(points) {
    const focused = list.contains(document.activeElement) && document.activeElement.dataset;
    const button = (index, action, sign, label) =>
      element("button", { type: "button", "data-index": index, "data-action": action, "aria-label": label }, sign);
    const item = (point, index) =>
      element(
        "li",
        {},
        element("b", { class: point.y > 0 ? "positive" : "negative", "aria-hidden": true }, point.y > 0 ? "●" : "■"),
        element("span", {}, `${index + 1}. ${point.shown}`),
        button(index, "-1", "↑", `Visit point ${index + 1} earlier`),
        button(index, "1", "↓", `Visit point ${index + 1} later`),
        button(index, "remove", "×", `Remove point ${index + 1}`),
      );
    list.replaceChildren(...points.map(item));
    find(".order").hidden = !points.length;
    if (focused) focusButton(Math.min(focused.index, points.length - 1), focused.action);
  }

  const focusButton = (index, action) => find(`[data-index="${index}"][data-action="${action}"]`)?.focus();

  function go(wanted) {
    const last = run.states.length - 1;
    const at = Math.max(0, Math.min(wanted, last));
    const state = run.states[at];
    slider.value = at;
    step.value = at === last ? "" : at;
    if (!section.hidden) remember(section);
    find(".updates p").textContent = state.said;
    plane.svg.setAttribute("aria-label", `The points and the boundary. ${state.said}`);
    if (isFlat()) {
      const widest = at === last && run.widest;
      plane.draw(run.points, { ...state, before: at < last && run.states[at - 1]?.weights, widest });
    }
    const lines = find("tbody").rows;
    for (const line of lines) line.setAttribute("aria-current", line === lines[at]);
    trace.scrollTop = lines[at].offsetTop - trace.clientHeight / 2;
    if (at === last) pause();
  }

  function pause() {
    clearInterval(timer);
    timer = 0;
    find("[data-play]").textContent = "Play";
  }

  function play() {
    if (slider.value === slider.max) go(0);
    timer = setInterval(() => go(Number(slider.value) + 1), PACE);
    find("[data-play]").textContent = "Pause";
  }

  function edit(change) {
    if (waiting) return waiting.push(change);
    if (!rows) {
      return display(refusal, { error: { cause: "Correct the points in the box first.", hint: run.error.cause } });
    }
    change(rows);
    edited = true;
    text.value = rows.map((point) => point.row).join("\n");
    step.value = "";
    remember(section);
    ask(0);
  }

  /** The list lags behind the edits, so a point is found by what it is, and not by its place there. */
  function shift(point, action) {
    const at = rows?.indexOf(point) ?? -1;
    if (at < 0) return;
    if (action === "remove") return edit((points) => points.splice(at, 1));
    const to = at + Number(action);
    if (!rows[to]) return;
    focusButton(to, action);
    edit((points) => points.splice(to, 0, ...points.splice(at, 1)));
  }

  function ask(delay) {
    pause();
    refusal.replaceChildren();
    if (text.value.trim()) {
      output.setAttribute("aria-busy", "true");
      channel.ask({ ...fieldsOf(text.form), ems: ems(output) }, delay);
    } else {
      channel.cancel();
      channel.deliver({});
    }
  }

  plane.svg.addEventListener("click", (event) => {
    const positive = (find("[name=brush]:checked").value === "1") !== event.shiftKey;
    const row = [...plane.under(event), positive ? "+1" : "-1"].join(", ");
    edit((points) => points.push({ row }));
  });
  section.addEventListener("click", ({ target, detail }) => {
    const { index, action, move } = target.dataset;
    if (action) {
      // By the second click of a double click, another point may be under the pointer.
      if (detail < 2) shift(run.points[index], action);
    } else if (move) go(Number(slider.value) + Number(move));
    else if ("reverse" in target.dataset) edit((points) => points.reverse());
    else if ("clear" in target.dataset) edit((points) => points.splice(0));
    else if ("play" in target.dataset) (timer ? pause : play)();
    else if (target.closest(".trace td")) go(target.parentElement.sectionRowIndex);
  });
  slider.addEventListener("input", () => go(Number(slider.value)));

  return (typing) => {
    if (typing) step.value = "";
    [rows, waiting, edited] = [null, [], false];
    ask(typing ? 300 : 0);
  };
}
