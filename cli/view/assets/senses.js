// What the selected agent perceives: its cones, whom it remembers, and the items of a query by their scores.
const [SEEN, REMEMBERED, DROPPED] = ['#ffd866', '#b99cff', '#7b8798'];
// A longer radius is slow to draw, and its rim is off the canvas anyway.
const MOST_PIXELS = 8000;

function paintCone(pen, [x, y], heading, radius, halfAngle) {
  pen.beginPath();
  if (halfAngle < Math.PI) pen.moveTo(x, y);
  pen.arc(x, y, Math.min(radius, MOST_PIXELS), heading - halfAngle, heading + halfAngle);
  pen.closePath();
  Object.assign(pen, { fillStyle: `${SEEN}14`, strokeStyle: `${SEEN}66`, lineWidth: 1 });
  pen.fill();
  pen.stroke();
}

function traceDot(pen, [x, y], radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

// `toScreen` takes a point of the world. A remembered actor is ringed where it was last sensed.
export function paintSenses(pen, senses, { place, heading, scale, toScreen }) {
  for (const sense of senses.filter(({ active }) => active)) {
    paintCone(pen, place, heading, sense.range * scale, (sense.half_angle * Math.PI) / 180);
    for (const { place: last, seen, chosen } of sense.memory) {
      Object.assign(pen, { strokeStyle: seen ? SEEN : REMEMBERED, lineWidth: chosen ? 3 : 1.5 });
      traceDot(pen, toScreen(last), 10);
      pen.stroke();
    }
  }
}

// From red for a score of 0 to green for the best. Dropped items are small and grey, and the pick is ringed.
export function paintItems(pen, items, toScreen) {
  const best = Math.max(...items.map(({ score }) => score ?? 0));
  for (const { place, score, picked } of items) {
    pen.fillStyle = score === null ? DROPPED : `hsl(${best ? (120 * score) / best : 120} 80% 55%)`;
    traceDot(pen, toScreen(place), score === null ? 2 : 4.5);
    pen.fill();
    if (!picked) continue;
    Object.assign(pen, { strokeStyle: '#fff', lineWidth: 2 });
    traceDot(pen, toScreen(place), 8);
    pen.stroke();
  }
}
