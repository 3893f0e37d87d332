// A form and the document that answers it, and the two tabs that are no more than that.

import { Channel, request } from "./channel.js";
import { display, element, ems } from "./dom.js";
import { fieldsOf } from "./state.js";

export class Sheet {
  /** `named` gives the words, from the fields that were asked, that a saved file is named by. */
  constructor(section, named) {
    this.named = named;
    this.output = section.querySelector(".output");
    this.tools = section.querySelector(".tools");
    this.note = this.tools.querySelector("span");
    this.channel = new Channel(section.id, (reply, fields) => this.show(reply, fields));
    this.tools.addEventListener("click", ({ target }) => {
      if (target.dataset.copy) this.copy(target.dataset.copy);
      if ("pdf" in target.dataset) this.download(section.id);
    });
  }

  ask(fields, delay) {
    this.output.setAttribute("aria-busy", "true");
    this.channel.ask({ ...fields, ems: ems(this.output) }, delay);
  }

  clear() {
    this.channel.cancel();
    this.show({});
  }

  show(reply, fields) {
    Object.assign(this, { reply, fields });
    display(this.output, reply);
    this.tools.hidden = !reply.html;
    this.note.textContent = "";
    for (const button of this.tools.querySelectorAll("[data-copy]")) button.hidden = !reply[button.dataset.copy];
    document.getElementById("announcer").textContent = reply.error?.cause ?? reply.status ?? "";
  }

  async copy(format) {
    this.note.textContent = await navigator.clipboard.writeText(this.reply[format]).then(
      () => "Copied",
      () => "The browser refused the clipboard",
    );
  }

  async download(job) {
    const name = this.named(this.fields).normalize().match(/[\p{L}\p{N}]+/gu).join("-").slice(0, 60);
    const { pdf, error } = await request(job, { ...this.fields, format: "pdf" });
    if (error) this.note.textContent = error.cause;
    else element("a", { href: `data:application/pdf;base64,${pdf}`, download: `${name}.pdf` }).click();
  }
}

/** Show the parts of a form that belong to a choice. */
function offer(section, choice) {
  for (const part of section.querySelectorAll("[data-when]")) part.hidden = !part.dataset.when.split(" ").includes(choice);
}

export function deriveTab(section) {
  const form = section.querySelector("form");
  const place = section.querySelector(".reading");
  const sheet = new Sheet(section, ({ find, formula }) => `${find} ${formula}`);
  const reading = new Channel("read", (reply) => {
    display(place, reply);
    // What cannot be read cannot be derived, and one message is enough.
    sheet.output.classList.toggle("silent", Boolean(reply.error));
    if (reply.error) sheet.clear();
  });
  return (typing) => {
    const fields = fieldsOf(form);
    offer(section, fields.find);
    if (fields.formula.trim()) {
      reading.ask({ ...fields, ems: ems(place) }, typing ? 90 : 0);
      sheet.ask(fields, typing ? 450 : 0);
    } else {
      reading.cancel();
      reading.deliver({});
      sheet.clear();
    }
  };
}

export function checkTab(section) {
  const sheet = new Sheet(section, (fields) => `check ${fields[fields.mode]}`);
  return (typing) => {
    const fields = fieldsOf(section.querySelector("form"));
    offer(section, fields.mode);
    const needed = fields.mode === "answer" ? [fields.answer, fields.reference] : [fields[fields.mode]];
    if (needed.every((text) => text.trim())) sheet.ask(fields, typing ? 450 : 0);
    else sheet.clear();
  };
}
