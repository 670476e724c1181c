// Joins the parts, and keeps them fed. What is chosen lives in the address, so a link leads to the same agent and tick.
// All parts show one frame, which is one answer of the daemon about one tick.
import { getJson, getPacket, poll, untilDone } from './api.js';
import {
  byId, element, formatCount, formatSeconds, onToggle, setPressed, setText, syncList,
} from './dom.js';
import { Inspector } from './inspector.js';
import { WorldMap } from './map.js';
import { Search } from './search.js';
import { Timeline } from './timeline.js';

const [BUSY_MS, IDLE_MS] = [125, 1000];
// A world counts as ticking for this long after its last tick.
const LIVE_MS = 2500;
// Browsers ignore changes of the address that come more often.
const ADDRESS_MS = 100;
const KEY_BUTTONS = new Map([
  ['Escape', 'close'], [' ', 'freeze'], [',', 'tick-back'], ['.', 'tick-forth'], ['[', 'decision-back'],
  [']', 'decision-forth'], ['p', 'play'], ['l', 'legend-toggle'],
]);

const map = new WorldMap(chooseById);
const inspector = new Inspector((node, nth) => choose({ node, nth: `${nth ?? ''}` }));
const timeline = new Timeline(holdTick, jumpToDecision);
// Replaced whole at each change, so that an answer to an earlier choice can be told and dropped. `nth` tells nodes of one
// path apart, and `tick` is '' for the present.
let chosen = { world: '', nav: '', agent: '', node: '', nth: '', tick: '' };
let worlds = null;
// Of the chosen world and agent: what has been received.
let seen = {};
let addressTimer = 0;
const troubles = new Map();

const isHeld = () => chosen.tick !== '';
const isLive = () => performance.now() - seen.tickedAt < LIVE_MS;
const inWorld = ({ world, tick }) => ({ world, at: tick || undefined });

function writeAddress(how) {
  const address = new URLSearchParams(location.hash.slice(1));
  clearTimeout(addressTimer);
  addressTimer = 0;
  for (const [name, value] of Object.entries(chosen)) {
    if (value) address.set(name, value);
    else address.delete(name);
  }
  if (`#${address}` !== location.hash) history[how](null, '', `#${address}`);
}

function choose(changes, { replaces = false } = {}) {
  takeChoice({ ...chosen, ...changes });
  if (!replaces) writeAddress('pushState');
  else addressTimer ||= setTimeout(() => writeAddress('replaceState'), ADDRESS_MS);
}

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const next = Object.fromEntries(Object.keys(chosen).map((name) => [name, address.get(name) ?? '']));
  for (const name of ['nth', 'tick']) if (!/^\d{1,15}$/.test(next[name])) next[name] = '';
  byId('frame-rate').hidden = !address.has('meter');
  takeChoice(next);
}

function takeChoice(next) {
  const before = chosen;
  chosen = next;
  document.title = chosen.world ? `${chosen.world} · Copse` : 'Copse';
  if (chosen.world !== before.world) forgetWorld('');
  if (chosen.agent !== before.agent) seen.agent = false;
  if (!chosen.agent) closeInspector();
  if (worlds) showWorlds();
  setPressed(byId('freeze'), isHeld());
  timeline.say('');
  showTimeline();
  showPulse();
  hurryFrame();
}

// With null, it follows the present again. Moving a held tick makes no new entry in the browser's history.
function holdTick(tick) {
  choose({ tick: `${tick ?? ''}` }, { replaces: isHeld() && tick !== null });
}

const chooseAgent = (agent) => choose({ agent, node: '', nth: '' });

// The daemon takes a word for a name first. Where another actor is named like this id, a leading zero avoids that one.
async function chooseById(id) {
  const found = await untilDone(getJson, 'search', { ...inWorld(chosen), text: id }).catch(() => null);
  chooseAgent(found?.actors[0]?.actor_id === id ? id : `0${id}`);
}

const showProgress = (share) => timeline.say(`replaying, ${Math.round(100 * share)}%`);

async function jumpToDecision(way, tick) {
  const asked = chosen;
  const range = way < 0 ? { to: tick - 1, limit: 1 } : { from: tick + 1, first: 1 };
  const goesOn = (share) => asked === chosen && (showProgress(share), true);
  try {
    const answer = await untilDone(getJson, 'decisions', { world: asked.world, actor: asked.agent, ...range }, goesOn);
    const decision = answer?.decisions[0];
    if (asked !== chosen) return;
    if (decision?.tick !== undefined) holdTick(decision.tick);
    timeline.say(decision ? `${decision.kind} ${decision.text}` : `no ${way < 0 ? 'earlier' : 'later'} decision`);
  } catch (failure) {
    timeline.say(failure.message);
  }
}

function closeInspector() {
  inspector.close();
  map.setSelected(null);
  setPressed(byId('widen'), false);
  document.body.classList.remove('wide');
}

