// The panel about the selected agent.
import { byId, element, formatSeconds, setText, syncList } from './dom.js';
import { formatNumber, withRoundNumbers } from './numbers.js';
import { TreeView } from './tree.js';

const KIND_LABELS = {
  blocked: 'blocked',
  not_observed: 'true, but not observed',
  failed: 'tried and left',
  pending: 'about to start',
  running: 'running',
  order: 'not its turn',
};

const createPair = () => element('div', 'pair', element('span', 'name'), element('span', 'value'));
const createReason = () => element('div', 'reason', element('b', ''), element('span', 'kind'), element('p', ''));

function fillPair(pair, name, value) {
  setText(pair.firstChild, name);
  return setText(pair.lastChild, value);
}

const withScope = (name, scope) => (scope ? `${name} (${scope})` : name);

function briefly({ type, value, text }) {
  if (Array.isArray(value)) return `[${value.map(formatNumber).join(', ')}]`;
  return type === 'float' && value !== null ? formatNumber(value) : text;
}

function describe({ actor, actor_id: id, tree, group, task, status, seconds }) {
  const doing = task ? `${task} for ${formatSeconds(seconds)}` : '';
  const state = status !== 'running' && status.replace('_', ' ');
  return [actor && `id ${id}`, `tree ${tree}`, group && `group ${group}`, doing, state]
    .filter(Boolean)
    .join(' · ');
}

export class Inspector {
  #panel = byId('inspector');
  #shownId = null;

  constructor(ask) {
    this.tree = new TreeView(ask);
  }

  close() {
    this.#panel.hidden = true;
    this.#shownId = null;
  }

  show(agent, colour) {
    const isSame = agent.actor_id === this.#shownId;
    this.#shownId = agent.actor_id;
    this.#open(agent.actor || agent.actor_id, describe(agent), '');
    byId('agent-colour').style.setProperty('--colour', colour);
    this.tree.prepareFor(agent.tree);
    this.tree.show(agent.outline);
    syncList(byId('keys'), agent.keys.filter(({ name }) => name !== 'SelfActor'), createPair, (pair, key) => {
      pair.title = `${key.name} (${key.type}): ${key.text}`;
      pair.classList.toggle('unset', key.value === null);
      if (fillPair(pair, withScope(key.name, key.shared), briefly(key)) && isSame)
        pair.animate({ background: ['#7fb8ff38', 'transparent'] }, 700);
    });
    const cooldowns = [...agent.cooldowns, ...agent.shared_cooldowns];
    syncList(byId('cooldowns'), cooldowns, createPair, (pair, { tag, scope, seconds }) =>
      fillPair(pair, withScope(tag, scope), `${formatSeconds(seconds)} left`));
  }

  // `node` is the path that was asked about, or ''. `nth` tells the nodes of that path apart; 0 stands for all.
  showReasons(reasons, node, nth) {
    setText(byId('why-heading'), node ? `Why not ${node}?` : 'Why not a higher branch?');
    this.tree.markAsked(node, nth);
    syncList(byId('reasons'), reasons, createReason, (entry, { kind, path, text }) => {
      entry.dataset.kind = kind;
      entry.title = text;
      [path, KIND_LABELS[kind] ?? '', withRoundNumbers(text)].forEach((words, i) => setText(entry.children[i], words));
    });
  }

  // An agent that has gone while it was shown stays, dimmed, as it was last seen.
  showMissing(actor, cause, wasShown) {
    if (!wasShown) {
      this.#shownId = null;
      this.tree.show([]);
      setText(byId('why-heading'), '');
      for (const list of ['keys', 'cooldowns', 'reasons']) byId(list).replaceChildren();
      byId('agent-colour').style.removeProperty('--colour');
    }
    this.#open(wasShown ? byId('agent-name').textContent : actor, '', cause);
  }

  #open(name, about, note) {
    this.#panel.hidden = false;
    this.#panel.classList.toggle('stale', note !== '');
    setText(byId('agent-name'), name);
    setText(byId('agent-about'), about);
    setText(byId('agent-note'), note);
  }
}
