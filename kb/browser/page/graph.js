// Draws a view: a box for each cluster of synonyms, and an arrow for each rule of the reduction.

import { button, html, keyOf, phrase, svg } from "./dom.js";
import { layOut } from "./layout.js";

const MEMBERS_SHOWN = 5, LONGEST_STACK = 8, CROWDED = 5, HEAD = 9;
const SIDES = { general: -1, focus: 0, specific: 1 };

/** `on` has the handlers `member`, `centre`, `rule` and `redrawn`. Returns the size of the drawing. */
export function draw(stage, view, on, expanded = new Set()) {
  const expand = (cluster) => draw(stage, view, on, expanded.add(cluster)) && on.redrawn();
  const boxes = view.clusters.map((cluster) => ({
    side: SIDES[cluster.side],
    names: cluster.members.map((member) => member.predicate),
    element: clusterElement(cluster, expanded.has(cluster), expand, on),
  }));
  const links = view.arrows.map(({ start, end, rule }) => {
    const [inner, outer] = boxes[end].side < 0 ? [start, end] : [end, start];
    return { inner: boxes[inner], outer: boxes[outer], rule };
  });
  const packed = packLeaves(boxes, links, stage.clientWidth, on);
  const canvas = svg("svg");
  const drawing = html("div", { class: "drawing" }, canvas, packed.boxes.map((box) => box.element));
  stage.replaceChildren(drawing);
  for (const box of packed.boxes) {
    Object.assign(box, { width: box.element.offsetWidth, height: box.element.offsetHeight });
  }
  const size = layOut(packed.boxes, packed.links);
  Object.assign(drawing.style, { width: `${size.width}px`, height: `${size.height}px` });
  for (const box of packed.boxes) {
    Object.assign(box.element.style, { left: `${box.x - box.width / 2}px`, top: `${box.y}px` });
  }
  canvas.append(...packed.links.map((link) => edgeElement(link, on)));
  return size;
}

function clusterElement(cluster, isExpanded, expand, on) {
  const isWhole = isExpanded || cluster.members.length <= MEMBERS_SHOWN + 1;
  const shown = isWhole ? cluster.members : cluster.members.slice(0, MEMBERS_SHOWN);
  const members = shown.map((member) => button(
    {
      class: "member",
      title: member.predicate + (member.symmetric ? " (symmetric)" : ""),
      "data-key": member.predicate,
      onclick: () => on.member(member),
      ondblclick: () => on.centre(member),
    },
    phrase(member.predicate, member.swapped),
    member.symmetric && " ⇄",
  ));
  const rest = !isWhole && button(
    { class: "rest", onclick: () => expand(cluster) },
    `and ${cluster.members.length - shown.length} more`,
  );
  return html("div", { class: `cluster ${cluster.side}` }, html("div", { class: "members" }, members, rest));
}

/** Where a side is crowded, the leaves that hang from one box go in a tray, with one thick arrow. */
function packLeaves(boxes, links, width, on) {
  const inner = new Set(links.map((link) => link.inner));
  const inward = Map.groupBy(links, (link) => link.outer);
  const leaves = links.filter(({ outer }) => !inner.has(outer) && inward.get(outer).length === 1);
  const packed = new Set(), trays = [];
  for (const [side, own] of Map.groupBy(leaves, (link) => link.outer.side)) {
    if (boxes.filter((box) => box.side === side).length <= CROWDED) continue;
    for (const [anchor, group] of Map.groupBy(own, (link) => link.inner)) {
      if (group.length < 3) continue;
      const outermost = anchor.side === 0 && group.length > CROWDED;
      const longest = Math.max(...group.flatMap(({ outer }) => outer.names.map((name) => name.length)));
      const fitting = Math.max(1, Math.floor((width - 80) / Math.min(266, 110 + 7 * longest)));
      const columns = Math.min(fitting, Math.ceil(group.length / (outermost ? 2 : LONGEST_STACK)));
      const tray = { side, outermost, element: trayElement(group, side, columns, on) };
      trays.push({ inner: anchor, outer: tray });
      for (const link of group) packed.add(link).add(link.outer);
    }
  }
  return {
    boxes: [...boxes.filter((box) => !packed.has(box)), ...trays.map((link) => link.outer)],
    links: [...links.filter((link) => !packed.has(link)), ...trays],
  };
}

function trayElement(links, side, columns, on) {
  for (const { outer, rule } of links) {
    outer.element.append(button({ class: `handle ${marks(rule)}`, ...ruleAttributes(rule, on) }, label(rule)));
  }
  const style = { gridTemplateColumns: `repeat(${columns}, auto)` };
  const name = `“${links[0].inner.names[0]}”`;
  return html(
    "div",
    { class: "tray" },
    html("p", {}, side < 0 ? `${name} implies these ${links.length}` : `${links.length} that imply ${name}`),
    html("div", { style }, links.map((link) => link.outer.element)),
  );
}

const marks = (rule) => `${rule.swapped ? "swapped" : ""} ${rule.basis}`;
const label = (rule) => (rule.swapped ? "⇄ " : "") + rule.score.toFixed(2);

const ruleAttributes = (rule, on) => ({
  "aria-label": `Why does ${rule.premise} imply ${rule.hypothesis}?`,
  "data-key": keyOf(rule),
  onclick: () => on.rule(rule),
});

function edgeElement({ inner, outer, points, rule }, on) {
  // Every arrow points up.
  const upwards = outer.side < 0 ? points : points.toReversed();
  const [tipX, tipY] = upwards.at(-1);
  const path = upwards.map(([x, y], place) => {
    const [lastX, lastY] = upwards[place - 1] ?? [];
    const end = Math.max(y, tipY + HEAD), middle = (Math.max(lastY, end) + end) / 2;
    return place ? `C${lastX},${middle} ${x},${middle} ${x},${end}` : `M${x},${y}`;
  }).join(" ");
  const line = svg("path", { class: "line", d: path });
  const head = svg("path", { class: "head", d: `M${tipX},${tipY} l5,${HEAD + 1} h-10z` });
  if (!rule) return svg("g", { class: "edge bundle" }, line, head);
  // Arrows fan out towards their outer ends, so labels there stay apart.
  const length = line.getTotalLength(), inset = Math.min(length / 2, 26);
  const { x, y } = line.getPointAtLength(outer.side < 0 ? length - inset + HEAD : inset);
  const edge = svg(
    "g",
    {
      class: `edge ${marks(rule)}`,
      role: "button",
      tabindex: 0,
      onkeydown: (event) => event.key === "Enter" && on.rule(rule),
      ...ruleAttributes(rule, on),
    },
    svg("path", { class: "reach", d: path }), line, head, svg("text", { x, y }, label(rule)),
  );
  for (const { element } of [inner, outer]) {
    element.addEventListener("mouseenter", () => edge.classList.add("lit"));
    element.addEventListener("mouseleave", () => edge.classList.remove("lit"));
  }
  return edge;
}
