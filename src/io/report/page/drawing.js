// What is drawn flat, over the solids or in the close-up: the faces of a section, dots and the scale.

// The two parts differ in their hatching too, and what they share is dark and plain.
const SIDES = [{fill: '#8fc1ee', ink: '#1c5a94', color: [0.5, 0.71, 0.92]},
               {fill: '#ffd489', ink: '#8f5a00', color: [1, 0.77, 0.4]}];
const SHARED = '#c8104c', INK = '#232a33', HATCH_STEP = 9;

class Drawing {
  // It clears the canvas, and counts pixels from the middle.
  constructor(canvas, view) {
    fitPixels(canvas);
    Object.assign(this, {view, pen: canvas.getContext('2d'), bound: Math.max(view.width, view.height) / 2 + 8});
    const scale = canvas.height / view.height;
    this.pen.setTransform(scale, 0, 0, scale, canvas.width / 2, canvas.height / 2);
    this.pen.clearRect(-this.bound, -this.bound, 2 * this.bound, 2 * this.bound);
    Object.assign(this.pen, {font: '12px system-ui, sans-serif', lineJoin: 'round', lineCap: 'round'});
  }

  stroke(path, strokeStyle, lineWidth) { Object.assign(this.pen, {strokeStyle, lineWidth}).stroke(path); }

  fill(path, fillStyle, rule) { Object.assign(this.pen, {fillStyle}).fill(path, rule); }

  // Polygons in a plane. They are clipped here, since a canvas has only floats.
  pathOf(polygons, plane) {
    const {view} = this, path = new Path2D(), [left, top] = onScreen(view, plane.point);
    const [u, v] = plane.axes.map(axis => onScreen({...view, centre: [0, 0, 0]}, axis));
    for (const polygon of polygons) {
      const points = clipped(polygon.map(([x, y]) => [left + x * u[0] + y * v[0], top + x * u[1] + y * v[1]]), this.bound);
      [...points, ...points.slice(0, 1)].forEach((point, i) => i ? path.lineTo(...point) : path.moveTo(...point));
    }
    return path;
  }

  within({area, rule}, draw) {
    this.pen.save();
    this.pen.clip(area, rule);
    draw();
    this.pen.restore();
  }

  hatch(slope, color) {
    const lines = new Path2D(), {bound} = this;
    for (let x = -2 * bound; x < 2 * bound; x += HATCH_STEP) {
      lines.moveTo(x - bound, -slope * bound);
      lines.lineTo(x + bound, slope * bound);
    }
    this.stroke(lines, `${color}70`, 1);
  }

  // Everything on the camera's side of the plane is cut away, so nothing can hide these faces.
  section(cuts, plane) {
    const faces = cuts.map(({loops, lines, rule}) => ({area: this.pathOf(loops, plane), sheets: this.pathOf(lines, plane), rule}));
    faces.forEach((face, side) => {
      this.fill(face.area, SIDES[side].fill, face.rule);
      this.within(face, () => this.hatch(side ? 1 : -1, SIDES[side].ink));
    });
    faces.forEach((face, side) => {
      this.stroke(face.area, SIDES[side].ink, 1.25);
      this.stroke(face.sheets, SIDES[side].ink, 2.5);
    });
    if (faces.length < 2) return;
    this.within(faces[0], () => this.fill(faces[1].area, SHARED, faces[1].rule));
    faces.forEach((face, side) => this.within(face, () => this.stroke(faces[1 - side].sheets, SHARED, 3)));
  }

  ring(place) {
    const path = new Path2D();
    path.arc(...onScreen(this.view, place), 13, 0, 2 * Math.PI);
    this.stroke(path, '#fff', 3.5);
    this.stroke(path, INK, 1.5);
  }

  // A full dot for a finding that fails, and a hollow one for any other. They shrink in a crowd.
  dots(findings) {
    const seen = findings.map(own => [own, onScreen(this.view, own.place)])
      .filter(([, at]) => at.every(x => Math.abs(x) < this.bound));
    const radius = clamp(90 / Math.sqrt(seen.length), 1.8, 5);
    for (const [finding, at] of seen.reverse()) {
      const path = new Path2D(), hollow = passes(finding);
      path.arc(...at, radius, 0, 2 * Math.PI);
      this.fill(path, hollow ? '#fff' : SHARED);
      this.stroke(path, hollow ? INK : '#fff', radius / 4);
    }
  }

  scaleBar() {
    const {width, height, pixel} = this.view, most = pixel * Math.min(width / 3, 140), power = 10 ** Math.floor(Math.log10(most));
    const length = power * ([5, 2].find(step => step * power <= most) ?? 1), x = 12 - width / 2, y = height / 2 - 12;
    const bar = new Path2D(`M${x} ${y - 4}v4h${length / pixel}v-4`), text = spell(length);
    Object.assign(this.pen, {fillStyle: '#ffffffe0'})
      .fillRect(x - 6, y - 20, Math.max(length / pixel, this.pen.measureText(text).width + 4) + 12, 26);
    this.stroke(bar, INK, 1.5);
    Object.assign(this.pen, {fillStyle: INK}).fillText(text, x + 4, y - 5);
  }

  // The world's axes, above the scale bar.
  compass() {
    const x = 40 - this.view.width / 2, y = this.view.height / 2 - 72;
    WORLD_AXES.forEach((axis, i) => {
      const [right, down] = onScreen({...this.view, centre: [0, 0, 0], pixel: 1}, axis);
      if (Math.hypot(right, down) < 0.2) return;
      this.stroke(new Path2D(`M${x} ${y}l${20 * right} ${20 * down}`), INK, 1.25);
      Object.assign(this.pen, {fillStyle: INK}).fillText('xyz'[i], x + 28 * right - 3, y + 28 * down + 4);
    });
  }
}
