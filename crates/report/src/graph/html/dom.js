/**
 * A string among the children becomes a text node, so no name is ever read as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/**
 * @template {HTMLElement} Sort
 * @param {string} id
 * @param {new () => Sort} sort
 */
function byId(id, sort) {
  const node = document.getElementById(id);
  if (!(node instanceof sort)) throw new Error(`the page has no ${id}`);
  return node;
}

/** @param {Unit} unit */
function fullName({ kind, namespace, name }) {
  return namespace ? `${kind} ${namespace}/${name}` : `${kind} ${name}`;
}

/** @param {Unit} unit */
function initials({ kind }) {
  return (kind.match(/[A-Z]/g) ?? []).slice(0, 3).join("");
}

/** @param {Unit} unit */
function shortName(unit) {
  return [element("small", "", initials(unit)), element("span", "", unit.name)];
}

/**
 * @param {Scene} scene
 * @param {number} unit
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function unitButton(scene, unit, className, ...children) {
  const button = element("button", className, ...children);
  button.title = fullName(scene.cluster.units[unit]);
  button.addEventListener("click", () => scene.select(unit === scene.selected ? null : unit));
  return button;
}
