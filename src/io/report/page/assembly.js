// The bodies, and where they stand at any time. Every length here is a double, in the world frame.

const LEG_NUMBERS = 17, WORLD_AXES = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

const minus = (a, b) => plus(a, b, -1);
const norm = a => Math.hypot(a[0], a[1], a[2]);
const leastBy = (items, measure) =>
  items.map(item => [measure(item), item]).reduce((best, next) => next[0] < best[0] ? next : best)[1];

// The first `solid` indices of `triangles` bound material. The rest are sheets.
function makeFigure(vertices, triangles, more) {
  const box = vertices.length ? boxAround(vertices) : [[0, 0, 0], [0, 0, 0]];
  const radius = norm(box[0].map((low, i) => Math.max(-low, box[1][i])));
  return {solid: 0, centre: [0, 0, 0], ...more, vertices, triangles, box, radius};
}

// A half-space is drawn as a block of it, under whatever is looked at.
const GROUND = makeFigure(
  Float64Array.from(cornersOf([[-1, -1, -2], [1, 1, 0]]).flat()),
  Uint32Array.from([[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]]
    .flatMap(([a, b, c, d]) => [a, b, c, a, c, d])), {solid: 36});

// Its top alone.
const GROUND_TOP = makeFigure(GROUND.vertices, GROUND.triangles.subarray(6, 12));

// A pose is the `origin` of a figure's vertices, and the `axes` along which they count.
const inWorld = ({origin, axes}, point) =>
  plus(plus(plus(origin, axes[0], point[0]), axes[1], point[1]), axes[2], point[2]);

class Body {
  constructor(name, figure, legs) { Object.assign(this, {name, figure, legs, endless: figure === GROUND}); }

  // In each leg it moves, and turns about a pivot, at constant rates.
  poseAt(time) {
    if (this.posed?.time === time) return this.posed;
    let at = 0;
    while (this.legs[at + LEG_NUMBERS] <= time) at += LEG_NUMBERS;
    const part = (first, count) => [...this.legs.subarray(at + first, at + first + count)];
    const span = time - this.legs[at], rotation = part(4, 4), spin = part(11, 3), pivot = part(14, 3);
    const angle = norm(spin) * span / 2, turn = [...times(unit(spin), Math.sin(angle)), Math.cos(angle)];
    const axes = WORLD_AXES.map(axis => turned(turn, turned(rotation, axis)));
    const origin = plus(plus(part(1, 3), part(8, 3), span), turned(rotation, pivot));
    return this.posed = {time, axes, origin: inWorld({origin, axes}, minus(this.figure.centre, pivot))};
  }

  // As poseAt, but a half-space's block covers all that is within `reach` of `focus`.
  poseNear(time, focus, reach) {
    const pose = this.poseAt(time);
    if (!this.endless) return pose;
    const height = dot(minus(focus, pose.origin), pose.axes[2]), size = reach + Math.max(-height, 0);
    return {origin: plus(focus, pose.axes[2], -height), axes: pose.axes.map(axis => times(axis, size))};
  }

  cornersAt(time) {
    return this.endless ? [] : cornersOf(this.figure.box).map(corner => inWorld(this.poseAt(time), corner));
  }

  // The figure to show when it is one of the chosen pair.
  get bestFigure() { return this.figure.fine ?? this.figure; }

  // The sides of its box.
  get extents() { return this.endless ? [Infinity, Infinity, Infinity] : minus(this.figure.box[1], this.figure.box[0]); }
}

function readBodies(data) {
  const read = own => own ? makeFigure(data.doubles(own.vertices), data.indices(own.triangles), own) : GROUND;
  const figures = data.figures.map(read);
  for (const [body, own] of data.fine) figures[data.bodies[body][1]].fine = read(own);
  const legs = data.doubles(data.legs);
  let end = 0;
  return data.bodies.map(([name, figure, count]) =>
    new Body(name, figures[figure], legs.subarray(end, end += count * LEG_NUMBERS)));
}
