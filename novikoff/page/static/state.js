// A form's fields, to and from the address.

const controls = (form) => [...form.elements].filter((control) => control.matches("input, textarea"));

export function fieldsOf(form) {
  const chosen = controls(form).filter((control) => control.checked || !["radio", "checkbox"].includes(control.type));
  return Object.fromEntries(chosen.map((control) => [control.name, control.value]));
}

export function fill(form, fields) {
  form.reset();
  for (const control of controls(form)) {
    const value = fields.get(control.name);
    if (!["radio", "checkbox"].includes(control.type)) control.value = value ?? "";
    else if (value === control.value) control.checked = true;
  }
}

export function address(tab, fields) {
  return `#${new URLSearchParams([["tab", tab], ...Object.entries(fields).filter(([, value]) => value)])}`;
}

export function remember(section) {
  history.replaceState(null, "", address(section.id, fieldsOf(section.querySelector("form"))));
}
