// Making elements. Text always goes in as text.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export const element = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const shape = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** A sentence, in which code stands between backticks. */
function sentence(words) {
  const parts = words.split("`");
  return element("p", {}, ...(parts.length % 2 ? parts.map((part, k) => (k % 2 ? element("code", {}, part) : part)) : [words]));
}

/** An error from the server: its cause, the user's text with the place marked, and the hint. */
function problem({ cause, source, span, hint }) {
  const box = element("div", { class: "problem" }, sentence(cause));
  if (source && span) {
    const characters = [...source]; // the server counts code points
    const part = (from, to) => characters.slice(from, to).join("");
    box.append(element("pre", {}, part(0, span[0]), element("mark", {}, part(...span) || " "), part(span[1])));
  }
  if (hint) box.append(sentence(hint));
  return box;
}

/** Put a reply in its place. Its HTML comes from the server's document printer, which escapes all text. */
export function display(place, reply) {
  place.removeAttribute("aria-busy");
  if (reply.error) place.replaceChildren(problem(reply.error));
  else place.innerHTML = reply.html ?? "";
}

/** How many ems of a document's type fit across an element. */
export const ems = (place) => String(Math.floor((place.closest(".results").clientWidth - 58) / 18.4));
