// Text reaches the page only as textContent, so no name can become markup. The server's policy forbids innerHTML.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// Returns whether it changed. Text that is left alone keeps the user's selection.
export function setText(target, text) {
  const changed = target.textContent !== text;
  if (changed) target.textContent = text;
  return changed;
}

// Gives `parent` a child for each item. Children are reused, so that clicks and scrolling survive an update.
export function syncList(parent, items, create, update) {
  while (parent.childElementCount > items.length) parent.lastElementChild.remove();
  items.forEach((item, i) => update(parent.children[i] ?? parent.appendChild(create()), item));
}

export const isPressed = (button) => button.getAttribute('aria-pressed') === 'true';
export const setPressed = (button, pressed) => button.setAttribute('aria-pressed', pressed);

export function onToggle(button, react) {
  button.addEventListener('click', () => {
    setPressed(button, !isPressed(button));
    react(isPressed(button));
  });
}

export const formatCount = (count) => count.toLocaleString('en-US');

export function formatSeconds(seconds) {
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${Math.floor(seconds % 60)} s`;
  return `${formatCount(Math.floor(minutes / 60))} h ${minutes % 60} min`;
}
