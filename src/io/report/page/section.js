// Cuts a body with a plane. This is done in doubles, and not by the graphics card, whose floats
// would blur an overlap that is a millionth of the part.
//
// A plane is a `point` and three `axes`, of which the last is its normal. A cut has `loops` around
// the material and `lines` where sheets are cut, both as lists of [x, y] along the first two axes.

// Beyond this many loose ends, each outline is just closed on itself.
const MOST_LOOSE_ENDS = 2000;

// The segments in which triangles cross the plane. Those of a solid run anticlockwise around it.
function crossings({vertices, triangles, solid}, pose, plane) {
  const offset = minus(pose.origin, plane.point);
  const [x, y, height] = plane.axes.map(axis => {
    const [a, b, c] = pose.axes.map(own => dot(own, axis)), shift = dot(offset, axis);
    return v => shift + a * vertices[3 * v] + b * vertices[3 * v + 1] + c * vertices[3 * v + 2];
  });
  const heights = new Float64Array(vertices.length / 3).map((_, v) => height(v));
  // It always starts from below, so two triangles that share an edge share the point to the last bit.
  const crossing = (below, above) => {
    const share = heights[below] / (heights[below] - heights[above]);
    return [x(below) + share * (x(above) - x(below)), y(below) + share * (y(above) - y(below))];
  };
  const found = {solid: [], sheets: []};
  for (let i = 0; i < triangles.length; i += 3) {
    let from, to;
    for (let k = 0; k < 3; k++) {
      const p = triangles[i + k], q = triangles[i + (k + 1) % 3];
      if (heights[p] > 0 && heights[q] <= 0) from = crossing(q, p);
      if (heights[p] <= 0 && heights[q] > 0) to = crossing(p, q);
    }
    if (from) (i < solid ? found.solid : found.sheets).push([from, to]);
  }
  return found;
}

// Joins segments end to start. `eitherWay` also joins them end to end.
function chained(segments, eitherWay) {
  const starting = new Map(), used = new Set(), chains = [];
  for (const segment of segments)
    for (const key of segment.slice(0, eitherWay ? 2 : 1).map(String))
      (starting.get(key) ?? starting.set(key, []).get(key)).push(segment);
  for (const first of segments) {
    if (used.has(first)) continue;
    const chain = [first[0]];
    for (let next = first, key = String(first[0]); next; next = starting.get(key)?.find(own => !used.has(own))) {
      used.add(next);
      chain.push(next[String(next[0]) === key ? 1 : 0]);
      key = String(chain.at(-1));
    }
    chains.push(chain);
  }
  return chains;
}

// Cracks, and the open ends of a swept shape's tubes, leave chains open. Each goes on at the nearest start.
function closedLoops(chains) {
  const apart = (p, q) => Math.hypot(p[0] - q[0], p[1] - q[1]), isOpen = chain => apart(chain[0], chain.at(-1)) > 0;
  const open = new Set(chains.filter(isOpen)), loops = chains.filter(chain => !open.has(chain));
  if (open.size > MOST_LOOSE_ENDS) return chains;
  for (const first of open) {
    const pieces = [];
    let next = first;
    do {
      open.delete(next);
      pieces.push(next);
      next = leastBy([first, ...open], chain => apart(pieces.at(-1).at(-1), chain[0]));
    } while (next !== first);
    loops.push(pieces.flat());
  }
  return loops;
}

// A half-space is cut only within `reach` of `focus`.
function cutBody(body, time, plane, focus, reach) {
  const {solid, sheets} = crossings(body.bestFigure, body.poseNear(time, focus, reach), plane), {oneSided} = body.bestFigure;
  return {loops: closedLoops(chained(solid, oneSided)), lines: sheets, rule: oneSided ? 'evenodd' : 'nonzero'};
}

// The part of a polygon in which neither coordinate exceeds `bound` in size (Sutherland and Hodgman).
function clipped(polygon, bound) {
  for (const [axis, side] of [[0, 1], [0, -1], [1, 1], [1, -1]])
    polygon = polygon.flatMap((q, i, all) => {
      const p = all.at(i - 1), before = side * p[axis] - bound, after = side * q[axis] - bound;
      const kept = after <= 0 ? [q] : [], share = before / (before - after);
      return (before <= 0) === (after <= 0) ? kept : [[p[0] + share * (q[0] - p[0]), p[1] + share * (q[1] - p[1])], ...kept];
    });
  return polygon;
}

function encloses(loops, x, y) {
  let winding = 0;
  for (const loop of loops)
    loop.forEach((q, i) => {
      const p = loop.at(i - 1);
      if ((p[1] <= y) !== (q[1] <= y) && p[0] + (y - p[1]) / (q[1] - p[1]) * (q[0] - p[0]) > x) winding += q[1] > p[1] ? 1 : -1;
    });
  return winding !== 0;
}
