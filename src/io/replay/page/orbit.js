// A camera that turns about a target, with z up.

const ZOOM = 3.2, BORDER = 1.2;

class Orbit {
  // It starts at `yaw`, with the box `stage` in view.
  constructor(canvas, stage, yaw, changed) {
    Object.assign(this, {canvas, stage, home: middleOf(stage), homeYaw: yaw, shift: 0, pointers: new Map()});
    this.reset();
    const listen = (name, act) => canvas.addEventListener(name, event => {
      if (name !== 'pointerdown') event.preventDefault();
      if (act(event) !== false) changed();
    }, {passive: false});
    listen('pointerdown', event => {
      canvas.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, event);
    });
    for (const name of ['pointerup', 'pointercancel']) listen(name, event => this.pointers.delete(event.pointerId));
    listen('pointermove', event => this.pointers.has(event.pointerId) && this.drag(event));
    listen('wheel', event => this.zoom(Math.exp(clamp(event.deltaY, -100, 100) / 500)));
    listen('dblclick', () => this.reset());
    listen('contextmenu', () => false);
  }

  reset() {
    const aspect = (1 - this.shift) * this.canvas.clientWidth / this.canvas.clientHeight || 1;
    Object.assign(this, {target: this.home, tracked: this.home, yaw: this.homeYaw, pitch: 0.45});
    const [right, up, back] = this.axes(), offsets = cornersOf(this.stage).map(own => plus(own, this.home, -1));
    this.distance = Math.max(1.5, ...offsets.map(own =>
      dot(own, back) + BORDER * ZOOM * Math.max(Math.abs(dot(own, right)) / aspect, Math.abs(dot(own, up)))));
  }

  // Moves the target as far as a point has moved, so that the user can still pan.
  track(point) {
    Object.assign(this, {target: plus(this.target, plus(point, this.tracked, -1)), tracked: point});
  }

  zoom(factor) { this.distance = clamp(this.distance * factor, 1e-4, 1e4); }

  drag(event) {
    const last = this.pointers.get(event.pointerId);
    const other = [...this.pointers.values()].find(own => own !== last);
    const x = (event.clientX - last.clientX) / this.canvas.clientHeight;
    const y = (event.clientY - last.clientY) / this.canvas.clientHeight;
    this.pointers.set(event.pointerId, event);
    if (other) {
      const apart = own => Math.hypot(own.clientX - other.clientX, own.clientY - other.clientY) + 1;
      this.zoom(apart(last) / apart(event));
    }
    if (other || event.shiftKey || event.buttons > 1) {
      const [right, up] = this.axes(), pace = (other ? 1 : 2) * this.distance / ZOOM;
      this.target = plus(plus(this.target, right, -x * pace), up, y * pace);
    } else {
      this.yaw -= 4 * x;
      this.pitch = clamp(this.pitch + 4 * y, -1.55, 1.55);
    }
  }

  axes() {
    const level = Math.cos(this.pitch);
    return axesFacing([level * Math.cos(this.yaw), level * Math.sin(this.yaw), Math.sin(this.pitch)]);
  }

  eye() { return plus(this.target, this.axes()[2], this.distance); }

  // Where a point appears, in shares of the view from its top left; undefined if it is behind.
  onScreen(point) {
    const [right, up, back] = this.axes(), way = plus(point, this.eye(), -1), scale = -0.5 * ZOOM / dot(way, back);
    const aspect = this.canvas.clientWidth / this.canvas.clientHeight;
    return scale > 0 ? [0.5 + this.shift / 2 + scale * dot(way, right) / aspect, 0.5 - scale * dot(way, up)] : undefined;
  }

  projection(aspect) {
    return perspective(this.eye(), this.axes(), ZOOM, aspect, this.shift, this.distance / 30, 30 * this.distance + 10);
  }
}
