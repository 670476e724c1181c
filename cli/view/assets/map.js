// The world from above: its ground, its actors, and the one that is selected.
import { Camera } from './camera.js';
import { Box, Crowd } from './crowd.js';
import { byId, formatCount, isPressed, setText } from './dom.js';
import { Ground, clearCanvas } from './ground.js';
import { Legend } from './legend.js';
import { paintItems, paintSenses } from './senses.js';

const BODY_METRES = 0.4;
const PICK_PIXELS = 12;
// With more in view, actors are squares: a canvas draws those several times faster than shapes.
const MOST_SHAPES = 1500;

// An arrowhead for an agent, a diamond for any other actor.
function traceBody(pen, x, y, radius, heading, isPlain) {
  const [cos, sin] = isPlain ? [radius, 0] : [Math.cos(heading) * radius, Math.sin(heading) * radius];
  const [nose, wing, tail] = isPlain ? [1, 0, 1] : [1.4, 1, 0.45];
  pen.moveTo(x + cos * nose, y + sin * nose);
  pen.lineTo(x - cos * wing - sin, y - sin * wing + cos);
  pen.lineTo(x - cos * tail, y - sin * tail);
  pen.lineTo(x - cos * wing + sin, y - sin * wing - cos);
  pen.closePath();
}

export class WorldMap {
  crowd = new Crowd();
  leastScale = 0;
  mostScale = Infinity;
  // {id, label, places: [{name, position} or {name, id}], senses, items}, or null.
  #selected = null;
  #hovered = null;
  #isFitted = false;
  #isCameraNew = false;
  #dueFrame = 0;
  #meter = { since: 0, frames: 0 };

