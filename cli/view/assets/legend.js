// What the map's colours mean. Clicking tasks picks them out on the map.
import { byId, element, formatCount, setPressed, setText, syncList } from './dom.js';

function createEntry(tag) {
  return element(tag, 'entry', element('i', 'dot'), element('span', 'name'), element('span', 'count'));
}

function fillEntry(entry, { name, colour }, count) {
  entry.style.setProperty('--colour', colour);
  entry.title = name;
  setText(entry.children[1], name);
  setText(entry.children[2], count);
}

// On a smaller map it would hide the middle, where the followed agent is, so there it starts closed.
const NARROW = matchMedia('(max-width: 600px)');

function setOpen(isOpen) {
  byId('legend').classList.toggle('closed', !isOpen);
  byId('legend-toggle').setAttribute('aria-expanded', isOpen);
}

export class Legend {
  #picked = new Set();
  #groups = [];

  constructor(changed) {
    setOpen(!NARROW.matches);
    NARROW.addEventListener('change', () => setOpen(!NARROW.matches));
    byId('legend-toggle').addEventListener('click', () => setOpen(byId('legend').classList.contains('closed')));
    byId('legend-tasks').addEventListener('click', (event) => {
      const group = this.#groups[[...event.currentTarget.children].indexOf(event.target.closest('.entry'))];
      if (!group) return;
      if (!this.#picked.delete(group)) this.#picked.add(group);
      changed();
    });
  }

  reset() {
    this.#picked.clear();
    this.#groups = [];
  }

  isMuted(group) {
    return this.#picked.size > 0 && !this.#picked.has(group);
  }

  show(crowd, areas) {
    const others = [crowd.taskless, crowd.plain].filter((each) => each.members.length || this.#groups.includes(each));
    this.#groups = [...[...crowd.groups.values()].sort((a, b) => a.name.localeCompare(b.name)), ...others];
    syncList(byId('legend-tasks'), this.#groups, () => createEntry('button'), (entry, group) => {
      fillEntry(entry, group, formatCount(group.members.length));
      entry.style.setProperty('--share', `${(100 * group.members.length) / (crowd.count || 1)}%`);
      entry.classList.toggle('muted', this.isMuted(group) || !group.members.length);
      entry.classList.toggle('plain', group === crowd.plain);
      setPressed(entry, this.#picked.has(group));
    });
    syncList(byId('legend-areas'), areas.slice(1), () => createEntry('div'), (entry, area) => {
      fillEntry(entry, area.isClosed ? { ...area, colour: 'var(--bad)' } : area, area.isClosed ? 'closed' : 'open');
      entry.classList.toggle('closed', area.isClosed);
    });
    byId('legend').hidden = !this.#groups.length && areas.length < 2;
  }
}
