// Requests to `copse view`; cli/view/queries.c is their other side.

class Refusal extends Error {
  constructor(text, status) {
    super(text);
    // The world or agent is not there, as opposed to the daemon.
    this.isMissing = status === 404 || status === 400;
  }
}

// A longer text is no name and no likely path, and would make the server drop the request. Cut, it is still refused.
const MOST_LETTERS = 700;

// Parameters that are undefined are left out.
async function get(name, parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(given.map(([key, value]) => [key, `${value}`.slice(0, MOST_LETTERS)]));
  const response = await fetch(`api/${name}?${query}`).catch(() => {
    throw new Refusal('`copse view` does not answer', 0);
  });
  if (!response.ok) throw new Refusal((await response.text()).trim(), response.status);
  return response;
}

export async function getJson(name, parameters = {}) {
  return (await get(name, parameters)).json();
}

// The header's members, with the rest of `bytes` from `offset` as the records.
export async function getPacket(name, parameters) {
  const bytes = await (await get(name, parameters)).arrayBuffer();
  const size = new DataView(bytes).getUint32(0, true);
  return { ...JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, size))), bytes, offset: 4 + size };
}

// A look into the past may answer with a cursor, and is then asked again. `goesOn` gets each such answer's progress, from
// 0 to 1; if it returns false, the result is null.
export async function untilDone(getter, name, parameters, goesOn = () => true) {
  let answer = await getter(name, parameters);
  while (answer?.cursor)
    answer = goesOn(answer.progress) ? await getter(name, { ...parameters, cursor: answer.cursor }) : null;
  return answer;
}

// Calls `step` again and again, never twice at once; it returns the milliseconds to rest. A hidden tab asks nothing,
// and slow answers lengthen the rest, so that looking takes little of a world's time.
// Returns a function that asks for the next step at once.
export function poll(step) {
  let hurried = true;
  let wake = () => {};
  const hurry = () => {
    hurried = true;
    wake();
  };
  document.addEventListener('visibilitychange', hurry);
  queueMicrotask(async () => {
    for (;;) {
      const began = performance.now();
      hurried = false;
      const rest = document.hidden ? 60000 : await step();
      if (hurried) continue;
      await new Promise((resolve) => {
        wake = resolve;
        setTimeout(resolve, Math.max(rest, Math.min(2 * (performance.now() - began), 3000)));
      });
    }
  });
  return hurry;
}
