// Pan and zoom over a plane, by mouse, touch or keys. A point p shows at p * scale + (x, y), in CSS pixels.

const DRAG_PIXELS = 4;
const ZOOM_STEP = 1.4;
const ARROWS = new Map([['ArrowLeft', [1, 0]], ['ArrowRight', [-1, 0]], ['ArrowUp', [0, 1]], ['ArrowDown', [0, -1]]]);

export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  width = 0;
  height = 0;
  // The user has moved it since the last fit.
  isMoved = false;
  #pointers = new Map();
  #travelled = 0;

  // `owner` has leastScale, mostScale, cameraChanged(), cameraResized(), clicked(x, y, target) and fit().
  constructor(surface, owner, { zoomIn, zoomOut, fit }) {
    this.surface = surface;
    this.owner = owner;
    surface.addEventListener('pointerdown', (event) => this.#press(event));
    surface.addEventListener('pointermove', (event) => this.#drag(event));
    surface.addEventListener('pointerup', (event) => this.#release(event));
    surface.addEventListener('pointercancel', (event) => this.#release(event));
    surface.addEventListener('wheel', (event) => this.#wheel(event), { passive: false });
    surface.addEventListener('keydown', (event) => this.#key(event));
    zoomIn.addEventListener('click', () => this.zoom(ZOOM_STEP));
    zoomOut.addEventListener('click', () => this.zoom(1 / ZOOM_STEP));
    fit.addEventListener('click', () => owner.fit());
    new ResizeObserver(() => this.#resize()).observe(surface);
  }

  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const scale = Math.min(Math.max(this.scale * factor, this.owner.leastScale), this.owner.mostScale);
    const grown = scale / this.scale;
    this.scale = scale;
    this.#pan((x - this.x) * (1 - grown), (y - this.y) * (1 - grown));
  }

  centreOn(x, y) {
    this.x = this.width / 2 - x * this.scale;
    this.y = this.height / 2 - y * this.scale;
    this.owner.cameraChanged();
  }

  fit({ left, top, right, bottom }, margin, mostScale = this.owner.mostScale) {
    const room = (side) => Math.max(side - 2 * margin, 1);
    this.scale = Math.min(room(this.width) / (right - left), room(this.height) / (bottom - top), mostScale);
    this.isMoved = false;
    this.centreOn((left + right) / 2, (top + bottom) / 2);
  }

  placeOf(event) {
    const box = this.surface.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  #pan(x, y) {
    this.x += x;
    this.y += y;
    this.isMoved = true;
    this.owner.cameraChanged();
  }

  #resize() {
    const { clientWidth, clientHeight } = this.surface;
    if (!clientWidth || !clientHeight) return;
    this.x += (clientWidth - this.width) / 2;
    this.y += (clientHeight - this.height) / 2;
    this.width = clientWidth;
    this.height = clientHeight;
    this.owner.cameraResized();
  }

  #press(event) {
    if (event.button > 1) return;
    this.#travelled = this.#pointers.size ? Infinity : 0;
    this.#pointers.set(event.pointerId, { place: this.placeOf(event), target: event.target });
    this.surface.setPointerCapture(event.pointerId);
  }

  #drag(event) {
    const pointer = this.#pointers.get(event.pointerId);
    if (!pointer) return;
    const [[oldX, oldY], [x, y]] = [pointer.place, this.placeOf(event)];
    this.#travelled = Math.max(this.#travelled, Math.hypot(x - oldX, y - oldY));
    if (this.#travelled < DRAG_PIXELS) return;
    pointer.place = [x, y];
    this.surface.classList.add('dragged');
    const pivot = [...this.#pointers.values()].find((other) => other !== pointer)?.place;
    const spread = (fromX, fromY) => Math.hypot(fromX - pivot[0], fromY - pivot[1]) + 1;
    if (pivot) this.zoom(spread(x, y) / spread(oldX, oldY), ...pivot);
    else this.#pan(x - oldX, y - oldY);
  }

  #release(event) {
    const pointer = this.#pointers.get(event.pointerId);
    this.#pointers.delete(event.pointerId);
    this.surface.classList.remove('dragged');
    if (pointer && event.type === 'pointerup' && this.#travelled < DRAG_PIXELS)
      this.owner.clicked(...pointer.place, pointer.target);
  }

  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A touchpad's pinch comes as small steps with Ctrl.
    this.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), ...this.placeOf(event));
  }

  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (ARROWS.has(event.key)) this.#pan(...ARROWS.get(event.key).map((way) => way * 60));
    else if (event.key === '+' || event.key === '=') this.zoom(ZOOM_STEP);
    else if (event.key === '-') this.zoom(1 / ZOOM_STEP);
    else if (event.key === '0') this.owner.fit();
    else return;
    event.preventDefault();
  }
}