// Leaves nothing of the last frame on the page, but for the note.
function clearFrame(note) {
  seen = {};
  map.clear();
  setText(byId('figures'), '');
  setText(byId('map-note'), note);
  if (chosen.agent && note) inspector.showMissing(chosen.agent, note, false);
}

function forgetWorld(note) {
  clearFrame(note);
  map.reset();
  timeline.takePast(null);
}

function showOptions(select, names, value) {
  syncList(select, names, () => element('option', ''), (option, name) => setText(option, name));
  if (select.selectedIndex !== names.indexOf(value)) select.selectedIndex = names.indexOf(value);
}

function showWorlds() {
  showOptions(byId('worlds'), worlds.map(({ name }) => name), chosen.world);
  byId('worlds').hidden = !worlds.length;
  if (!worlds.length && !chosen.world)
    setText(byId('map-note'), 'No world yet. One appears here when a game attaches.');
}

function showTimeline() {
  timeline.takeChoice(isHeld() ? Number(chosen.tick) : (seen.tick ?? 0), isHeld(), chosen.agent !== '');
}

function showPulse() {
  const trouble = [...troubles.values()].find(Boolean);
  const held = timeline.isPlaying ? 'playing' : 'frozen';
  const state = trouble ? 'offline' : isHeld() ? held : isLive() ? 'live' : 'idle';
  byId('trouble').hidden = !trouble;
  setText(byId('trouble'), trouble ? `${trouble}. Trying again.` : '');
  byId('pulse').dataset.state = state;
  setText(byId('pulse'), state);
}

async function updatePast() {
  const { world } = chosen;
  try {
    const past = await getJson('past', { world });
    if (world === chosen.world) timeline.takePast(past);
  } catch (failure) {
    if (!failure.isMissing) throw failure;
    if (world === chosen.world) forgetWorld(failure.message);
  }
}

async function updateWorlds() {
  ({ worlds } = await getJson('worlds'));
  const first = worlds.find(({ driver }) => driver) ?? worlds[0];
  if (first && !chosen.world) choose({ world: first.name }, { replaces: true });
  showWorlds();
  if (chosen.world) await updatePast();
  return IDLE_MS;
}

async function updateMesh({ world, nav: wanted }, { navs, revision }) {
  const nav = navs.includes(wanted) ? wanted : navs[0];
  const version = JSON.stringify([nav, revision, map.crowd.down, map.crowd.metre]);
  showOptions(byId('navs'), navs, nav);
  byId('navs').hidden = navs.length < 2;
  if (version === seen.mesh) return;
  // A world that has not ticked since a push has chosen its meshes from the coming revision.
  const getMesh = () => getPacket('mesh', { world, nav, revision }).catch(() => getPacket('mesh', { world, nav }));
  const packet = nav ? await getMesh() : null;
  if (world !== chosen.world) return;
  seen.mesh = version;
  map.takeMesh(packet);
}

function showFigures({ tick, first_tick: first, time, actors, count }) {
  const agents = count - map.crowd.plain.members.length;
  const part = count < actors ? ` among the first ${formatCount(count)} of ${formatCount(actors)} actors` : '';
  const crowd = `${formatCount(agents)} ${agents === 1 ? 'agent' : 'agents'}${part}`;
  const ticks = first === undefined ? 'tick' : `ticks ${formatCount(first)} to`;
  setText(byId('figures'), `${crowd} · ${ticks} ${formatCount(tick)} · ${formatSeconds(time)}`);
  setText(byId('map-note'), count ? '' : 'This world has no actors.');
}

// The keys that point somewhere on the map.
function placesOf({ keys }) {
  return keys.flatMap(({ name, type, value, actor_id: id }) => {
    if (value === null || name === 'SelfActor') return [];
    if (type === 'vector') return [{ name, position: value }];
    return id ? [{ name, id }] : [];
  });
}

function showAgent({ agent, body, why, query }, asked) {
  const mark = body && { id: body.actor_id, label: body.actor || body.actor_id, places: [], senses: [], items: [] };
  if (agent.refusal) {
    // One that has gone stays, dimmed, only while the page follows the present.
    inspector.showMissing(mark?.label ?? asked.agent, agent.refusal, seen.agent && !asked.tick);
    map.setSelected(mark ?? null);
    return;
  }
  const items = (query?.options ?? []).flatMap((option) => option.items);
  const reasons = why?.refusal ? [{ kind: 'agent', path: asked.node, text: why.refusal }] : (why ?? agent).reasons;
  inspector.show(agent, map.crowd.groupOf(agent.task).colour);
  inspector.showReasons(reasons, asked.node, Number(asked.nth));
  map.setSelected({ ...mark, places: placesOf(agent), senses: agent.senses, items });
  seen.agent = true;
}

