// The graph page. The browser lays the nodes out as text, and this joins them wherever they have landed.
const lookup = document.querySelector("#lookup");
lookup?.addEventListener("picked", () => lookup.requestSubmit());
lookup?.addEventListener("submit", () => (lookup.elements.point.value ||= lookup.querySelector("[role=combobox]").value.slice(0, 500)));

const diagram = document.querySelector(".diagram");
if (diagram) {
  const nodes = new Map([...diagram.querySelectorAll("[data-id]")].map((node) => [node.dataset.id, node]));
  const edges = [...diagram.querySelectorAll(".edge")].map((path) => ({
    path,
    ends: [nodes.get(path.dataset.source), nodes.get(path.dataset.target)],
  }));
  new ResizeObserver(() => draw(edges)).observe(diagram);
  for (const kind of ["pointerover", "focusin"]) diagram.addEventListener(kind, ({ target }) => light(edges, target.closest(".node")));
  for (const kind of ["pointerleave", "focusout"]) diagram.addEventListener(kind, () => light(edges, null));
}

const middle = (box) => ({ x: box.left + box.width / 2, y: box.top + box.height / 2 });
const markOf = (node) => (node.matches(".centre") ? node : node.querySelector(".dot > *")).getBoundingClientRect();

/** Where an edge meets a node, and whether it leaves to the right (1) or the left (-1). */
function end(node, other, frame, isStacked) {
  const [mark, far] = [markOf(node), middle(markOf(other))];
  let { x, y } = middle(mark);
  let way = isStacked || node.closest(".right") ? -1 : 1;
  if (node.matches(".centre")) {
    // Fanned out along its side, so that arrowheads do not cover each other.
    y += ((far.y - middle(frame).y) / frame.height) * (mark.height - 16) * (isStacked ? -1 : 1);
    if (!isStacked) way = Math.sign(far.x - x);
  }
  return { x: x + way * (mark.width / 2 + 1) - frame.left, y: y - frame.top, way };
}

function draw(edges) {
  const frame = diagram.getBoundingClientRect();
  const [left, right] = [...diagram.querySelectorAll(".side")].map((side) => side.getBoundingClientRect());
  const isStacked = right.left < left.right;
  const room = isStacked ? left.left - frame.left + 14 : (right.left - left.right) * 0.62;
  const lines = edges.map(({ path, ends: [source, target] }) => {
    const [from, to] = [end(source, target, frame, isStacked), end(target, source, frame, isStacked)];
    if (path.matches(".depends")) to.x += to.way * 11; // leaves room for its arrowhead
    const arc = 26 + (room * 1.25 - 26) * (1 - Math.exp(-Math.abs(to.y - from.y) / 450));
    const reach = from.way === to.way ? arc : Math.abs(to.x - from.x) / 2;
    return `M${from.x} ${from.y}C${from.x + from.way * reach} ${from.y} ${to.x + to.way * reach} ${to.y} ${to.x} ${to.y}`;
  });
  edges.forEach(({ path }, place) => path.setAttribute("d", lines[place]));
}

/** Brings forward one node's edges and neighbours. */
function light(edges, node) {
  for (const each of diagram.querySelectorAll(".lit")) each.classList.remove("lit");
  const own = edges.filter(({ ends }) => ends.includes(node));
  for (const { path, ends } of own) for (const each of [path, ...ends]) each.classList.add("lit");
  diagram.classList.toggle("picking", own.length > 0);
}
