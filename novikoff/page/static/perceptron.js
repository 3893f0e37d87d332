// The Perceptron tab. The text of the points is its one source: a click or a reordering edits that text.

import { Channel } from "./channel.js";
import { display, element, ems } from "./dom.js";
import { Plane } from "./plane.js";
import { fieldsOf, remember } from "./state.js";

const PACE = 700; // milliseconds to an update, when playing

export function perceptronTab(section) {
  const find = (selector) => section.querySelector(selector);
  const { points: text, step } = find("form").elements;
  const [output, slider, list, trace] = [".output", "[type=range]", ".order ol", ".trace"].map(find);
  const plane = new Plane(find(".plane"));
  let run = {};
  let rows = null; // the points as lines that can be edited; null while the text is not yet read
  let edited = false; // by a click or a button, and not by typing
  let timer = 0;

  const channel = new Channel("perceptron", (reply) => {
    run = reply;
    display(output, reply);
    const points = run.points ?? [];
    rows = run.error ? null : points.map((point) => point.row);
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
  });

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
    if (!rows) return;
    change(rows);
    edited = true;
    text.value = rows.join("\n");
    step.value = "";
    remember(section);
    ask(0);
  }

  function ask(delay) {
    pause();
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
    edit((lines) => lines.push([...plane.under(event), positive ? "+1" : "-1"].join(", ")));
  });
  section.addEventListener("click", ({ target }) => {
    const { index, action, move } = target.dataset;
    if (action === "remove") edit((lines) => lines.splice(index, 1));
    else if (action && rows?.[Number(index) + Number(action)]) {
      focusButton(Number(index) + Number(action), action);
      edit((lines) => lines.splice(Number(index) + Number(action), 0, ...lines.splice(index, 1)));
    } else if (move) go(Number(slider.value) + Number(move));
    else if ("reverse" in target.dataset) edit((lines) => lines.reverse());
    else if ("clear" in target.dataset) edit((lines) => lines.splice(0));
    else if ("play" in target.dataset) (timer ? pause : play)();
    else if (target.closest(".trace td")) go(target.parentElement.sectionRowIndex);
  });
  slider.addEventListener("input", () => go(Number(slider.value)));

  return (typing) => {
    if (typing) step.value = "";
    [rows, edited] = [null, false];
    ask(typing ? 300 : 0);
  };
}
