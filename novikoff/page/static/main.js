// The tabs, and keeping them in step with the address.

import { element } from "./dom.js";
import { EXAMPLES } from "./examples.js";
import { perceptronTab } from "./perceptron.js";
import { checkTab, deriveTab } from "./sheet.js";
import { address, fill, remember } from "./state.js";

const tabs = Object.entries({ derive: deriveTab, check: checkTab, perceptron: perceptronTab }).map(([name, start]) => {
  const section = document.getElementById(name);
  const button = document.getElementById(`tab-${name}`);
  return { name, section, button, form: section.querySelector("form"), update: start(section) };
});

function open(chosen) {
  for (const tab of tabs) {
    tab.section.hidden = tab !== chosen;
    tab.button.setAttribute("aria-selected", tab === chosen);
    tab.button.tabIndex = tab === chosen ? 0 : -1;
  }
  chosen.update(false);
  remember(chosen.section);
}

function followAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const tab = tabs.find(({ name }) => name === fields.get("tab")) ?? tabs[0];
  fill(tab.form, fields);
  open(tab);
}

tabs.forEach((tab, index) => {
  const { name, section, button, form, update } = tab;
  button.addEventListener("click", () => open(tab));
  button.addEventListener("keydown", ({ key }) => {
    const next = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[key];
    if (next === undefined) return;
    tabs.at(next).button.focus();
    open(tabs.at(next));
  });
  for (const control of form.querySelectorAll("textarea, input:not([type])")) {
    Object.assign(control, { spellcheck: false, autocapitalize: "off", autocomplete: "off" });
  }
  form.addEventListener("input", ({ target }) => {
    update(target.type !== "radio");
    remember(section);
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || !event.target.matches("[data-enter], input")) return;
    event.preventDefault();
    update(false);
  });
  const links = Object.entries(EXAMPLES[name]).map(([title, fields]) => element("a", { href: address(name, fields) }, title));
  section.querySelector(".examples").append(element("h2", {}, "Examples"), ...links);
});

addEventListener("hashchange", followAddress);
followAddress();
