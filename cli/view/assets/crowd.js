// A world's actors as the map needs them: in columns, grouped by task, and gliding from one answer to the next.

const RECORD_WORDS = 10;
const [POSITION, FORWARD, TASK] = [2, 5, 8];
const NO_AGENT = 0xffffffff;
const LONGEST_GLIDE_MS = 600;
// A longer step is a respawn, not a walk.
const LONGEST_GLIDE_METRES = 15;
// By a task's place among the names that the world has had, which never changes.
const PALETTE = [
  '#5cb3ff', '#ff7a70', '#5fd6a2', '#ffcb57', '#c792ff', '#ff8fd0', '#ff9f4a', '#4fdce8', '#b9dd5a', '#8f9bff',
];

// `place` is -1 beyond the world's first names. The colour then follows from the name alone.
function colourOf(task, place) {
  const hash = () => [...task].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 9973, 0);
  const number = place < 0 ? PALETTE.length + hash() : place;
  return PALETTE[number] ?? `hsl(${(number * 137.5) % 360} 70% ${number % 2 ? 62 : 76}%)`;
}

// Seen from above as `copse nav draw` does: which coordinate runs down the page, and with which sign.
export const downAxis = (up) => (up === 'y' ? { axis: 2, sign: 1 } : { axis: 1, sign: -1 });

export class Box {
  left = Infinity;
  top = Infinity;
  right = -Infinity;
  bottom = -Infinity;

  add(x, y) {
    if (x < this.left) this.left = x;
    if (x > this.right) this.right = x;
    if (y < this.top) this.top = y;
    if (y > this.bottom) this.bottom = y;
  }

  get isEmpty() {
    return this.left > this.right;
  }
}

export class Crowd {
  count = 0;
  metre = 100;
  down = downAxis('z');
  // By task name. A group stays once it has been seen, so that the legend's rows hold still.
  groups = new Map();
  taskless = { name: 'no task', colour: '#93a1b5', members: [] };
  plain = { name: 'no agent', colour: '#f2f5fa', members: [], isPlain: true };
  // Where each is drawn now.
  x = new Float32Array(0);
  y = new Float32Array(0);
  #from = { x: this.x, y: this.y };
  #ids = new BigUint64Array(0);
  #floats;
  #words;
  #tasks = [];
  #taskNames = [];
  #arrived = -Infinity;
  #glideMs = 1;

  get allGroups() {
    return [...this.groups.values(), this.taskless, this.plain];
  }

  groupOf(task) {
    if (!task) return this.taskless;
    if (!this.groups.has(task))
      this.groups.set(task, { name: task, colour: colourOf(task, this.#taskNames.indexOf(task)), members: [] });
    return this.groups.get(task);
  }

  take(packet, now, glides) {
    const before = { ids: this.#ids, x: this.x, y: this.y };
    this.count = packet.count;
    this.metre = packet.unit === 'm' ? 1 : 100;
    this.down = downAxis(packet.up);
    this.#tasks = packet.tasks;
    this.#taskNames = packet.task_names;
    this.#floats = new Float32Array(packet.bytes, packet.offset);
    this.#words = new Uint32Array(packet.bytes, packet.offset);
    const longs = new BigUint64Array(packet.bytes, packet.offset);
    this.#ids = new BigUint64Array(this.count);
    for (let i = 0; i < this.count; i++) this.#ids[i] = longs[(i * RECORD_WORDS) / 2];
    this.#regroup();
    this.#startGlide(glides ? before : { ids: [] });
    this.#glideMs = Math.max(Math.min((now - this.#arrived) * 1.1, LONGEST_GLIDE_MS), 1);
    this.#arrived = now;
  }

  clear() {
    this.count = 0;
    this.#ids = new BigUint64Array(0);
    for (const group of this.allGroups) group.members = [];
  }

  // Updates x and y. Returns whether there is more to come.
  glide(now) {
    const done = Math.min(Math.max((now - this.#arrived) / this.#glideMs, 0), 1);
    const from = this.#from;
    for (let i = 0; i < this.count; i++) {
      this.x[i] = from.x[i] + (this.#across(i, POSITION) - from.x[i]) * done;
      this.y[i] = from.y[i] + (this.#downwards(i, POSITION) - from.y[i]) * done;
    }
    return done < 1;
  }

  heading(i) {
    return Math.atan2(this.#downwards(i, FORWARD), this.#across(i, FORWARD));
  }

  idOf(i) {
    return this.#ids[i].toString();
  }

  indexOf(id) {
    return this.#ids.indexOf(BigInt(id));
  }

  // {tree, task}, or undefined without an agent.
  taskOf(i) {
    return this.#tasks[this.#words[i * RECORD_WORDS + TASK]];
  }

  #across(i, field) {
    return this.#floats[i * RECORD_WORDS + field];
  }

  #downwards(i, field) {
    return this.#floats[i * RECORD_WORDS + field + this.down.axis] * this.down.sign;
  }

  #regroup() {
    const byTask = new Map(this.#tasks.map(({ task }) => [task, []]));
    const lists = this.#tasks.map(({ task }) => byTask.get(task));
    for (const group of this.allGroups) group.members = [];
    for (let i = 0; i < this.count; i++) {
      const task = this.#words[i * RECORD_WORDS + TASK];
      (task === NO_AGENT ? this.plain.members : lists[task]).push(i);
    }
    for (const [task, members] of byTask) this.groupOf(task).members = members;
  }

  #startGlide(before) {
    const from = { x: new Float32Array(this.count), y: new Float32Array(this.count) };
    const farthest = LONGEST_GLIDE_METRES * this.metre;
    let places = null;
    for (let i = 0; i < this.count; i++) {
      let old = i;
      if (before.ids[i] !== this.#ids[i]) {
        places ??= new Map(Array.from(before.ids, (id, place) => [id, place]));
        old = places.get(this.#ids[i]);
      }
      const x = this.#across(i, POSITION);
      const y = this.#downwards(i, POSITION);
      const glides = old !== undefined && Math.abs(before.x[old] - x) + Math.abs(before.y[old] - y) < farthest;
      from.x[i] = glides ? before.x[old] : x;
      from.y[i] = glides ? before.y[old] : y;
    }
    this.#from = from;
    this.x = from.x.slice();
    this.y = from.y.slice();
  }
}
