// The forms' fields, to and from the address and the browser's history.

const controls = (form) => [...form.elements].filter((control) => control.name);
const isChoice = (control) => ["radio", "checkbox"].includes(control.type);

export function fieldsOf(form) {
  const chosen = controls(form).filter((control) => control.checked || !isChoice(control));
  return Object.fromEntries(chosen.map((control) => [control.name, control.value]));
}

export function fill(form, fields) {
  form.reset();
  for (const control of controls(form)) {
    if (!isChoice(control)) control.value = fields[control.name] ?? "";
    else if (fields[control.name] === control.value) control.checked = true;
  }
}

export function address(tab, fields) {
  return `#${new URLSearchParams([["tab", tab], ...Object.entries(fields).filter(([, value]) => value)])}`;
}

/** The history's entry keeps every tab. The address has the open one, but never a whole homework. */
export function remember(section) {
  const all = Object.fromEntries([...document.forms].map((form) => [form.closest("section").id, fieldsOf(form)]));
  history.replaceState(all, "", address(section.id, section.id === "homework" ? {} : all[section.id]));
}

export function restore(section) {
  fill(section.querySelector("form"), history.state?.[section.id] ?? {});
}