// Null if the choice has changed meanwhile.
async function fetchFrame(asked) {
  const about = { world: asked.world, actor: asked.agent || undefined, node: asked.node, nth: asked.nth || undefined };
  const goesOn = (share) => asked === chosen && (showProgress(share), true);
  const frameAt = (at) => untilDone(getPacket, 'frame', { ...about, at }, goesOn);
  if (asked.tick) {
    return frameAt(asked.tick).catch(async (failure) => {
      // A world without a past can still show the tick at which it stands.
      const present = failure.isMissing && (await frameAt(undefined));
      if (`${present.tick}` === asked.tick && present.first_tick === undefined) return present;
      throw failure;
    });
  }
  // A large world may tick while it is looked at. Then a second try, or else its past, gives one tick.
  let frame = await frameAt(undefined);
  if (frame.first_tick !== undefined) frame = await frameAt(undefined);
  return frame.first_tick === undefined ? frame : frameAt(frame.tick).catch(() => frame);
}

async function showFrame(frame, asked) {
  if (!asked.tick && seen.tick !== undefined && seen.tick !== frame.tick) seen.tickedAt = performance.now();
  Object.assign(seen, { tick: frame.tick, choice: asked });
  map.takeActors(frame, !asked.tick || timeline.isPlaying);
  showFigures(frame);
  if (asked.agent) showAgent(frame, asked);
  if (byId('time-note').textContent.startsWith('replaying')) timeline.say('');
  showTimeline();
  await updateMesh(asked, frame);
}

function showRefusal(message, asked) {
  timeline.stop();
  if (`${seen.tick}` !== asked.tick) {
    clearFrame(message);
  } else if (asked.agent) {
    inspector.showMissing(asked.agent, message, false);
    map.setSelected(null);
  }
}

// While a tick is dragged along, an answer for an earlier one is still worth showing.
const isSameButForTick = (a, b) => Object.keys(a).every((name) => name === 'tick' || a[name] === b[name]);

async function updateFrame() {
  const isShown = () => isHeld() && seen.choice === chosen;
  if (isShown() && timeline.isPlaying) holdTick(seen.next);
  const asked = chosen;
  if (!asked.world || isShown()) return IDLE_MS;
  try {
    const isFirst = seen.tick === undefined;
    const frame = await fetchFrame(asked);
    if (!frame || (asked !== chosen && !(asked.tick && isHeld() && isSameButForTick(asked, chosen)))) return 0;
    await showFrame(frame, asked);
    if (isFirst) hurryWorlds();
    if (!timeline.isPlaying) return isFirst || isLive() ? BUSY_MS : IDLE_MS;
    const { next, rest } = timeline.after(frame);
    seen.next = next;
    // The step that chose this tick has asked for a hurry, so the rest is taken here.
    await new Promise((resolve) => setTimeout(resolve, rest));
    return 0;
  } catch (failure) {
    if (!failure.isMissing) throw failure;
    if (asked === chosen) showRefusal(failure.message, asked);
    return IDLE_MS;
  }
}

function keepUpdating(update) {
  return poll(async () => {
    let rest = IDLE_MS;
    try {
      rest = await update();
      troubles.delete(update);
    } catch (failure) {
      troubles.set(update, failure.message);
    }
    showPulse();
    return rest;
  });
}

const hurryWorlds = keepUpdating(updateWorlds);
const hurryFrame = keepUpdating(updateFrame);

new Search(
  (text) => untilDone(getJson, 'search', { ...inWorld(chosen), text }),
  (found) => (found.actor_id && !found.actor ? chooseById(found.actor_id) : chooseAgent(found.actor ?? found)),
);
byId('worlds').addEventListener('change', ({ target }) =>
  choose({ world: target.selectedOptions[0].textContent, nav: '', agent: '', node: '', nth: '', tick: '' }));
byId('navs').addEventListener('change', ({ target }) => choose({ nav: target.selectedOptions[0].textContent }));
byId('close').addEventListener('click', () => chooseAgent(''));
byId('freeze').addEventListener('click', () => holdTick(isHeld() ? null : seen.tick));
onToggle(byId('follow'), () => map.redraw());
onToggle(byId('widen'), (isWide) => document.body.classList.toggle('wide', isWide));
// A button that was clicked with a pointer gives its focus up, or Space would press it again.
document.addEventListener('click', ({ detail, target }) => detail && target.closest('button')?.blur());
document.addEventListener('keydown', (event) => {
  const { key, target } = event;
  if (target.matches('#search, select') || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === '/') byId('search').select();
  else if (key === 'n' || key === 'N') map.selectNext(key === 'n' ? 1 : -1);
  else if (KEY_BUTTONS.has(key) && !(key === ' ' && target.matches('button'))) byId(KEY_BUTTONS.get(key)).click();
  else return;
  event.preventDefault();
});
window.addEventListener('hashchange', readAddress);
readAddress();
