/** With more edges than this, only the deadlocks and the critical path are drawn at first. */
const MAX_EDGES = 150;

/** @type {Cluster[]} */
const clusters = JSON.parse(byId("data", HTMLScriptElement).text);
const picker = byId("cluster", HTMLSelectElement);
const search = byId("search", HTMLInputElement);
const switchFor = (/** @type {string} */ id) => byId(id, HTMLInputElement);

/** @type {Scene} */
const scene = {
  cluster: clusters[0],
  selected: null,
  select(unit) {
    scene.selected = unit;
    search.value = "";
    drawBoard();
    const panel = byId("panel", HTMLElement);
    panel.replaceChildren(...(unit === null ? overview(scene) : unitDetails(scene, unit)));
    panel.scrollTop = 0;
    const chosen = document.querySelector(".unit.selected");
    if (chosen instanceof HTMLElement) chosen.focus();
  },
};

/** @param {Cluster} cluster */
function openCluster(cluster) {
  scene.cluster = cluster;
  Object.assign(byId("verdict", HTMLElement), { textContent: cluster.verdict, className: cluster.verdict });
  byId("summary", HTMLElement).textContent = cluster.summary;
  const isSmall = cluster.edges.filter((edge) => !edge.marks.includes("redundant")).length <= MAX_EDGES;
  for (const id of ["declared", "inferred", "race"]) switchFor(id).checked = isSmall;
  scene.select(null);
}

function drawBoard() {
  const { units } = scene.cluster;
  const query = search.value.trim().toLowerCase();
  const near = scene.selected === null ? null : surroundings(scene.selected);
  const isShown = (/** @type {number} */ unit) =>
    query ? fullName(units[unit]).toLowerCase().includes(query) : (near?.has(unit) ?? true);
  const shown = new Set([...units.keys()].filter(isShown));
  const edges = scene.cluster.edges.filter((it) => shown.has(it.waiter) && shown.has(it.supplier) && isDrawn(it));
  const room = byId("board", HTMLElement);
  room.replaceChildren(board(scene, [...shown], edges, room));
  byId("count", HTMLElement).textContent = `${shown.size} of ${units.length} units`;
}

/**
 * A unit, what waits for it directly, and all that it waits for in earlier waves or on a cycle.
 * @param {number} unit
 */
function surroundings(unit) {
  const { units, edges } = scene.cluster;
  const isEarlier = (/** @type {Edge} */ edge) => (units[edge.supplier].wave ?? 0) < (units[edge.waiter].wave ?? 0);
  const found = new Set([unit]);
  for (const waiter of found) {
    for (const edge of edges.filter((it) => it.waiter === waiter)) {
      if (waiter === unit || isEarlier(edge) || edge.marks.includes("deadlock")) found.add(edge.supplier);
    }
  }
  for (const edge of edges) if (edge.supplier === unit) found.add(edge.waiter);
  return found;
}

/** @param {Edge} edge */
function isDrawn({ supplier, basis, marks }) {
  if (supplier === scene.selected) return true;
  if (marks.includes("redundant")) return false;
  if (scene.selected !== null) return true;
  const sorts = marks.includes("race") ? marks : [...marks, basis === "inferred" ? "inferred" : "declared"];
  return sorts.some((sort) => switchFor(sort).checked);
}

picker.append(...clusters.map(({ name, verdict }) => new Option(`${name}: ${verdict}`)));
picker.hidden = clusters.length < 2;
picker.addEventListener("change", () => openCluster(clusters[picker.selectedIndex]));
for (const input of document.querySelectorAll("input")) input.addEventListener("input", drawBoard);
window.addEventListener("resize", drawBoard);
document.addEventListener("keydown", ({ key }) => key === "Escape" && scene.select(null));
openCluster(clusters[0]);
