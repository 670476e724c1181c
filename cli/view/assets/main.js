// Joins the parts, and keeps them fed. What is chosen lives in the address, so a link leads to the same agent.
import { getJson, getPacket, poll } from './api.js';
import {
  byId, element, formatCount, formatSeconds, isPressed, onToggle, setPressed, setText, syncList,
} from './dom.js';
import { Inspector } from './inspector.js';
import { WorldMap } from './map.js';

const [BUSY_MS, IDLE_MS] = [125, 1000];
// A world counts as ticking for this long after its last tick.
const LIVE_MS = 2500;

const map = new WorldMap(chooseById);
const inspector = new Inspector((node) => choose({ node }));
// Replaced whole at each change, so that an answer to an earlier choice can be told and dropped.
let chosen = { world: '', nav: '', agent: '', node: '' };
let worlds = null;
// Of the chosen world and agent: what has been received.
let seen = {};
const troubles = new Map();

const isFrozen = () => isPressed(byId('freeze'));
const isLive = () => performance.now() - seen.tickedAt < LIVE_MS;

function choose(changes, { replaces = false } = {}) {
  const address = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of Object.entries(changes)) {
    if (value) address.set(name, value);
    else address.delete(name);
  }
  if (`#${address}` !== location.hash) history[replaces ? 'replaceState' : 'pushState'](null, '', `#${address}`);
  readAddress();
}

// The daemon takes a word for a name first. Where another actor is named like this id, a leading zero avoids that one.
async function chooseById(id) {
  const found = await getJson('agent', { world: chosen.world, actor: id }).catch(() => null);
  choose({ agent: found?.actor_id === id ? id : `0${id}`, node: '' });
}

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const before = chosen;
  chosen = Object.fromEntries(Object.keys(before).map((name) => [name, address.get(name) ?? '']));
  byId('frame-rate').hidden = !address.has('meter');
  document.title = chosen.world ? `${chosen.world} · Copse` : 'Copse';
  if (chosen.world !== before.world) {
    seen = {};
    map.reset();
    setText(byId('figures'), '');
    setPressed(byId('freeze'), false);
  }
  if (chosen.agent !== before.agent) seen.agent = false;
  if (!chosen.agent) closeInspector();
  if (worlds) showWorlds();
  seen.choice = null;
  hurryMap();
  hurryAgent();
}

