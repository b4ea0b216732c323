// Programs and meshes in WebGL 2.

function linkProgram(gl, vertices, fragments) {
  const program = gl.createProgram();
  for (const [kind, source] of [[gl.VERTEX_SHADER, vertices], [gl.FRAGMENT_SHADER, fragments]]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  return program;
}

// The first three become attributes 0 to 2. Without `triangles`, the points are taken in their order.
// The mesh is left bound.
function uploadMesh(gl, {points, normals, values, triangles}) {
  const mesh = {array: gl.createVertexArray(), buffers: [], indexed: Boolean(triangles)};
  mesh.count = triangles ? triangles.length : points.length / 3;
  gl.bindVertexArray(mesh.array);
  [points, normals, values].forEach((numbers, location) => {
    if (!numbers?.length) return;
    gl.bindBuffer(gl.ARRAY_BUFFER, mesh.buffers[location] = gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, numbers, gl.STATIC_DRAW);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, location < 2 ? 3 : 1, gl.FLOAT, false, 0, 0);
  });
  if (triangles) {
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, triangles, gl.STATIC_DRAW);
  }
  return mesh;
}

// The mesh must be bound.
function drawMesh(gl, mesh, mode, instances) {
  if (mesh.indexed) gl.drawElementsInstanced(mode, mesh.count, gl.UNSIGNED_INT, 0, instances);
  else gl.drawArraysInstanced(mode, 0, mesh.count, instances);
}
