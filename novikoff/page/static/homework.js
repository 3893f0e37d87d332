// The Homework tab. A file is read here, in the browser: the server gets its content and never its name.

import { Channel } from "./channel.js";
import { display } from "./dom.js";
import { Sheet } from "./sheet.js";
import { fieldsOf, remember } from "./state.js";

const MAX_FILE = 7e6; // bytes, which in Base64 fit in a request

const base64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(file.size ? reader.result.split(",").at(-1) : "");
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });

export function homeworkTab(section) {
  const find = (selector) => section.querySelector(selector);
  const { text, kind, file: name } = find("form").elements;
  const [picker, refusal] = ["[type=file]", ".refusal"].map(find);
  const sheet = new Sheet(section, () => `${name.value.replace(/\.\w+$/, "") || "homework"} check`);
  const decoding = new Channel("decode");

  function update(typing) {
    const { file, ...fields } = fieldsOf(text.form);
    refusal.replaceChildren();
    if (fields.text.trim()) sheet.ask(fields, typing ? 700 : 0);
    else sheet.clear();
  }

  async function take([file, ...others]) {
    document.getElementById("tab-homework").click();
    const refuse = (cause, hint) => display(refusal, { error: { cause, hint } });
    if (others.length) return refuse("The page checks one file at a time.");
    const suffix = /\.([^.]+)$/.exec(file.name)?.[1].toLowerCase();
    const option = suffix ? [...kind.options].find(({ dataset }) => dataset.suffixes?.split(" ").includes(suffix)) : kind[0];
    if (!option) return refuse(`A .${suffix} file cannot be checked.`, "Use its source: .tex, .md, .ipynb or .txt.");
    if (file.size > MAX_FILE) return refuse(`This file is over ${MAX_FILE / 1e6} MB.`, "If it is a notebook, clear its outputs.");
    const bytes = await base64(file).catch(() => null);
    if (bytes === null) return refuse("This could not be read as a file.");
    decoding.deliver = (reply) => {
      if (reply.error) return display(refusal, reply);
      if (!reply.text.trim()) return refuse("This file is empty.");
      document.getElementById("tab-homework").click();
      if (text.value) history.pushState(null, ""); // Back gives the text that the file replaces
      [text.value, kind.value, name.value] = [reply.text, option.value, file.name];
      remember(section);
      sheet.clear();
      update(false);
      const report = find(".sheet");
      report.focus({ preventScroll: true });
      report.scrollIntoView({ block: report.offsetTop > text.offsetTop ? "start" : "nearest" }); // on a phone it is below
    };
    decoding.ask({ bytes }, 0);
  }

  find("[data-choose]").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    if (picker.files.length) take([...picker.files]);
    picker.value = ""; // so that the same file can be chosen again, once it is corrected
  });
  text.addEventListener("beforeinput", () => {
    // A wholly new text is no longer the file.
    if (name.value && text.selectionEnd - text.selectionStart === text.value.length) name.value = kind.value = "";
  });
  text.addEventListener("paste", (event) => {
    // A word processor puts a picture of the text beside it.
    const files = [...event.clipboardData.files].filter(({ type }) => !type.startsWith("image/"));
    if (!files.length) return;
    event.preventDefault();
    take(files);
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop" && event.dataTransfer.files.length) take([...event.dataTransfer.files]);
    });
  }
  return update;
}