  // `select` gets the id of a clicked agent.
  constructor(select) {
    const surface = byId('map-surface');
    this.select = select;
    this.camera = new Camera(surface, this, { zoomIn: byId('map-in'), zoomOut: byId('map-out'), fit: byId('map-fit') });
    this.ground = new Ground(byId('ground'), this.camera);
    this.legend = new Legend(() => this.#refresh());
    surface.addEventListener('pointermove', (event) => this.#hover(event.buttons ? null : this.camera.placeOf(event)));
    surface.addEventListener('pointerleave', () => this.#hover(null));
  }

  reset() {
    this.crowd = new Crowd();
    this.#isFitted = this.camera.isMoved = false;
    this.legend.reset();
    this.takeMesh(null);
  }

  // Takes the actors away, and leaves the ground and the camera.
  clear() {
    this.crowd.clear();
    this.#selected = null;
    this.#refresh();
  }

  // Unless they glide there, the actors are at their places at once.
  takeActors(packet, glides) {
    this.crowd.take(packet, performance.now(), glides);
    this.ground.setClosed(packet.closed_areas);
    if (!this.#isFitted) this.fit();
    this.#refresh();
  }

  takeMesh(packet) {
    this.ground.take(packet, this.crowd.down, this.crowd.metre);
    if (!this.camera.isMoved) this.fit();
    this.#refresh();
  }

  setSelected(selected) {
    const isNew = selected && selected.id !== this.#selected?.id;
    this.#selected = selected;
    const index = isNew ? this.crowd.indexOf(selected.id) : -1;
    if (index >= 0 && !this.#isInView(index, 0)) this.camera.centreOn(this.crowd.x[index], this.crowd.y[index]);
    this.redraw();
  }

  fit() {
    const { crowd, camera } = this;
    // An actor parked far outside the level should not shrink it to a dot.
    const box = Object.assign(new Box(), this.ground.box);
    if (box.isEmpty) for (let i = 0; i < crowd.count; i++) box.add(crowd.x[i], crowd.y[i]);
    if (box.isEmpty || !camera.width) return;
    this.mostScale = 300 / crowd.metre;
    camera.fit(box, 28, 60 / crowd.metre);
    this.leastScale = camera.scale / 50;
    this.#isFitted = true;
  }

  cameraChanged() {
    this.#isCameraNew = true;
    this.redraw();
  }

  cameraResized() {
    if (!this.camera.isMoved) this.fit();
    this.ground.paint();
    // The next frame would be too late: this one would show the old picture, stretched.
    this.redraw();
    cancelAnimationFrame(this.#dueFrame);
    this.#frame(performance.now());
  }

  clicked(x, y) {
    const index = this.#pick(x, y);
    if (index >= 0 && this.crowd.taskOf(index)) this.select(this.crowd.idOf(index));
  }

  // The next agent, or with -1 the last, among the tasks that the legend has picked out.
  selectNext(way) {
    const { crowd } = this;
    const groups = crowd.allGroups.filter((group) => !group.isPlain && !this.legend.isMuted(group));
    const agents = groups.flatMap(({ members }) => members).sort((a, b) => way * (a - b));
    const current = this.#selected ? crowd.indexOf(this.#selected.id) : -1;
    const next = agents.find((index) => current < 0 || way * (index - current) > 0) ?? agents[0];
    if (next !== undefined) this.select(crowd.idOf(next));
  }

  redraw() {
    this.#dueFrame ||= requestAnimationFrame((now) => this.#frame(now));
  }

  #refresh() {
    this.legend.show(this.crowd, this.ground.areas);
    this.#hover(this.#hovered);
    this.redraw();
  }

  #screenPlace(index) {
    const { x, y, scale } = this.camera;
    return [this.crowd.x[index] * scale + x, this.crowd.y[index] * scale + y];
  }

  #isInView(index, margin) {
    const { camera, crowd } = this;
    const x = crowd.x[index] * camera.scale + camera.x;
    const y = crowd.y[index] * camera.scale + camera.y;
    return x > -margin && y > -margin && x < camera.width + margin && y < camera.height + margin;
  }

  get #bodyPixels() {
    return BODY_METRES * this.crowd.metre * this.camera.scale;
  }

  #pick(x, y) {
    const { camera, crowd } = this;
    const [worldX, worldY] = [(x - camera.x) / camera.scale, (y - camera.y) / camera.scale];
    let nearest = -1;
    let least = (Math.max(PICK_PIXELS, this.#bodyPixels) / camera.scale) ** 2;
    for (const group of crowd.allGroups.filter((each) => !this.legend.isMuted(each))) {
      for (const i of group.members) {
        const distance = (crowd.x[i] - worldX) ** 2 + (crowd.y[i] - worldY) ** 2;
        if (distance < least) [nearest, least] = [i, distance];
      }
    }
    return nearest;
  }

  #hover(place) {
    this.#hovered = place;
    const index = place ? this.#pick(...place) : -1;
    const doing = index >= 0 ? this.crowd.taskOf(index) : undefined;
    const tip = byId('tip');
    tip.hidden = index < 0;
    this.camera.surface.classList.toggle('pointing', doing !== undefined);
    if (tip.hidden) return;
    setText(tip, `${this.crowd.idOf(index)} · ${doing ? `${doing.tree} · ${doing.task || 'no task'}` : 'no agent'}`);
    tip.style.left = `${Math.max(Math.min(place[0] + 14, this.camera.width - tip.offsetWidth - 4), 0)}px`;
    tip.style.top = `${Math.max(place[1] - 32, 0)}px`;
  }

  #frame(now) {
    const { camera, crowd } = this;
    const isGliding = crowd.glide(now);
    const selected = this.#selected ? crowd.indexOf(this.#selected.id) : -1;
    if (selected >= 0 && isPressed(byId('follow'))) camera.centreOn(crowd.x[selected], crowd.y[selected]);
    if (this.#isCameraNew) {
      this.ground.followCamera();
      this.#showScale();
    }
    const pen = clearCanvas(byId('crowd'), camera);
    const radius = this.#paintActors(pen);
    if (selected >= 0) this.#paintSelection(pen, selected, radius);
    this.#dueFrame = 0;
    this.#isCameraNew = false;
    const isMetered = !byId('frame-rate').hidden;
    if (isMetered) this.#countFrame(now);
    if (isGliding || isMetered) this.redraw();
  }

  // Returns the radius that it gave them, in pixels.
  #paintActors(pen) {
    const margin = 2 * this.#bodyPixels + 8;
    const layers = this.crowd.allGroups.map((group) => ({
      group,
      isMuted: this.legend.isMuted(group),
      shown: group.members.filter((i) => this.#isInView(i, margin)),
    }));
    const count = layers.reduce((sum, { shown }) => sum + shown.length, 0);
    const isDense = count > MOST_SHAPES;
    const radius = isDense ? Math.max(this.#bodyPixels / 2, 1) : Math.max(this.#bodyPixels, count > 300 ? 3 : 4.5);
    // The rare tasks go on top.
    layers.sort((a, b) => b.isMuted - a.isMuted || b.shown.length - a.shown.length);
    for (const { group, isMuted, shown } of layers) {
      pen.fillStyle = isMuted ? '#46546a' : group.colour;
      if (isDense) this.#paintSquares(pen, shown, radius);
      else this.#paintShapes(pen, shown, radius, group.isPlain);
    }
    return radius;
  }

  // On whole pixels of the screen, which need no blending.
  #paintSquares(pen, indices, radius) {
    const { camera, crowd } = this;
    const [x, y, scale] = [camera.x - radius, camera.y - radius, camera.scale].map((each) => each * devicePixelRatio);
    const side = Math.round(2 * radius * devicePixelRatio);
    pen.save();
    pen.resetTransform();
    for (const i of indices)
      pen.fillRect(Math.round(crowd.x[i] * scale + x), Math.round(crowd.y[i] * scale + y), side, side);
    pen.restore();
  }

  #paintShapes(pen, indices, radius, isPlain) {
    for (const i of indices) {
      pen.beginPath();
      traceBody(pen, ...this.#screenPlace(i), radius, this.crowd.heading(i), isPlain);
      pen.fill();
    }
  }

  #placeOfKey({ position, id }) {
    const { x, y, scale } = this.camera;
    const { axis, sign } = this.crowd.down;
    if (position) return [position[0] * scale + x, position[axis] * sign * scale + y];
    const index = this.crowd.indexOf(id);
    return index < 0 ? null : this.#screenPlace(index);
  }

