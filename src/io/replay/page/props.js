// The matrices, by column, and the triangles that the player makes for itself.

function turnFromZ(direction) {
  const q = direction[2] < -0.99999 ? [1, 0, 0, 0] : [-direction[1], direction[0], 0, 1 + direction[2]];
  const length = Math.hypot(...q);
  return q.map(x => x / length);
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

function smoothNormals(points, triangles) {
  const areas = areaVectors(points, triangles), sums = new Float64Array(points.length);
  for (let i = 0; i < triangles.length; i++)
    for (let k = 0; k < 3; k++) sums[3 * triangles[i] + k] += areas[i - i % 3 + k];
  const normals = new Float32Array(points.length);
  for (let v = 0; 3 * v < points.length; v++) normals.set(unit(pointAt(sums, v)), 3 * v);
  return normals;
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
