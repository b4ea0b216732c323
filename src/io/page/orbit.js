// A camera that turns about a target, with z up.

const ZOOM = 3.2;

class Orbit {
  constructor(canvas, target, changed) {
    Object.assign(this, {canvas, home: target, pointers: new Map()});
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
    const aspect = this.canvas.clientWidth / this.canvas.clientHeight || 1;
    Object.assign(this, {target: this.home, distance: 1.05 * ZOOM / Math.min(aspect, 1), yaw: -1.05, pitch: 0.42});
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

  projection(aspect) {
    return perspective(this.eye(), this.axes(), ZOOM, aspect, this.distance / 30, 30 * this.distance + 10);
  }
}
