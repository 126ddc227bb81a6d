// A layered layout that grows outwards from the focus: general above it, specific below.

const GAP = 16, LAYER_GAP = 64, LANE = 14, MARGIN = 28;

/**
 * Gives each box a centre `x` and a top `y`, and each link the `points` that it passes.
 * A box has `width`, `height`, `side` (-1 above, 1 below, 0 for the focus) and maybe `outermost`.
 * A link joins an `inner` box, nearer to the focus, to an `outer` one.
 */
export function layOut(boxes, links) {
  const focus = Object.assign(boxes[0], { x: 0, y: 0, depth: 0, near: 0, far: 0 });
  const all = [focus];
  for (const side of [-1, 1]) {
    const own = links.filter((link) => link.outer.side === side);
    const layers = toLayers(boxes.filter((box) => box.side === side), own);
    let edge = side < 0 ? 0 : focus.height;
    for (const layer of layers) {
      spread(layer);
      const near = edge + side * LAYER_GAP;
      edge = near + side * Math.max(...layer.map((box) => box.height));
      for (const box of layer) Object.assign(box, { y: side < 0 ? near - box.height : near, near, far: edge });
      all.push(...layer);
    }
  }
  const left = Math.min(...all.map((box) => box.x - box.width / 2)) - MARGIN;
  const top = Math.min(...all.map((box) => box.y)) - MARGIN;
  for (const box of all) {
    Object.assign(box, { x: box.x - left, y: box.y - top, near: box.near - top, far: box.far - top });
  }
  route(links);
  return {
    width: Math.max(...all.map((box) => box.x + box.width / 2)) + MARGIN,
    height: Math.max(...all.map((box) => box.y + box.height)) + MARGIN,
  };
}

/** A box lies one layer beyond its farthest inner box. A link that skips a layer gets a lane there. */
function toLayers(boxes, links) {
  const inward = Map.groupBy(links, (link) => link.outer);
  const depth = (box) => (box.depth ??= 1 + Math.max(0, ...(inward.get(box) ?? []).map((link) => depth(link.inner))));
  const deepest = Math.max(0, ...boxes.filter((box) => !box.outermost).map(depth));
  const layers = [];
  for (const box of boxes) {
    if (box.outermost) box.depth = deepest + 1;
    box.anchors = [];
    (layers[box.depth - 1] ??= []).push(box);
  }
  for (const link of links) {
    let previous = link.inner;
    link.lanes = [];
    for (let place = link.inner.depth; place < link.outer.depth - 1; place++) {
      previous = { width: LANE, height: 0, anchors: [previous], isLane: true };
      layers[place].push(previous);
      link.lanes.push(previous);
    }
    link.outer.anchors.push(link.outer.outermost ? link.inner : previous);
  }
  return layers;
}

/** Each box as near to its anchors as the others allow: blocks that overlap merge at their mean. */
function spread(layer) {
  for (const box of layer) box.x = box.anchors.reduce((sum, anchor) => sum + anchor.x, 0) / box.anchors.length;
  // Lanes go to the middle of the boxes that share their anchor, which keeps them straight.
  const solid = layer.filter((box) => !box.isLane);
  solid.splice(solid.length >> 1, 0, ...layer.filter((box) => box.isLane));
  const blocks = [];
  for (const box of solid.sort((a, b) => a.x - b.x)) {
    let block = { boxes: [box], width: box.width + GAP, left: box.x - (box.width + GAP) / 2 };
    while (blocks.length && blocks.at(-1).left + blocks.at(-1).width > block.left) {
      const before = blocks.pop(), width = before.width + block.width;
      const left = (before.left * before.width + (block.left - before.width) * block.width) / width;
      block = { boxes: [...before.boxes, ...block.boxes], width, left };
    }
    blocks.push(block);
  }
  for (let { boxes, left } of blocks) {
    for (const box of boxes) {
      box.x = left + (box.width + GAP) / 2;
      left += box.width + GAP;
    }
  }
}

/** Links run straight through layers and bend only between them, so they cross no box. */
function route(links) {
  const port = (link, box, others, towards) => {
    const sorted = others.toSorted((a, b) => towards(a).x - towards(b).x);
    const step = Math.min(18, (box.width - 24) / sorted.length);
    return box.x + step * (sorted.indexOf(link) - (sorted.length - 1) / 2);
  };
  const outward = Map.groupBy(links, (link) => link.inner), inward = Map.groupBy(links, (link) => link.outer);
  for (const link of links) {
    const { inner, outer, lanes } = link;
    const siblings = outward.get(inner).filter((other) => other.outer.side === outer.side);
    const from = port(link, inner, siblings, (other) => other.lanes[0] ?? other.outer);
    const to = port(link, outer, inward.get(outer), (other) => other.lanes.at(-1) ?? other.inner);
    const start = outer.side < 0 ? inner.y : inner.y + inner.height;
    link.points = [
      [from, start],
      [from, inner.side ? inner.far : start],
      ...lanes.flatMap((lane) => [[lane.x, lane.near], [lane.x, lane.far]]),
      [to, outer.near],
    ];
  }
}
