// Draws instances of meshes under one sun, with its shadows. Lengths are in the scene's radius.

const PLAIN = 0, BALL = 1, GROUND = 2, CONTOURS = 3, CLOTH = 4, MARK = 5, FACETS = 6;
const INSTANCE_FLOATS = 14, SHADOW_PIXELS = 2048;

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 point;
layout(location = 1) in vec3 normal;
layout(location = 2) in float value;
layout(location = 3) in vec3 position;
layout(location = 4) in vec4 rotation;
layout(location = 5) in vec3 size;
layout(location = 6) in vec4 color;
uniform mat4 projection;
uniform float scale;
out vec3 place, facing, own;
out vec4 tint;
out float field;
vec3 turned(vec3 a) { return a + 2.0 * cross(rotation.xyz, cross(rotation.xyz, a) + rotation.w * a); }
void main() {
  own = point * size * scale;
  place = position * scale + turned(own);
  facing = turned(normal);
  tint = color;
  field = value * scale;
  gl_Position = projection * vec4(place, 1);
}`;

const SHADOW_SHADER = '#version 300 es\nvoid main() {}';

const LIGHT_SHADER = `#version 300 es
precision highp float;
uniform highp sampler2DShadow shadows;
uniform mat4 sunlight;
uniform vec3 eye, sun, target;
uniform float texel, reach;
uniform int style;
in vec3 place, facing, own;
in vec4 tint;
in float field;
out vec4 pixel;
const vec3 SKY = vec3(0.914, 0.929, 0.949);

float lit(vec3 n) {
  vec3 at = (sunlight * vec4(place + 3.0 * texel * n, 1)).xyz * 0.5 + 0.5;
  float sum = 0.0, edge = max(abs(at.x - 0.5), abs(at.y - 0.5));
  for (int i = 0; i < 16; i++) {
    vec2 shift = (vec2(i % 4, i / 4) - 1.5) / ${SHADOW_PIXELS}.0;
    sum += texture(shadows, vec3(at.xy + shift, min(at.z, 1.0) - 3e-4));
  }
  return mix(sum / 16.0, 1.0, smoothstep(0.45, 0.5, edge));
}

float lineAt(float x) {
  float width = fwidth(x);
  return (1.0 - smoothstep(0.0, 1.2 * width, abs(fract(x - 0.5) - 0.5))) * clamp(1.0 - 5.0 * width, 0.0, 1.0);
}

