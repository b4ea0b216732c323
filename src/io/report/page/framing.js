// How to look at a finding: from how near, and through which plane.

// About how far the facets of a round shape lie inside it.
function facetError({bestFigure: {facets}, extents}) {
  return facets ? (1 - Math.cos(Math.PI / facets)) * extents.sort(ascending)[1] / 2 : 0;
}

// A long or flat part is judged by its width.
function girthOf(body) {
  const sides = body.extents.sort(ascending);
  return Math.min(0.7 * norm(sides), 3 * sides[1] || Infinity);
}

// Half the heights of two views: `near` shows the parts around the place, and `close` the overlap or gap.
function scalesOf(finding, data) {
  const {kind, figure, bodies, time} = finding, gap = figure > 0 ? figure : 0;
  const sizes = bodies.map(girthOf).filter(size => size > 0 && size < Infinity);
  const near = Math.max(sizes.length ? Math.min(...sizes) : 1, 1.5 * gap);
  if (kind === SELF) return {near, close: Math.min(finding.spread || near, near)};
  if (kind === 'inside') return {near: clamp(Math.max(...sizes), 2 * near, 5 * near), close: 0.8 * near};
  if (kind === 'duplicate') return {near, close: 0.7 * near};
  if (kind === 'through') return {near, close: 0.4 * near};
  // A motion fails as soon as it uses up what is allowed, so its depth tells nothing.
  const length = time > 0 && kind !== CLOSEST ? Math.max(gap > 1e-4 * near ? gap : 0, data.tolerance ?? 0) : Math.abs(figure);
  return {near, close: length ? clamp(5 * length, 1e-9 * near, Math.max(near / 2, gap)) : near / 8};
}

// The plane that contains the finding's normal and, as far as it can, the length of the slimmer part.
function lengthwiseNormal({bodies, normal, place, time}) {
  const body = leastBy(bodies, girthOf), pose = body.poseAt(time), {extents} = body;
  const lengths = extents.map((side, i) => side * [1, 0.999, 1.001][i]); // A tie goes to z, then x.
  const axes = [2, 0, 1].sort((a, b) => ascending(lengths[b], lengths[a])).map(i => pose.axes[i]);
  return unit(axes.map(axis => cross(normal, axis)).find(across => norm(across) > 0.5) ?? axes[1]);
}

function planeThrough(point, normal) {
  const level = Math.abs(normal[2]) > 0.999, right = level ? unit(cross([0, normal[2], 0], normal)) : axesFacing(normal)[0];
  return {point, axes: [right, cross(normal, right), normal]};
}

// How well a plane shows both parts, and above all what they share, within `half` of its point.
function meritOf(plane, {bodies, time}, half) {
  const SAMPLES = 16, counts = [0, 0, 0];
  const cuts = bodies.map(body => cutBody(body, time, plane, plane.point, 2 * half).loops.map(loop => clipped(loop, half)));
  for (let i = 0; i < SAMPLES * SAMPLES; i++) {
    const [x, y] = [i % SAMPLES, Math.floor(i / SAMPLES)].map(k => half * ((2 * k + 1) / SAMPLES - 1));
    const [inA, inB] = cuts.map(loops => encloses(loops, x, y));
    [inA, inB, inA && inB].forEach((inside, k) => { counts[k] += inside ? 1 : 0; });
  }
  return Math.min(counts[0], counts[1]) + 10 * counts[2];
}

// All of a buried part clashes, so a plane through its middle shows the most.
function middlePlane({kind, bodies, time}, normal) {
  const inner = leastBy(bodies, body => norm(body.extents));
  if (kind !== 'inside' && kind !== 'duplicate' || inner.endless) return undefined;
  return planeThrough(inWorld(inner.poseAt(time), middleOf(inner.figure.box)), normal);
}

// `axis` is a choice of the menu. The plane faces the usual camera. A place often lies on a face of a
// part, which a plane through it would only graze; the plane then moves a little into the material, and
// faces away from it.
function planeFor(finding, axis, close) {
  const way = norm(finding.normal) > 0.5 && finding.kind !== 'duplicate' ? finding.normal : [0, 0, 1];
  const along = lengthwiseNormal({...finding, normal: way});
  const given = {along, turned: cross(way, along), across: way}[axis] ?? WORLD_AXES['xyz'.indexOf(axis)];
  const normal = times(given, dot(given, [Math.cos(USUAL_YAW), Math.sin(USUAL_YAW), 1.1]) < 0 ? -1 : 1);
  const middle = middlePlane(finding, normal);
  if (middle && meritOf(middle, finding, close) > 0) return middle;
  const [before, behind] = [1, -1].map(side => planeThrough(plus(finding.place, normal, side * close / 50), times(normal, -side)));
  const [meritBefore, meritBehind] = [before, behind].map(plane => meritOf(plane, finding, close));
  return meritBefore > 2 * meritBehind ? before : meritBehind > 2 * meritBefore ? behind : planeThrough(finding.place, normal);
}

// The angles from which a plane is seen, a little from the side and from above unless `square`.
function anglesFacing({axes: [, , normal]}, square) {
  const pitch = Math.asin(clamp(normal[2], -1, 1)), level = Math.abs(pitch) > 1.5;
  const yaw = level ? -Math.PI / 2 : Math.atan2(normal[1], normal[0]);
  if (square) return {yaw, pitch: clamp(pitch, -1.55, 1.55)};
  return {yaw: yaw + 0.5, pitch: pitch > 0.7 ? pitch - 0.55 : pitch + 0.38};
}
