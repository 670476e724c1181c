// The timeline: the world's kept ticks as a slider, with buttons to step, to play, and to jump between decisions.
import { byId, formatCount, isPressed, onToggle, setPressed, setText } from './dom.js';

const [SHORTEST_FRAME_MS, LONGEST_FRAME_MS] = [80, 1000];

export class Timeline {
  #slider = byId('ticks');
  #isDragged = false;
  // The kept range; `first` is null without a past.
  #first = null;
  #last = 0;
  #hasAgent = false;
  // The tick that is held, or else shown.
  #tick = 0;
  #isHeld = false;
  // While it plays: the last frame, as {tick, time, at}.
  #played = null;

  // `go` gets a tick to hold, or null for the present. `jump` gets -1 or 1.
  constructor(go, jump) {
    this.go = go;
    this.#slider.addEventListener('input', () => this.hold(this.#slider.valueAsNumber));
    this.#slider.addEventListener('pointerdown', () => (this.#isDragged = true));
    for (const ending of ['pointerup', 'pointercancel']) window.addEventListener(ending, () => (this.#isDragged = false));
    byId('tick-back').addEventListener('click', () => this.hold(this.#tick - 1));
    byId('tick-forth').addEventListener('click', () => this.hold(this.#tick + 1));
    for (const [id, way] of [['decision-back', -1], ['decision-forth', 1]]) {
      byId(id).addEventListener('click', () => {
        this.stop();
        jump(way, this.#tick);
      });
    }
    onToggle(byId('play'), (plays) => {
      this.#played = null;
      if (plays) go(this.#isHeld && this.#tick < this.#last ? this.#tick + 1 : this.#first);
    });
  }

  get isPlaying() {
    return isPressed(byId('play'));
  }

  stop() {
    setPressed(byId('play'), false);
  }

  // The answer of world.past, or null.
  takePast(past) {
    this.#first = past?.first_tick ?? null;
    this.#last = past?.last_tick ?? 0;
    this.show();
  }

  takeChoice(tick, isHeld, hasAgent) {
    this.#tick = tick;
    this.#isHeld = isHeld;
    this.#hasAgent = hasAgent;
    if (!isHeld) {
      this.#last = tick;
      this.stop();
    }
    this.show();
  }

  // A word about what is going on, or '' for none.
  say(text) {
    setText(byId('time-note'), text);
  }

  // While it plays: the tick after this frame, or null at the present, and the time to wait first. It keeps to the pace of
  // the world's own clock, and leaves ticks out if it must.
  after({ tick, time }) {
    const before = this.#played;
    const at = performance.now();
    this.#played = { tick, time, at };
    const tickMs = before && tick > before.tick ? (1000 * (time - before.time)) / (tick - before.tick) : 0;
    const steps = tickMs > 0 ? Math.max(Math.round(Math.min(at - before.at, LONGEST_FRAME_MS) / tickMs), 1) : 1;
    const rest = Math.min(Math.max(tickMs, SHORTEST_FRAME_MS), LONGEST_FRAME_MS);
    return { next: tick >= this.#last ? null : Math.min(tick + steps, this.#last), rest };
  }

  hold(tick) {
    this.stop();
    this.go(Math.min(Math.max(tick, this.#first), this.#last));
  }

  show() {
    const hasPast = this.#first !== null;
    const slider = this.#slider;
    if (!this.#isDragged) Object.assign(slider, { min: this.#first ?? 0, max: this.#last, value: this.#tick });
    slider.disabled = byId('play').disabled = !hasPast;
    slider.title = hasPast ? `Ticks ${formatCount(this.#first)} to ${formatCount(this.#last)}` : 'This world keeps no past';
    const [canGoBack, canGoForth] = [hasPast && this.#tick > this.#first, hasPast && this.#tick < this.#last];
    byId('tick-back').disabled = !canGoBack;
    byId('tick-forth').disabled = !canGoForth;
    byId('decision-back').disabled = !canGoBack || !this.#hasAgent;
    byId('decision-forth').disabled = !canGoForth || !this.#hasAgent;
  }
}