void main() {
  vec3 view = normalize(eye - place), base = tint.rgb;
  vec3 n = normalize(facing + 1e-9);
  vec3 facet = cross(normalize(dFdx(place)), normalize(dFdy(place)));
  if (style == ${FACETS}) n = normalize(facet);
  if (dot(n, facet) < 0.0) n = -n;
  if (style == ${MARK}) { pixel = vec4(base * (0.75 + 0.25 * dot(n, view)), tint.a); return; }
  if (style == ${CONTOURS}) {
    base = mix(vec3(0.99), field < 0.0 ? vec3(0.2, 0.48, 0.78) : vec3(0.95, 0.62, 0.25), 0.25 + 0.75 * min(4.0 * abs(field), 1.0));
    base *= (1.0 - 0.22 * lineAt(25.0 * field)) * mix(0.15, 1.0, smoothstep(0.5, 1.5, abs(field) / (fwidth(field) + 1e-12)));
    pixel = vec4(base * dot(n * n, vec3(0.8, 0.9, 1)), tint.a);
    return;
  }
  if (style == ${BALL} && own.x * own.y * own.z > 0.0) base *= 0.9;
  if ((style == ${CLOTH} || style == ${FACETS}) && !gl_FrontFacing) base = mix(base, vec3(1), 0.45);
  if (style == ${GROUND}) base = mix(base, vec3(1), 0.65) * (1.0 - 0.09 * max(lineAt(4.0 * own.x), lineAt(4.0 * own.y)));
  float direct = max(dot(n, sun), 0.0) * lit(n);
  vec3 light = mix(vec3(0.24, 0.23, 0.23), vec3(0.46, 0.49, 0.54), 0.5 + 0.5 * n.z) +
               0.14 * max(dot(n, view), 0.0) + direct * vec3(0.56, 0.53, 0.47);
  float gloss = style >= ${GROUND} ? 0.0 : 0.28 * direct * pow(max(dot(n, normalize(view + sun)), 0.0), 60.0);
  vec3 shade = pow(pow(base, vec3(2.2)) * light + gloss, vec3(1.0 / 2.2));
  if (style == ${GROUND}) shade = mix(shade, SKY, smoothstep(0.8 * reach, 3.0 * reach, length(place - target)));
  float rim = tint.a < 1.0 ? 0.4 * pow(1.0 - abs(dot(n, view)), 2.0) : 0.0;
  pixel = vec4(shade, tint.a + rim);
}`;

class Renderer {
  constructor(gl) {
    this.gl = gl;
    this.lighting = linkProgram(gl, VERTEX_SHADER, LIGHT_SHADER);
    this.shadowing = linkProgram(gl, VERTEX_SHADER, SHADOW_SHADER);
    this.instances = gl.createBuffer();
    this.depths = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, this.depths);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, SHADOW_PIXELS, SHADOW_PIXELS);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    this.shadowTarget = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadowTarget);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, this.depths, 0);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
  }

  mesh(arrays) {
    const gl = this.gl, mesh = uploadMesh(gl, arrays);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
    [[3, 0], [4, 3], [3, 7], [4, 10]].forEach(([width, offset], i) => {
      gl.enableVertexAttribArray(3 + i);
      gl.vertexAttribPointer(3 + i, width, gl.FLOAT, false, 4 * INSTANCE_FLOATS, 4 * offset);
      gl.vertexAttribDivisor(3 + i, 1);
    });
    return mesh;
  }

  reshape(mesh, points, normals) {
    const gl = this.gl;
    [points, normals].forEach((numbers, location) => {
      gl.bindBuffer(gl.ARRAY_BUFFER, mesh.buffers[location]);
      gl.bufferData(gl.ARRAY_BUFFER, numbers, gl.DYNAMIC_DRAW);
    });
  }

  use(program, projection, scale) {
    const gl = this.gl, place = name => gl.getUniformLocation(program, name);
    gl.useProgram(program);
    gl.uniformMatrix4fv(place('projection'), false, projection);
    gl.uniform1f(place('scale'), scale);
    return place;
  }

  drawAll(batches, style) {
    const gl = this.gl;
    for (const batch of batches) {
      const count = batch.instances.length / INSTANCE_FLOATS, mesh = batch.mesh;
      if (style) gl.uniform1i(style, batch.style);
      gl.bindVertexArray(mesh.array);
      gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
      gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(batch.instances), gl.DYNAMIC_DRAW);
      drawMesh(gl, mesh, gl.TRIANGLES, count);
    }
  }

  // Marks go over everything, since contacts lie between bodies.
  draw(batches, camera, scale) {
    const gl = this.gl, {width, height} = gl.canvas, reach = 0.75 * camera.distance;
    const [right, , back] = camera.axes();
    const sun = unit(plus(plus([0, 0, 1], right, -0.55), unit([back[0], back[1], 0]), 0.3));
    const sunlight = parallel(camera.target, axesFacing(sun), reach);
    const solid = batches.filter(batch => !batch.ghost && batch.style !== MARK);

    gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadowTarget);
    gl.bindTexture(gl.TEXTURE_2D, null);
    gl.viewport(0, 0, SHADOW_PIXELS, SHADOW_PIXELS);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    this.use(this.shadowing, sunlight, scale);
    this.drawAll(solid.filter(batch => batch.style !== GROUND && batch.style !== CONTOURS));

    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.bindTexture(gl.TEXTURE_2D, this.depths);
    gl.viewport(0, 0, width, height);
    gl.clearColor(0.914, 0.929, 0.949, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    const place = this.use(this.lighting, camera.projection(width / height), scale);
    gl.uniformMatrix4fv(place('sunlight'), false, sunlight);
    gl.uniform3fv(place('eye'), camera.eye());
    gl.uniform3fv(place('target'), camera.target);
    gl.uniform3fv(place('sun'), sun);
    gl.uniform1f(place('texel'), 2 * reach / SHADOW_PIXELS);
    gl.uniform1f(place('reach'), reach);
    this.drawAll(solid, place('style'));
    gl.depthMask(false);
    this.drawAll(batches.filter(batch => batch.ghost), place('style'));
    gl.depthMask(true);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    this.drawAll(batches.filter(batch => batch.style === MARK), place('style'));
  }
}