  // A ring, and a line to each place on its blackboard.
  #paintSelection(pen, index, radius) {
    const [x, y] = this.#screenPlace(index);
    const ring = 1.5 * radius + 5;
    const labels = [];
    const toScreen = (position) => this.#placeOfKey({ position });
    const { senses, items } = this.#selected;
    paintSenses(pen, senses, { place: [x, y], heading: this.crowd.heading(index), scale: this.camera.scale, toScreen });
    paintItems(pen, items, toScreen);
    pen.lineWidth = 1;
    pen.strokeStyle = '#7fb8ff';
    pen.setLineDash([3, 3]);
    for (const key of this.#selected.places) {
      const place = this.#placeOfKey(key);
      if (!place) continue;
      // Dashing a line that ends far off the canvas is slow.
      const part = Math.min(1, 8000 / Math.hypot(place[0] - x, place[1] - y));
      pen.beginPath();
      pen.moveTo(x, y);
      pen.lineTo(x + (place[0] - x) * part, y + (place[1] - y) * part);
      pen.stroke();
      pen.strokeRect(place[0] - 4, place[1] - 4, 8, 8);
      labels.push([key.name, place[0], place[1] + radius + 15, '#a9cfff']);
    }
    pen.setLineDash([]);
    pen.lineWidth = 2;
    pen.strokeStyle = '#fff';
    pen.beginPath();
    pen.arc(x, y, ring, 0, 2 * Math.PI);
    pen.stroke();
    Object.assign(pen, { font: '600 12px sans-serif', textAlign: 'center', lineJoin: 'round', lineWidth: 4 });
    pen.strokeStyle = '#0e1218';
    for (const [text, textX, textY, colour] of [...labels, [this.#selected.label, x, y - ring - 6, '#fff']]) {
      pen.fillStyle = colour;
      pen.strokeText(text, textX, textY, 240);
      pen.fillText(text, textX, textY, 240);
    }
  }

  #showScale() {
    const pixelsPerMetre = this.camera.scale * this.crowd.metre;
    const power = 10 ** Math.floor(Math.log10(120 / pixelsPerMetre));
    const metres = [5, 2, 1].map((step) => step * power).find((length) => length * pixelsPerMetre <= 120) ?? power;
    byId('scale').style.width = `${metres * pixelsPerMetre}px`;
    setText(byId('scale'), `${formatCount(metres)} m`);
  }

  #countFrame(now) {
    const { since, frames } = this.#meter;
    this.#meter.frames++;
    if (now - since < 2000) return;
    if (since) setText(byId('frame-rate'), `${((now - since) / frames).toFixed(1)} ms a frame`);
    this.#meter = { since: now, frames: 1 };
  }
}
