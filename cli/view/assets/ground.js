// The navigation mesh, on a canvas of its own under the agents.
import { Box } from './crowd.js';

const FLOOR_COLOURS = ['#232e3d', '#293647', '#2f3e52', '#36475e', '#3e516a'];
const AREA_COLOURS = ['#2f6a72', '#5d5190', '#6f6a35', '#37673f', '#3b5d94', '#74503a'];
const CLOSED_COLOUR = '#ff6b6b';
// With more in view, the last picture is stretched while the camera moves, and painted anew when it rests.
const MOST_POLYGONS_A_FRAME = 2000;
const REST_MS = 120;
// A camera that follows an agent never rests.
const LONGEST_STRETCH_MS = 1500;
// One path with a great many polygons is slower to fill than many small paths.
const POLYGONS_A_PATH = 64;

// Sizes a canvas for the camera and the screen, and gives its context, cleared and counting in CSS pixels.
export function clearCanvas(canvas, camera) {
  const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext('2d');
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, camera.width, camera.height);
  return pen;
}

function readPolygons(packet, down) {
  const numbers = new Float32Array(packet.bytes, packet.offset);
  const polygons = [];
  for (let at = 0; at < numbers.length; ) {
    const [corners, area, oneWay] = numbers.subarray(at, (at += 3));
    const polygon = { area, oneWay, points: [], height: 0, box: new Box() };
    for (const end = at + 3 * corners; at < end; at += 3) {
      const [x, y] = [numbers[at], numbers[at + down.axis] * down.sign];
      polygon.points.push(x, y);
      polygon.box.add(x, y);
      polygon.height += numbers[at + 3 - down.axis] / corners;
    }
    polygons.push(polygon);
  }
  return polygons;
}

function hatching(pen) {
  const tile = Object.assign(document.createElement('canvas'), { width: 6, height: 6 }).getContext('2d');
  tile.fillStyle = '#5a242b';
  tile.fillRect(0, 0, 6, 6);
  tile.fillStyle = CLOSED_COLOUR;
  for (let i = 0; i < 6; i++) tile.fillRect(i, 5 - i, 2, 1);
  return pen.createPattern(tile.canvas, 'repeat');
}

export class Ground {
  box = new Box();
  // [{name, colour, isClosed}] by number. The first is the plain ground.
  areas = [];
  #floors = [];
  #links = [];
  #closed = [];
  #painted = null;
  #restTimer = 0;

  constructor(canvas, camera) {
    this.canvas = canvas;
    this.camera = camera;
  }

  // `packet` may be null, for no mesh.
  take(packet, down, metre) {
    const polygons = packet ? readPolygons(packet, down) : [];
    this.areas = (packet?.areas ?? []).map((name, i) => ({ name, colour: AREA_COLOURS[i % AREA_COLOURS.length] }));
    this.#links = polygons.filter(({ points }) => points.length === 4);
    this.#floors = polygons.filter(({ points }) => points.length > 4).sort((a, b) => a.height - b.height);
    this.box = new Box();
    const lowest = this.#floors[0]?.height;
    const rise = Math.max(this.#floors.at(-1)?.height - lowest, 5 * metre);
    for (const floor of this.#floors) {
      floor.shade = FLOOR_COLOURS[Math.round(((floor.height - lowest) / rise) * (FLOOR_COLOURS.length - 1))];
      this.box.add(floor.box.left, floor.box.top);
      this.box.add(floor.box.right, floor.box.bottom);
    }
    this.setClosed(this.#closed);
    this.paint();
  }

  setClosed(names) {
    this.#closed = names;
    let changed = false;
    for (const area of this.areas) {
      const isClosed = names.some((name) => name.toLowerCase() === area.name.toLowerCase());
      changed ||= area.isClosed !== undefined && area.isClosed !== isClosed;
      area.isClosed = isClosed;
    }
    if (changed) this.paint();
  }

  followCamera() {
    const { x, y, scale } = this.camera;
    const old = this.#painted;
    if (!old || old.count <= MOST_POLYGONS_A_FRAME) return this.paint();
    const grown = scale / old.scale;
    const [shiftX, shiftY] = [x - old.x * grown, y - old.y * grown];
    this.canvas.style.transform = `translate(${shiftX}px, ${shiftY}px) scale(${grown})`;
    clearTimeout(this.#restTimer);
    old.stretchedAt ??= performance.now();
    const isOverdue = performance.now() - old.stretchedAt > LONGEST_STRETCH_MS;
    this.#restTimer = setTimeout(() => this.paint(), isOverdue ? 0 : REST_MS);
  }

  paint() {
    const { x, y, scale, width, height } = this.camera;
    const pen = clearCanvas(this.canvas, this.camera);
    const [left, top, right, bottom] = [-x, -y, width - x, height - y].map((pixels) => pixels / scale);
    const isInView = ({ box }) => box.right > left && box.left < right && box.bottom > top && box.top < bottom;
    const floors = this.#floors.filter(isInView);
    this.#paintFloors(pen, floors);
    for (const link of this.#links.filter(isInView)) this.#paintLink(pen, link);
    this.canvas.style.transform = '';
    this.#painted = { x, y, scale, count: floors.length };
  }

  #trace(pen, points) {
    const { x, y, scale } = this.camera;
    pen.moveTo(points[0] * scale + x, points[1] * scale + y);
    for (let i = 2; i < points.length; i += 2) pen.lineTo(points[i] * scale + x, points[i + 1] * scale + y);
    pen.closePath();
  }

  #paintFloors(pen, floors) {
    const closed = hatching(pen);
    const fillOf = ({ area, shade }) => (this.areas[area].isClosed ? closed : area ? this.areas[area].colour : shade);
    for (let at = 0; at < floors.length; ) {
      const fill = fillOf(floors[at]);
      const end = Math.min(at + POLYGONS_A_PATH, floors.length);
      pen.beginPath();
      while (at < end && fillOf(floors[at]) === fill) this.#trace(pen, floors[at++].points);
      pen.fillStyle = fill;
      pen.fill();
      // Edges would drown small polygons; their own colour closes the seams.
      pen.strokeStyle = fill === closed ? CLOSED_COLOUR : floors.length > MOST_POLYGONS_A_FRAME ? fill : '#8fb0dd1c';
      pen.stroke();
    }
  }

  // A dashed line, with a dot at each end that it leads to.
  #paintLink(pen, { points, area, oneWay }) {
    const { x, y, scale } = this.camera;
    const [fromX, fromY, toX, toY] = points.map((value, i) => value * scale + (i % 2 ? y : x));
    pen.strokeStyle = pen.fillStyle = this.areas[area].isClosed ? CLOSED_COLOUR : '#93a1b5';
    pen.setLineDash([4, 3]);
    pen.beginPath();
    pen.moveTo(fromX, fromY);
    pen.lineTo(toX, toY);
    pen.stroke();
    pen.setLineDash([]);
    pen.fillRect(toX - 2, toY - 2, 4, 4);
    if (!oneWay) pen.fillRect(fromX - 2, fromY - 2, 4, 4);
  }
}
