// The lines that a drawing of a part would show: its creases and its rims.

// Gives two points for each.
function sharpEdges({vertices, triangles}) {
  const CREASE = Math.cos(0.5), count = vertices.length / 3, firsts = new Map(), open = new Map(), ends = [];
  const welded = Uint32Array.from({length: count}, (_, v) => {
    const key = String(pointAt(vertices, v));
    return firsts.get(key) ?? firsts.set(key, v).get(key);
  });
  const areas = areaVectors(vertices, triangles), normalOf = face => unit(pointAt(areas, face));
  for (let face = 0; 3 * face < triangles.length; face++) {
    const corners = pointAt(triangles, face).map(v => welded[v]);
    if (new Set(corners).size < 3) continue;
    corners.forEach((p, k) => {
      const q = corners[(k + 1) % 3], key = Math.min(p, q) * count + Math.max(p, q), other = open.get(key);
      if (!open.delete(key)) open.set(key, face);
      else if (Math.abs(dot(normalOf(face), normalOf(other))) < CREASE) ends.push(p, q);
    });
  }
  for (const key of open.keys()) ends.push(Math.floor(key / count), key % count);
  return Float32Array.from(ends.flatMap(v => pointAt(vertices, v)));
}
