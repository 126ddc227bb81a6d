// The search box, with its list of matching predicates.

import { byId, call, html, soft } from "./dom.js";

export function watchSearch(choose) {
  const input = byId("search"), list = byId("matches");
  let names = [], place = -1;

  const pick = (name) => {
    input.value = "";
    input.blur();
    choose(name);
  };
  const mark = (next) => {
    place = Math.max(-1, Math.min(next, names.length - 1));
    [...list.children].forEach((item, index) => item.setAttribute("aria-selected", index === place));
  };
  input.addEventListener("input", async () => {
    const text = input.value;
    mark(-1);
    const found = await call("search", { text }).catch(() => []);
    if (text !== input.value) return;
    names = found.map(({ name }) => name);
    list.replaceChildren(...found.map(({ name, support }) =>
      html("li", { role: "option", onmousedown: () => pick(name) }, name, soft(support.toLocaleString("en")))));
    list.hidden = !found.length;
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      mark(place + step);
    }
  });
  input.addEventListener("blur", () => (list.hidden = true));
  byId("find").addEventListener("submit", (event) => {
    event.preventDefault();
    if (input.value.trim()) pick(names[place] ?? input.value);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target.tagName !== "INPUT") {
      event.preventDefault();
      input.focus();
    }
  });
}
