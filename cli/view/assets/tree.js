// One agent's tree as cards: a node with its decorators above and its services below. The style sheet lays them out.
import { Camera } from './camera.js';
import { byId, element, setText } from './dom.js';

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
  #paths = new Map();
  #sheet = byId('tree-sheet');
  #wantsWhole = false;

  // `ask` gets the path of a clicked node, or '' for a click beside the nodes.
  constructor(ask) {
    this.ask = ask;
    const buttons = { zoomIn: byId('tree-in'), zoomOut: byId('tree-out'), fit: byId('tree-fit') };
    this.camera = new Camera(byId('tree-surface'), this, buttons);
    byId('tree-running').addEventListener('click', () => this.#goToRunning());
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
    if (treeName !== this.treeName) this.camera.isMoved = this.#wantsWhole = false;
    this.treeName = treeName;
  }

  markAsked(path) {
    for (const [card, each] of this.#paths) card.classList.toggle('asked', each === path);
  }

  fit() {
    this.#wantsWhole = true;
    this.camera.isMoved = false;
    this.#arrange();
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
    this.ask(this.#paths.get(target.closest('.card')) ?? '');
  }

  #arrange() {
    const { offsetWidth: right, offsetHeight: bottom } = this.#sheet;
    if (!right || !this.camera.width) return;
    this.camera.fit({ left: 0, top: 0, right, bottom }, 14, 1.15);
    if (this.camera.scale < LEAST_READABLE_SCALE && !this.#wantsWhole) this.#goToRunning();
  }

  #goToRunning() {
    const { camera } = this;
    const target = this.#parts.findLast(({ branch }) => branch?.classList.contains('active')) ?? this.#parts[0];
    if (!target) return;
    const [box, sheet] = [target.row, this.#sheet].map((each) => each.getBoundingClientRect());
    const [x, y] = [box.left - sheet.left, box.top + box.height / 2 - sheet.top].map((pixels) => pixels / camera.scale);
    camera.scale = Math.max(camera.scale, 0.9);
    camera.isMoved = true;
    camera.centreOn(x, y);
  }

  #build(outline) {
    const open = [];
    let node = null;
    this.#paths.clear();
    this.#sheet.replaceChildren();
    this.#parts = outline.map((line) => {
      const part = createRow(line, isNode(line) ? 0 : line.depth - node.depth);
      if (line.role === 'decorator') node.row.before(part.row);
      else if (line.role === 'service') node.card.append(part.row);
      else node = this.#addNode(part, line, open);
      return part;
    });
  }

  // `open` holds the nodes from the root down to the one before this.
  #addNode(part, line, open) {
    while (open.length && open.at(-1).depth >= line.depth) open.pop();
    const parent = open.at(-1);
    part.depth = line.depth;
    part.parent = parent;
    part.card = element('div', 'card', part.row);
    part.branch = element('div', 'branch', part.card);
    part.path = open.length > 1 ? `${parent.path}/${line.name}` : line.name;
    this.#paths.set(part.card, part.path);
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
    const idle = !isNode(line) ? line.name : line.role === 'task' && line.name !== line.type ? line.type : '';
    return setText(text, line.text || idle);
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
