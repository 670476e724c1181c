// One agent's tree as cards: a node with its decorators above and its services below. The style sheet lays them out.
import { Camera } from './camera.js';
import { byId, element, setText } from './dom.js';
import { withRoundNumbers } from './numbers.js';

const COMPOSITE_MARKS = { selector: '?', sequence: '→', simple_parallel: '⇉' };
const ABORT_LABELS = { self: 'self', lower_priority: 'lower', both: 'both' };
// A tree that would be smaller when fitted opens at its running task instead.
const LEAST_READABLE_SCALE = 0.45;

const isNode = ({ role }) => role === 'composite' || role === 'task';
const shapeOf = (outline) => outline.map((line) => [line.depth, line.type, line.name, line.aborts].join(' ')).join(' ');

function markOf({ role, type, verdict }) {
  if (role === 'decorator') return verdict === null ? '•' : verdict ? '✓' : '✕';
  return role === 'service' ? '↻' : (COMPOSITE_MARKS[type] ?? '▸');
}

function createRow(line, nesting) {
  const [mark, text] = [element('span', 'mark'), element('span', 'text')];
  const row = element('div', `row ${line.role}`, mark, text);
  if (isNode(line)) mark.after(element('span', 'name', line.name));
  row.style.setProperty('--nesting', nesting);
  row.title = `${line.name} (${line.type})`;
  if (line.role === 'decorator' && ABORT_LABELS[line.aborts]) {
    row.append(element('span', 'aborts', ABORT_LABELS[line.aborts]));
    row.lastChild.title = `aborts: ${line.aborts}. Lit while its observer is active.`;
  }
  return { row, mark, text };
}

export class TreeView {
  leastScale = 0.02;
  mostScale = 2.5;
  #shape = null;
  // One for each line of the outline.
  #parts = [];
  // Those of the nodes, by their cards.
  #nodes = new Map();
  #sheet = byId('tree-sheet');
  // What the camera keeps in view until the user moves it: 'whole', 'running', or '' for whichever suits the tree.
  #wanted = '';

  // `ask` gets the path of a chosen node and its number among those of that path, or '' for a click beside the nodes.
  constructor(ask) {
    this.ask = ask;
    const buttons = { zoomIn: byId('tree-in'), zoomOut: byId('tree-out'), fit: byId('tree-fit') };
    this.camera = new Camera(byId('tree-surface'), this, buttons);
    byId('tree-running').addEventListener('click', () => this.#keepInView('running'));
    this.#sheet.addEventListener('keydown', (event) => this.#key(event));
    this.#sheet.addEventListener('focusin', ({ target }) => this.#focus(target));
  }

  show(outline) {
    const shape = shapeOf(outline);
    const isNew = shape !== this.#shape;
    this.#shape = shape;
    if (isNew) this.#build(outline);
    const changed = this.#parts.filter((part, i) => this.#update(part, outline[i]));
    this.#keepRoom(changed);
    this.#lightWires();
    if (!this.camera.isMoved) this.#arrange();
  }

  // For another agent: one with the same tree keeps the camera.
  prepareFor(treeName) {
    if (treeName !== this.treeName) [this.camera.isMoved, this.#wanted] = [false, ''];
    this.treeName = treeName;
  }

  markAsked(path, nth) {
    for (const [card, node] of this.#nodes) card.classList.toggle('asked', node.path === path && (!nth || node.nth === nth));
  }

  fit() {
    this.#keepInView('whole');
  }

  cameraChanged() {
    const { x, y, scale } = this.camera;
    this.#sheet.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px) scale(${scale})`;
  }

  cameraResized() {
    if (this.camera.isMoved) this.cameraChanged();
    else this.#arrange();
  }

  clicked(x, y, target) {
    const node = this.#nodes.get(target.closest('.card'));
    this.ask(node?.path ?? '', node?.nth);
  }

  #keepInView(wanted) {
    this.#wanted = wanted;
    this.camera.isMoved = false;
    this.#arrange();
  }

  #arrange() {
    const { camera } = this;
    const { offsetWidth: right, offsetHeight: bottom } = this.#sheet;
    if (!right || !camera.width) return;
    camera.fit({ left: 0, top: 0, right, bottom }, 14, 1.15);
    if (this.#wanted === 'whole' || (!this.#wanted && camera.scale >= LEAST_READABLE_SCALE)) return;
    const running = this.#parts.findLast(({ branch }) => branch?.classList.contains('active')) ?? this.#parts[0];
    if (running) this.#centreOn(running.row, Math.max(camera.scale, 0.9));
  }

  #centreOn(target, scale) {
    const { camera } = this;
    const [box, sheet] = [target, this.#sheet].map((each) => each.getBoundingClientRect());
    const middle = [box.left + box.width / 2 - sheet.left, box.top + box.height / 2 - sheet.top];
    const [x, y] = middle.map((pixels) => pixels / camera.scale);
    camera.scale = scale;
    camera.centreOn(x, y);
  }

  // Tab reaches one card: the last that had the focus.
  #focus(card) {
    for (const each of this.#nodes.keys()) each.tabIndex = each === card ? 0 : -1;
    const [box, view] = [card, this.camera.surface].map((each) => each.getBoundingClientRect());
    const isInView = box.left >= view.left && box.right <= view.right && box.top >= view.top && box.bottom <= view.bottom;
    if (isInView || !card.matches(':focus-visible')) return;
    this.camera.isMoved = true;
    this.#centreOn(card, this.camera.scale);
  }

  // The arrows lead to the parent, the first child, and the nodes before and after.
  #key(event) {
    const node = this.#nodes.get(event.target);
    const all = [...this.#nodes.values()];
    const after = all[all.indexOf(node) + 1];
    const neighbours = new Map([
      ['ArrowLeft', node.parent],
      ['ArrowRight', after?.parent === node ? after : null],
      ['ArrowUp', all[all.indexOf(node) - 1]],
      ['ArrowDown', after],
    ]);
    if (event.key === 'Enter') this.ask(...(node.card.classList.contains('asked') ? [''] : [node.path, node.nth]));
    else if (neighbours.has(event.key)) neighbours.get(event.key)?.card.focus({ preventScroll: true });
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  #build(outline) {
    const open = [];
    let node = null;
    const counts = new Map();
    this.#nodes.clear();
    this.#sheet.replaceChildren();
    this.#parts = outline.map((line) => {
      const part = createRow(line, isNode(line) ? 0 : line.depth - node.depth);
      if (line.role === 'decorator') node.row.before(part.row);
      else if (line.role === 'service') node.card.append(part.row);
      else node = this.#addNode(part, line, open, counts);
      return part;
    });
  }

