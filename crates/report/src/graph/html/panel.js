/** A longer list starts folded. */
const MAX_UNFOLDED = 12;

/**
 * What is wrong with the cluster, and what slows it.
 * @param {Scene} scene
 */
function overview(scene) {
  const { findings, criticalPath, delays, raceCosts, edges } = scene.cluster;
  const path = criticalPath.flatMap((unit) => [
    " → ",
    unitButton(scene, unit, "", ...shortName(scene.cluster.units[unit])),
  ]);
  const costs = raceCosts.map(([unit, cost]) => element("li", "", unitLink(scene, unit), `: ${cost}`));
  const idle = edges
    .filter((edge) => edge.idle)
    .map((edge) => element("li", "", ...sentence(scene, edge.reasons[0]), element("span", "faint", edge.idle ?? "")));
  return [
    element("h2", "", "Critical path"),
    element("p", "", ...path.slice(1)),
    ...delays.map((delay) => element("p", "", delay)),
    ...list("What a lost race costs", costs, false),
    ...list("Declared edges that gate nothing", idle, false),
    ...(findings.length ? [element("h2", "", "Errors and warnings")] : []),
    ...findings.map((finding, position) => findingBlock(scene, finding, position === 0)),
    element("p", "faint", "Click a unit for its chain."),
  ];
}

/**
 * What one unit waits for, and what waits for it.
 * @param {Scene} scene
 * @param {number} number
 */
function unitDetails(scene, number) {
  const { units, edges, findings } = scene.cluster;
  const unit = units[number];
  const back = element("button", "back", "← all units");
  back.addEventListener("click", () => scene.select(null));
  const own = findings.filter((finding) => finding.waiters.includes(number));
  const holding = findings.filter((finding) => finding.blocks.includes(number));
  const needs = edges.filter((edge) => edge.waiter === number).map((edge) => wait(scene, edge, edge.supplier));
  const waiters = edges.filter((edge) => edge.supplier === number).map((edge) => wait(scene, edge, edge.waiter));
  return [
    back,
    element("h2", "", mark(unit.standing), fullName(unit)),
    element("span", "place", unit.place),
    ...[...own, ...holding].map((finding, position) => findingBlock(scene, finding, position === 0)),
    ...(unit.chain.length ? [element("h2", "", "The longest chain that it waits on"), chain(scene, unit.chain)] : []),
    ...list("It waits for", needs, needs.length <= MAX_UNFOLDED),
    ...list("What waits for it", waiters, waiters.length <= MAX_UNFOLDED),
  ];
}

/**
 * @param {Scene} scene
 * @param {Finding} finding
 * @param {boolean} open
 */
function findingBlock(scene, finding, open) {
  const headline = element("summary", "", element("span", `mark ${finding.severity}`, finding.class), finding.message);
  const remarks = finding.remarks.map((remark) => element("p", "faint", remark));
  return Object.assign(element("details", "", headline, chain(scene, finding.chain), ...remarks), { open });
}

/**
 * @param {Scene} scene
 * @param {Edge} edge
 * @param {number} other
 */
function wait(scene, edge, other) {
  const marks = [edge.basis, ...edge.marks.filter((it) => it === "deadlock" || it === "race")].map(mark);
  const reasons = edge.reasons.map((reason) => element("p", "", ...sentence(scene, reason)));
  const remarks = [edge.more ? `and ${edge.more} more` : "", edge.idle ? `gates nothing: ${edge.idle}` : ""];
  const faint = remarks.filter(Boolean).map((remark) => element("p", "faint", remark));
  return element("li", "", ...marks, unitLink(scene, other), ...reasons, ...faint);
}

/**
 * @param {string} title
 * @param {HTMLElement[]} items
 * @param {boolean} open
 */
function list(title, items, open) {
  const heading = element("summary", "", element("b", "", `${title} (${items.length})`));
  return items.length ? [Object.assign(element("details", "", heading, element("ul", "", ...items)), { open })] : [];
}

/**
 * @param {Scene} scene
 * @param {number[]} sentences
 */
function chain(scene, sentences) {
  return element("ol", "", ...sentences.map((number) => element("li", "", ...sentence(scene, number))));
}

/**
 * @param {Scene} scene
 * @param {number} number
 */
function sentence(scene, number) {
  const [text, place] = scene.cluster.sentences[number];
  return [text, element("span", "place", place)];
}

/**
 * @param {Scene} scene
 * @param {number} unit
 */
function unitLink(scene, unit) {
  return unitButton(scene, unit, "", fullName(scene.cluster.units[unit]));
}

/** @param {string} word */
function mark(word) {
  return element("span", `mark ${word}`, word);
}
