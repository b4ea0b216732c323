// Vectors, boxes and normals. A box is its lowest corner and its highest.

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

function axesFacing(back) {
  const right = unit(cross([0, 0, 1], back));
  return [right, cross(back, right), back];
}

function boxAround(numbers) {
  const box = [[Infinity, Infinity, Infinity], [-Infinity, -Infinity, -Infinity]];
  numbers.forEach((x, i) => {
    box[0][i % 3] = Math.min(box[0][i % 3], x);
    box[1][i % 3] = Math.max(box[1][i % 3], x);
  });
  return box;
}

const diagonal = box => Math.hypot(...plus(box[1], box[0], -1));
const middleOf = box => times(plus(box[0], box[1]), 0.5);
const cornersOf = box => [0, 1, 2, 3, 4, 5, 6, 7].map(corner => [0, 1, 2].map(axis => box[corner >> axis & 1][axis]));

function areaVectors(points, triangles) {
  const areas = new Float64Array(triangles.length);
  for (let i = 0; i < triangles.length; i += 3) {
    const a = pointAt(points, triangles[i]);
    areas.set(cross(plus(pointAt(points, triangles[i + 1]), a, -1),
                    plus(pointAt(points, triangles[i + 2]), a, -1)), i);
  }
  return areas;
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
