// Elements are built here and nowhere else, so text from the data is never read as markup.

export const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (attributes, ...children) =>
  html("button", { type: "button", ...attributes }, children);

export const soft = (...children) => html("span", { class: "soft" }, children);

/** "X owns Y", or "Y owns X". */
export function phrase(predicate, swapped) {
  const [first, second] = [...(swapped ? "YX" : "XY")].map((name) => html("var", {}, name));
  return html("span", { class: swapped && "turned" }, first, ` ${predicate} `, second);
}

export const ruleText = (rule) => [phrase(rule.premise), " ⇒ ", phrase(rule.hypothesis, rule.swapped)];

/** The five fields that name a rule. */
export const pairOf = ({ premise, hypothesis, swapped, type_x, type_y }) =>
  ({ premise, hypothesis, swapped, type_x, type_y });

export const keyOf = (rule) => JSON.stringify(Object.values(pairOf(rule)));

export async function call(name, parameters = {}) {
  const request = { method: "POST", headers: { "X-Kb-Call": "1" }, body: JSON.stringify(parameters) };
  const response = await fetch(`api/${name}`, request).catch(() => {
    throw new Error("The server does not answer. Is `kb browse` still running?");
  });
  const result = await response.json();
  if (!response.ok) throw new Error(result.error);
  return result;
}
