// The search field. It lists the actors whose name has the text in it; arrows choose among them, and Enter opens one.
import { byId, element, formatCount, setText, syncList } from './dom.js';

export class Search {
  #field = byId('search');
  #list = byId('found');
  #found = [];
  #marked = 0;
  // The last search, and the text that it is for.
  #asked = { text: '', done: Promise.resolve() };

  // `find` takes a text and gives the answer of actor.search. `open` gets an actor of that, or else the text.
  constructor(find, open) {
    this.find = find;
    this.open = open;
    this.#field.addEventListener('input', () => this.ask());
    this.#field.addEventListener('keydown', (event) => this.key(event));
    this.#field.addEventListener('blur', () => this.show(null));
    // Before the field loses its focus, which closes the list.
    this.#list.addEventListener('mousedown', (event) => {
      event.preventDefault();
      const index = [...this.#list.children].indexOf(event.target.closest('[role=option]'));
      if (index >= 0) this.take(this.#found[index]);
    });
  }

  ask() {
    const asked = { text: this.#field.value.trim() };
    this.#asked = asked;
    asked.done = (asked.text ? this.find(asked.text).catch(() => null) : Promise.resolve(null)).then((answer) => {
      if (asked === this.#asked && document.activeElement === this.#field) this.show(answer);
    });
  }

  show(answer) {
    this.#found = answer?.actors ?? [];
    this.#list.hidden = !answer;
    this.#field.setAttribute('aria-expanded', Boolean(answer));
    this.#list.dataset.more = answer?.matched > this.#found.length ? `of ${formatCount(answer.matched)}` : '';
    const create = () => element('div', 'pair', element('span', 'name'), element('span', 'about'));
    syncList(this.#list, this.#found, create, (row, { actor, actor_id: id, tree }) => {
      row.role = 'option';
      row.id = `found-${id}`;
      setText(row.firstChild, actor || id);
      setText(row.lastChild, tree ?? 'no agent');
    });
    this.mark(0);
  }

  mark(index) {
    this.#marked = Math.max(Math.min(index, this.#found.length - 1), 0);
    [...this.#list.children].forEach((row, i) => row.setAttribute('aria-selected', i === this.#marked));
    const row = this.#list.children[this.#marked];
    row?.scrollIntoView({ block: 'nearest' });
    this.#field.setAttribute('aria-activedescendant', row?.id ?? '');
  }

  // The page's keys work again afterwards.
  take(actor) {
    this.#field.blur();
    this.open(actor);
  }

  async enter() {
    if (this.#list.hidden || this.#asked.text !== this.#field.value.trim()) this.ask();
    await this.#asked.done;
    this.take(this.#found[this.#marked] ?? this.#field.value.trim());
  }

  key(event) {
    if (event.isComposing) return;
    if (event.key === 'Enter') this.enter();
    else if (event.key === 'Escape') this.#field.blur();
    else if (event.key === 'ArrowDown') this.mark(this.#marked + 1);
    else if (event.key === 'ArrowUp') this.mark(this.#marked - 1);
    else return;
    event.preventDefault();
  }
}
