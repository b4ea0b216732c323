// Where the camera starts.

const hasBox = actor => actor.figure.kind !== 'plane' && actor.figure.count > 0;

function boxOf(actor, numbers) {
  if (actor.figure.kind === 'surface') return boxAround(numbers);
  const q = actor.figure.kind === 'ball' ? [0, 0, 0, 1] : numbers.subarray(3);
  return boxAround(cornersOf(actor.figure.box).flatMap(corner => plus(numbers, turned(q, corner))));
}

// What the view should hold: the first frame, and most of what follows. Scenery counts only if it
// is not much larger, and neither does a body that flies far away.
function stageOf(recording) {
  const SAMPLES = 24, boxes = [], scenery = [], moving = recording.duration > 0;
  let first = [];
  for (let i = 0; i <= (moving ? SAMPLES : 0); i++) {
    for (const [actor, numbers] of recording.placings(Math.round(i * (recording.frames.length - 1) / SAMPLES)))
      if (hasBox(actor)) (actor.look === BACKGROUND ? scenery : boxes).push(boxOf(actor, numbers));
    if (i === 0) first = [...boxes];
  }
  const chosen = boxes.length ? boxes : scenery;
  if (!chosen.length) return [[-1, -1, -1], [1, 1, 1]];
  const usual = [0, 1].map(side => [0, 1, 2].map(axis => {
    const sorted = chosen.map(box => box[side][axis]).sort((a, b) => side ? b - a : a - b);
    return sorted[moving ? Math.floor(0.15 * sorted.length) : 0];
  }));
  const core = boxAround([usual, ...first].flat(2)), size = diagonal(core);
  return boxAround([core, ...scenery.filter(own => diagonal(boxAround([core, own].flat(2))) < 1.6 * size)].flat(2));
}

// Tells whether a ray runs into a box, or out through its far side.
function blocks(box, from, way) {
  const spans = way.map((x, axis) => box.map(side => (side[axis] - from[axis]) / x).sort((a, b) => a - b));
  const leaves = Math.min(...spans.map(span => span[1]));
  return leaves > Math.max(0.01 * diagonal(box), ...spans.map(span => span[0]));
}

// The side from which the fewest bodies stand in front of the first findings.
function clearestYaw(recording) {
  const findings = recording.findings.slice(0, 8);
  if (!findings.length) return USUAL_YAW;
  const boxes = [...recording.placings(findings[0].frame)]
    .filter(([actor]) => hasBox(actor) && actor.look !== GHOST).map(own => boxOf(...own));
  const hidden = yaw => findings.flatMap(({line}) =>
    boxes.filter(box => blocks(box, plus(line, line.slice(3), 0.5), [Math.cos(yaw), Math.sin(yaw), 0.45]))).length;
  return [USUAL_YAW, -2.1, 1.05, 2.1, -0.5, -2.65, 0.5, 2.65].map(yaw => [hidden(yaw), yaw])
    .reduce((best, next) => next[0] < best[0] ? next : best)[1];
}