function closeInspector() {
  inspector.close();
  map.setSelected(null);
  setPressed(byId('widen'), false);
  document.body.classList.remove('wide');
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

function showPulse() {
  const trouble = [...troubles.values()].find(Boolean);
  const state = trouble ? 'offline' : isFrozen() ? 'frozen' : isLive() ? 'live' : 'idle';
  byId('trouble').hidden = !trouble;
  setText(byId('trouble'), trouble ? `${trouble}. Trying again.` : '');
  byId('pulse').dataset.state = state;
  setText(byId('pulse'), state);
}

async function updateWorlds() {
  const isFirst = !worlds;
  ({ worlds } = await getJson('worlds'));
  if (isFirst) hurryMap();
  const first = worlds.find(({ driver }) => driver) ?? worlds[0];
  if (first && !chosen.world) choose({ world: first.name }, { replaces: true });
  showWorlds();
  return IDLE_MS;
}

async function updateMesh({ world, nav: wanted }, navs) {
  const nav = navs.includes(wanted) ? wanted : navs[0];
  const revision = worlds.find(({ name }) => name === world)?.revision;
  const version = JSON.stringify([nav, revision, map.crowd.down, map.crowd.metre]);
  showOptions(byId('navs'), navs, nav);
  byId('navs').hidden = navs.length < 2;
  if (version === seen.mesh) return;
  const packet = nav ? await getPacket('mesh', { world, nav }) : null;
  if (world !== chosen.world) return;
  seen.mesh = version;
  map.takeMesh(packet);
}

function showFigures({ tick, time, actors, count }) {
  const agents = count - map.crowd.plain.members.length;
  const part = count < actors ? ` among the first ${formatCount(count)} of ${formatCount(actors)} actors` : '';
  const crowd = `${formatCount(agents)} ${agents === 1 ? 'agent' : 'agents'}${part}`;
  setText(byId('figures'), `${crowd} · tick ${formatCount(tick)} · ${formatSeconds(time)}`);
  setText(byId('map-note'), count ? '' : 'This world has no actors.');
}

async function updateMap() {
  const asked = chosen;
  if (!asked.world || !worlds || isFrozen()) return IDLE_MS;
  try {
    const packet = await getPacket('map', { world: asked.world });
    if (asked.world !== chosen.world || isFrozen()) return 0;
    if (seen.tick !== undefined && seen.tick !== packet.tick) seen.tickedAt = performance.now();
    const isFirst = seen.tick === undefined;
    seen.tick = packet.tick;
    map.takeActors(packet);
    showFigures(packet);
    await updateMesh(asked, packet.navs);
    return isFirst || isLive() ? BUSY_MS : IDLE_MS;
  } catch (failure) {
    if (!failure.isMissing) throw failure;
    if (asked === chosen) setText(byId('map-note'), failure.message);
    return IDLE_MS;
  }
}

// The keys that point somewhere on the map.
function placesOf({ keys }) {
  return keys.flatMap(({ name, type, value, actor_id: id }) => {
    if (value === null || name === 'SelfActor') return [];
    if (type === 'vector') return [{ name, position: value }];
    return id ? [{ name, id }] : [];
  });
}

async function reasonsFor({ world, agent: actor, node }) {
  try {
    return (await getJson('why', { world, actor, node })).reasons;
  } catch (failure) {
    if (!failure.isMissing) throw failure;
    return [{ kind: 'agent', path: node, text: failure.message }];
  }
}

// The items of the query that is the chosen node, or else of the first query service that is active.
async function itemsFor({ world, agent: actor, node }, { outline }) {
  const queries = outline.filter(({ type }) => type === 'run_query');
  const query = queries.find(({ name }) => name === node.split('/').at(-1)) ?? queries.find(({ active }) => active);
  if (!query) return [];
  return (await getJson('query', { world, actor, node: query.name })).options.flatMap(({ items }) => items);
}

async function updateAgent() {
  const asked = chosen;
  // While frozen, a new choice is still looked up, once.
  if (!asked.world || !asked.agent || (isFrozen() && seen.choice === asked)) return IDLE_MS;
  try {
    const agent = await getJson('agent', { world: asked.world, actor: asked.agent });
    const reasons = asked.node ? await reasonsFor(asked) : agent.reasons;
    const items = await itemsFor(asked, agent);
    if (asked !== chosen || (isFrozen() && seen.choice === asked)) return 0;
    if (!isFrozen() || !seen.agent) {
      inspector.show(agent, map.crowd.groupOf(agent.task).colour);
      const { actor_id: id, senses } = agent;
      map.setSelected({ id, label: agent.actor || id, places: placesOf(agent), senses, items });
    }
    inspector.showReasons(reasons, asked.node);
    Object.assign(seen, { agent: true, choice: asked });
    return isLive() ? BUSY_MS : IDLE_MS;
  } catch (failure) {
    if (!failure.isMissing) throw failure;
    if (asked !== chosen) return 0;
    inspector.showMissing(asked.agent, failure.message, seen.agent);
    map.setSelected(null);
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

keepUpdating(updateWorlds);
const hurryMap = keepUpdating(updateMap);
const hurryAgent = keepUpdating(updateAgent);

byId('worlds').addEventListener('change', ({ target }) =>
  choose({ world: target.selectedOptions[0].textContent, nav: '', agent: '', node: '' }));
byId('navs').addEventListener('change', ({ target }) => choose({ nav: target.selectedOptions[0].textContent }));
byId('search').addEventListener('keydown', ({ key, target }) => {
  if (key === 'Enter') choose({ agent: target.value.trim(), node: '' });
});
byId('close').addEventListener('click', () => choose({ agent: '', node: '' }));
onToggle(byId('follow'), () => map.redraw());
onToggle(byId('widen'), (isWide) => document.body.classList.toggle('wide', isWide));
onToggle(byId('freeze'), () => {
  hurryMap();
  hurryAgent();
});
document.addEventListener('keydown', (event) => {
  if (event.target.matches('input, select')) return;
  if (event.key === 'Escape') byId('close').click();
  else if (event.key === '/') byId('search').select();
  else if (event.key === ' ' && !event.target.matches('button')) byId('freeze').click();
  else return;
  event.preventDefault();
});
window.addEventListener('hashchange', readAddress);
readAddress();
