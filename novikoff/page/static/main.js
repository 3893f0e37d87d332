// The tabs, and keeping them in step with the address.

import { element } from "./dom.js";
import { EXAMPLES } from "./examples.js";
import { homeworkTab } from "./homework.js";
import { perceptronTab } from "./perceptron.js";
import { checkTab, deriveTab } from "./sheet.js";
import { address, fill, remember, restore } from "./state.js";

const STARTS = { derive: deriveTab, check: checkTab, homework: homeworkTab, perceptron: perceptronTab };

const tabs = Object.entries(STARTS).map(([name, start]) => {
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

function visit(tab) {
  if (tab.section.hidden) history.pushState(null, "");
  open(tab);
}

/** A new address fills its tab. Going back to another tab only shows it, since its text may be newer than the entry. */
function followAddress() {
  const fields = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const tab = tabs.find(({ name }) => name === fields.tab) ?? tabs[0];
  if (!history.state) fill(tab.form, fields);
  else if (!tab.section.hidden) restore(tab.section);
  open(tab);
}

tabs.forEach((tab, index) => {
  const { name, section, button, form, update } = tab;
  button.addEventListener("click", () => visit(tab));
  button.addEventListener("keydown", ({ key }) => {
    const next = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[key];
    if (next === undefined) return;
    tabs.at(next).button.focus();
    visit(tabs.at(next));
  });
  for (const control of form.querySelectorAll("textarea, input:not([type])")) {
    Object.assign(control, { spellcheck: false, autocapitalize: "off", autocomplete: "off" });
  }
  form.addEventListener("input", ({ target }) => {
    if (target.type === "file") return;
    update(!target.matches("[type=radio], select"));
    remember(section);
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || !event.target.matches("[data-enter], input")) return;
    event.preventDefault();
    update(false);
  });
  const links = Object.entries(EXAMPLES[name]).map(([title, fields]) => element("a", { href: address(name, fields) }, title));
  section.querySelector(".examples").addEventListener("click", ({ target }) => {
    // On a phone the examples are at the foot of the page.
    if (target.href) scrollTo(0, 0);
  });
  section.querySelector(".examples").append(element("h2", {}, "Examples"), ...links);
});

addEventListener("popstate", followAddress);
for (const { section } of tabs) restore(section);
followAddress();
