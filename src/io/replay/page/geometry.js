// Vectors, matrices by column, and the triangles that the player makes for itself.

const plus = (a, b, k = 1) => [a[0] + k * b[0], a[1] + k * b[1], a[2] + k * b[2]];
const times = (a, k) => [a[0] * k, a[1] * k, a[2] * k];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) =>
  [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const unit = a => times(a, 1 / (Math.hypot(a[0], a[1], a[2]) || 1));
const pointAt = (numbers, i) => [numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]];
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);

// Quaternions are x y z w.
function turned(q, a) {
  const once = times(cross(q, a), 2);
  return plus(plus(a, once, q[3]), cross(q, once));
}

function turnFromZ(direction) {
  const q = direction[2] < -0.99999 ? [1, 0, 0, 0] : [-direction[1], direction[0], 0, 1 + direction[2]];
  const length = Math.hypot(...q);
  return q.map(x => x / length);
}

function axesFacing(back) {
  const right = unit(cross([0, 0, 1], back));
  return [right, cross(back, right), back];
}

// Each row is a direction and a constant.
const matrixOf = rows => [0, 1, 2, 3].flatMap(column => rows.map(row => row[column]));
const rowAlong = (axis, k, from, shift = 0) => [...times(axis, k), shift - k * dot(axis, from)];

// `shift` moves the picture to the right, in half widths.
function perspective(eye, [right, up, back], zoom, aspect, shift, near, far) {
  const depth = (near + far) / (near - far);
  return matrixOf([
    rowAlong(plus(times(right, zoom / aspect), back, -shift), 1, eye), rowAlong(up, zoom, eye),
    rowAlong(back, depth, eye, 2 * near * far / (near - far)), rowAlong(back, -1, eye)]);
}

function parallel(centre, [right, up, back], half) {
  return matrixOf([
    rowAlong(right, 1 / half, centre), rowAlong(up, 1 / half, centre),
    rowAlong(back, -0.25 / half, centre), [0, 0, 0, 1]]);
}

function areaVectors(points, triangles) {
  const areas = new Float64Array(triangles.length);
  for (let i = 0; i < triangles.length; i += 3) {
    const a = pointAt(points, triangles[i]);
    areas.set(cross(plus(pointAt(points, triangles[i + 1]), a, -1),
                    plus(pointAt(points, triangles[i + 2]), a, -1)), i);
  }
  return areas;
}

function smoothNormals(points, triangles) {
  const areas = areaVectors(points, triangles), sums = new Float64Array(points.length);
  for (let i = 0; i < triangles.length; i++)
    for (let k = 0; k < 3; k++) sums[3 * triangles[i] + k] += areas[i - i % 3 + k];
  const normals = new Float32Array(points.length);
  for (let v = 0; 3 * v < points.length; v++) normals.set(unit(pointAt(sums, v)), 3 * v);
  return normals;
}

// Gives each corner its own vertex, with a normal that leaves out the faces beyond a crease.
function creased(points, triangles) {
  const CREASE = Math.cos(0.6), MOST_FACES = 64;
  const areas = areaVectors(points, triangles), faces = Array.from({length: points.length / 3}, () => []);
  triangles.forEach((v, i) => faces[v].length < MOST_FACES && faces[v].push(Math.floor(i / 3)));
  const units = Array.from({length: triangles.length / 3}, (_, face) => unit(pointAt(areas, face)));
  const corners = new Float32Array(3 * triangles.length), normals = new Float32Array(corners.length);
  triangles.forEach((v, i) => {
    const face = Math.floor(i / 3);
    let sum = times(pointAt(areas, face), 1e-3);
    for (const other of faces[v])
      if (dot(units[face], units[other]) > CREASE) sum = plus(sum, pointAt(areas, other));
    corners.set(pointAt(points, v), 3 * i);
    normals.set(unit(sum), 3 * i);
  });
  return {points: corners, normals};
}

// Turns rows of radius and height about the z axis.
function lathe(profile, around) {
  const points = [], triangles = [];
  profile.forEach(([radius, z], row) => {
    for (let i = 0; i < around; i++) {
      const angle = 2 * Math.PI * i / around, a = row * around + i, b = row * around + (i + 1) % around;
      points.push(radius * Math.cos(angle), radius * Math.sin(angle), z);
      if (row > 0) triangles.push(a - around, b - around, b, a - around, b, a);
    }
  });
  return creased(points, triangles);
}

const unitBall = () => lathe(
  Array.from({length: 9}, (_, i) => [Math.sin(i * Math.PI / 8), -Math.cos(i * Math.PI / 8)]), 14);
const unitRod = () => lathe([[1, 0], [1, 1]], 14);