  // `open` holds the nodes from the root down to the one before this, and `counts` how many have had each path.
  #addNode(part, line, open, counts) {
    while (open.length && open.at(-1).depth >= line.depth) open.pop();
    const parent = open.at(-1);
    part.depth = line.depth;
    part.parent = parent;
    part.card = element('div', 'card', part.row);
    part.branch = element('div', 'branch', part.card);
    part.path = open.length > 1 ? `${parent.path}/${line.name}` : line.name;
    part.nth = (counts.get(part.path) ?? 0) + 1;
    counts.set(part.path, part.nth);
    Object.assign(part.card, { role: 'button', tabIndex: parent ? -1 : 0 });
    this.#nodes.set(part.card, part);
    if (parent) parent.children ??= parent.branch.appendChild(element('div', 'children'));
    (parent?.children ?? this.#sheet).append(part.branch);
    open.push(part);
    return part;
  }

  // Returns whether its text changed.
  #update({ row, mark, text, branch }, line) {
    (branch ?? row).classList.toggle('active', line.active);
    branch?.classList.toggle('running', line.running);
    if (line.role === 'decorator' && row.dataset.verdict !== `${line.verdict}`) row.dataset.verdict = line.verdict;
    setText(mark, markOf(line));
    text.title = line.text;
    const idle = !isNode(line) ? line.name : line.role === 'task' && line.name !== line.type ? line.type : '';
    return setText(text, withRoundNumbers(line.text) || idle);
  }

  // Rows grow with their text but never shrink, or the tree would twitch with every value.
  #keepRoom(parts) {
    const sizes = parts.map(({ row }) => [row.offsetWidth, row.offsetHeight]);
    parts.forEach(({ row }, i) => {
      [row.style.minWidth, row.style.minHeight] = sizes[i].map((side) => `${side}px`);
    });
  }

  #lightWires() {
    for (const wire of this.#sheet.querySelectorAll('.lit')) wire.remove();
    const active = this.#parts.filter(({ branch, parent }) => parent && branch.classList.contains('active'));
    const ends = active.map(({ branch, parent }) => [
      branch.offsetTop + branch.offsetHeight / 2,
      parent.children.offsetHeight / 2,
    ]);
    active.forEach(({ parent }, i) => {
      const wire = parent.children.appendChild(element('i', 'lit'));
      wire.style.top = `${Math.min(...ends[i]) - 1}px`;
      wire.style.height = `${Math.abs(ends[i][0] - ends[i][1]) + 2}px`;
    });
  }
}
