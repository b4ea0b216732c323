// Draws bodies with WebGL, one call for all that share a figure. Each pose reaches the card relative to
// the view, so that floats keep their digits however far the assembly is from the origin.
//
// A layer has `items`, each a figure with a pose and a colour, and the opacities of its `faces` and `edges`.

const TEXELS_IN_ROW = 1024, ITEM_FLOATS = 16;
// A step in depth, from -1 to 1, of which the depth buffer can tell a fifth.
const DEPTH_GRAIN = 2e-6;
// Smooth normals and edges take time to find, so a layer with more triangles than this does without.
const MOST_FINE_TRIANGLES = 120000;

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 point;
layout(location = 1) in vec3 normal;
uniform highp sampler2D items;
uniform int first;
uniform vec3 squeeze;
uniform float lift;
out vec3 place, facing;
flat out vec3 tint;
vec4 part(int k) {
  int at = 4 * (first + gl_InstanceID) + k;
  return texelFetch(items, ivec2(at % ${TEXELS_IN_ROW}, at / ${TEXELS_IN_ROW}), 0);
}
void main() {
  mat3x4 rows = mat3x4(part(0), part(1), part(2));
  place = vec4(point, 1) * rows;
  facing = normal == vec3(0) ? normal : normalize(vec4(normal, 0) * rows);
  tint = part(3).rgb;
  gl_Position = vec4(place * squeeze - vec3(0, 0, lift), 1);
}`;

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform vec4 knife;
uniform float opacity, fade;
uniform bool lines;
in vec3 place, facing;
flat in vec3 tint;
out vec4 pixel;
void main() {
  vec3 facet = cross(normalize(dFdx(place)), normalize(dFdy(place)));
  float alpha = opacity * (1.0 - smoothstep(0.3, 1.0, fade * abs(place.z)));
  if (dot(knife, vec4(place, 1)) > 0.0 || alpha <= 0.0) discard;
  vec3 n = normalize(facing == vec3(0) ? facet : facing);
  if (dot(n, facet) < 0.0) n = -n;
  float light = 0.8 + 0.06 * n.z + 0.2 * dot(n, vec3(-0.35, 0.75, 0.56));
  pixel = vec4(tint * (lines ? 0.5 : light), 1) * alpha;
}`;

class Solids {
  constructor(gl) {
    Object.assign(this, {gl, program: linkProgram(gl, VERTEX_SHADER, FRAGMENT_SHADER), meshes: new Map()});
    gl.useProgram(this.program);
    this.uniforms = Object.fromEntries(['first', 'squeeze', 'lift', 'knife', 'opacity', 'fade', 'lines']
      .map(name => [name, gl.getUniformLocation(this.program, name)]));
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.depthFunc(gl.LEQUAL);
  }

  // `form` is 'plain', 'smooth' or 'edges'.
  mesh(figure, form) {
    const made = this.meshes.get(figure) ?? this.meshes.set(figure, {}).get(figure), {vertices, triangles} = figure;
    return made[form] ??= uploadMesh(this.gl, form === 'smooth' ? creased(vertices, triangles)
      : form === 'edges' ? {points: sharpEdges(figure)} : {points: Float32Array.from(vertices), triangles});
  }

  // Sends the items, in units of half the view's height. Gives the first and the count for each figure.
  upload(items, view) {
    const gl = this.gl, scale = 2 / (view.pixel * view.height), groups = new Map();
    for (const item of items) (groups.get(item.figure) ?? groups.set(item.figure, []).get(item.figure)).push(item);
    const rows = Math.ceil(4 * items.length / TEXELS_IN_ROW), numbers = new Float32Array(4 * TEXELS_IN_ROW * rows);
    let at = 0;
    const runs = [...groups].map(([figure, own]) => {
      const first = at / ITEM_FLOATS;
      for (const {pose, color} of own) {
        const columns = [...pose.axes, minus(pose.origin, view.centre)];
        for (const axis of view.axes) for (const column of columns) numbers[at++] = scale * dot(axis, column);
        numbers.set(color, at);
        at += 4;
      }
      return {figure, first, count: own.length};
    });
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, TEXELS_IN_ROW, rows, 0, gl.RGBA, gl.FLOAT, numbers);
    return runs;
  }

  drawRuns(runs, form, opacity, knife) {
    const {gl, uniforms} = this;
    gl.uniform1f(uniforms.opacity, opacity);
    gl.uniform1i(uniforms.lines, form === 'edges');
    gl.uniform4fv(uniforms.knife, knife);
    gl.depthMask(opacity === 1);
    for (const {figure, first, count} of runs) {
      const mesh = this.mesh(figure, form);
      gl.bindVertexArray(mesh.array);
      gl.uniform1i(uniforms.first, first);
      drawMesh(gl, mesh, form === 'edges' ? gl.LINES : gl.TRIANGLES, count);
    }
  }

  // `depth` bounds how far from the view's centre anything is drawn. With a `plane`, what lies on the
  // camera's side of it is cut away. A layer may `fade` out at that distance from the centre, and keep
  // faint `phantom` edges where it is cut away. Edges and later layers are lifted a little towards
  // the camera, so that they win where they coincide with a face.
  draw(layers, view, depth, plane) {
    const {gl, uniforms} = this, half = view.pixel * view.height / 2, WHOLE = [0, 0, 0, -1];
    let knife = WHOLE;
    if (plane) {
      const normal = times(plane.axes[2], dot(plane.axes[2], view.axes[2]) < 0 ? -1 : 1);
      knife = [...view.axes.map(axis => dot(axis, normal)), dot(minus(view.centre, plane.point), normal) / half];
    }
    fitPixels(gl.canvas);
    gl.viewport(0, 0, gl.canvas.width, gl.canvas.height);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniform3f(uniforms.squeeze, view.height / view.width, 1, -half / depth);
    layers.forEach(({items, faces, edges, fade, phantom}, index) => {
      if (!items.length) return;
      const runs = this.upload(items, view);
      const fine = runs.reduce((sum, run) => sum + run.figure.triangles.length / 3, 0) <= MOST_FINE_TRIANGLES;
      gl.uniform1f(uniforms.fade, fade ? half / fade : 0);
      const lift = pixels => gl.uniform1f(uniforms.lift, pixels * Math.max(view.pixel / depth, DEPTH_GRAIN));
      lift(0.2 * index);
      this.drawRuns(runs, fine && faces === 1 ? 'smooth' : 'plain', faces, knife);
      lift(0.2 * index + 1.5);
      if (fine && edges) this.drawRuns(runs, 'edges', edges, knife);
      if (fine && phantom && plane) this.drawRuns(runs, 'edges', phantom, knife.map(x => -x));
    });
  }
}
