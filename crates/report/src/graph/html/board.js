/** @typedef {{ x: number, y: number, width: number }} Box */

const BOX_HEIGHT = 22;
const MARGIN = 16;
const TOP = 36;
const GAP = 34;
/** A board that is wider than the window shrinks, but only while its names can be read. */
const MIN_ZOOM = 0.8;

/**
 * The units in columns, one wave after another, and the edges between them.
 * @param {Scene} scene
 * @param {number[]} units
 * @param {Edge[]} edges
 * @param {{ clientWidth: number, clientHeight: number }} room
 */
function board(scene, units, edges, room) {
  const { cluster } = scene;
  const waves = arranged(cluster, units, edges);
  const tallest = Math.max(1, ...waves.map((wave) => wave.length));
  const pitch = Math.max(BOX_HEIGHT + 4, Math.min(120, (room.clientHeight - TOP - MARGIN) / (tallest + 0.5)));
  const isRoomy = pitch > 2 * BOX_HEIGHT;
  const sheet = element("div", "sheet");
  /** @type {Map<number, Box>} */
  const boxes = new Map();
  let x = MARGIN;
  for (const [column, wave] of waves.entries()) {
    const number = cluster.units[wave[0]].wave;
    const title = element("div", "wave", number === null ? "suspended" : `wave ${number + 1} (${wave.length})`);
    title.style.left = `${x}px`;
    sheet.append(title);
    const width = Math.min(170, Math.max(64, ...wave.map((unit) => labelWidth(cluster.units[unit]))));
    // Staggered, so that an edge that skips a wave passes between its units.
    const top = TOP + (isRoomy ? ((tallest - wave.length) * pitch) / 2 + ((column % 2) * pitch) / 3 : 0);
    for (const [row, unit] of wave.entries()) boxes.set(unit, { x, y: top + row * pitch, width });
    x += width + GAP;
  }
  const width = x - GAP + MARGIN;
  const size = { width: `${width}px`, height: `${TOP + (tallest + 0.5) * pitch}px` };
  const lines = arrows(edges, boxes);
  Object.assign(sheet.style, size, { zoom: Math.max(MIN_ZOOM, Math.min(1, room.clientWidth / width)) });
  Object.assign(lines.style, size);
  sheet.append(lines, ...[...boxes].map(([unit, box]) => chip(scene, unit, box)));
  return sheet;
}

/**
 * The units of each wave: those that matter most on top, and each near its suppliers.
 * @param {Cluster} cluster
 * @param {number[]} units
 * @param {Edge[]} edges
 */
function arranged(cluster, units, edges) {
  const waveOf = (/** @type {number} */ unit) => cluster.units[unit].wave ?? Number.MAX_SAFE_INTEGER;
  /** @type {Map<number, number>} */
  const rows = new Map();
  return [...new Set(units.map(waveOf))]
    .sort((a, b) => a - b)
    .map((wave) => {
      const ranked = units
        .filter((unit) => waveOf(unit) === wave)
        .map((unit) => {
          const above = edges.filter((edge) => edge.waiter === unit).flatMap((edge) => rows.get(edge.supplier) ?? []);
          const centre = above.length ? above.reduce((a, b) => a + b) / above.length : units.length;
          const { name, standing } = cluster.units[unit];
          const tier = cluster.criticalPath.includes(unit) ? 0 : standing === "deadlock" ? 1 : 2;
          return { unit, tier, centre, name };
        })
        .sort((a, b) => a.tier - b.tier || a.centre - b.centre || a.name.localeCompare(b.name, "en"));
      for (const [row, { unit }] of ranked.entries()) rows.set(unit, row);
      return ranked.map(({ unit }) => unit);
    });
}

const ruler = document.createElement("canvas").getContext("2d");

/** @param {Unit} unit */
function labelWidth(unit) {
  if (!ruler) return Number.POSITIVE_INFINITY;
  ruler.font = "600 12px system-ui, sans-serif";
  return Math.ceil(ruler.measureText(`${initials(unit)}${unit.name}`).width) + 20;
}

/**
 * @param {Scene} scene
 * @param {number} number
 * @param {Box} box
 */
function chip(scene, number, { x, y, width }) {
  const unit = scene.cluster.units[number];
  const button = unitButton(scene, number, `unit ${unit.standing}`, ...shortName(unit));
  button.classList.toggle("critical", scene.cluster.criticalPath.includes(number));
  button.classList.toggle("selected", number === scene.selected);
  Object.assign(button.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${BOX_HEIGHT}px` });
  return button;
}

/**
 * Arrows from supplier to waiter, the gravest on top.
 * @param {Edge[]} edges
 * @param {Map<number, Box>} boxes
 */
function arrows(edges, boxes) {
  const SVG = "http://www.w3.org/2000/svg";
  const picture = document.createElementNS(SVG, "svg");
  const gravity = (/** @type {Edge} */ edge) => (edge.marks.includes("deadlock") ? 9 : edge.marks.length);
  for (const edge of [...edges].sort((a, b) => gravity(a) - gravity(b))) {
    const [from, to] = [boxes.get(edge.supplier), boxes.get(edge.waiter)];
    if (!from || !to) continue;
    for (const [part, outline] of Object.entries(from.x < to.x ? onward(from, to) : backward(from, to))) {
      const path = document.createElementNS(SVG, "path");
      path.classList.add("edge", part, edge.basis, ...edge.marks);
      path.setAttribute("d", outline);
      picture.append(path);
    }
  }
  return picture;
}

/**
 * From side to side.
 * @param {Box} from
 * @param {Box} to
 */
function onward(from, to) {
  const [x1, y1, x2, y2] = [from.x + from.width, from.y + BOX_HEIGHT / 2, to.x, to.y + BOX_HEIGHT / 2];
  const bend = Math.min(60, (x2 - x1) * 0.6);
  // A long level line would pass behind the units between, and seem to join them.
  const sag = y1 === y2 && x2 - x1 > 100 ? BOX_HEIGHT : 0;
  return {
    shaft: `M${x1},${y1} C${x1 + bend},${y1 + sag} ${x2 - bend},${y2 + sag} ${x2},${y2}`,
    tip: `M${x2 - 5},${y2 - 3} l5,3 l-5,3`,
  };
}

/**
 * Below the way there, so that a wait against the order reads as a loop.
 * @param {Box} from
 * @param {Box} to
 */
function backward(from, to) {
  // Below two neighbours in a row, it would be hidden by the next row.
  if (from.y === to.y && from.x === to.x + to.width + GAP) {
    const [x, y] = [to.x + to.width, to.y + BOX_HEIGHT - 3];
    return { shaft: `M${from.x},${y} H${x}`, tip: `M${x + 5},${y - 3} l-5,3 l5,3` };
  }
  const [x1, y1, x2, y2] = [from.x + from.width / 3, from.y + BOX_HEIGHT, to.x + to.width / 2, to.y + BOX_HEIGHT];
  const low = Math.max(y1, y2) + 18 + Math.min(30, (x1 - x2) / 20);
  return { shaft: `M${x1},${y1} C${x1},${low} ${x2},${low} ${x2},${y2}`, tip: `M${x2 - 3},${y2 + 6} l3,-6 l3,6` };
}
