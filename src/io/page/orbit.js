// A camera that turns about a target, with z up. Each page adds a projection, and `reset`, which sets
// `target`, `distance`, `yaw` and `pitch`.

// At the target, half of the view's height is the distance over ZOOM.
const ZOOM = 3.2, USUAL_YAW = -1.05, USUAL_PITCH = 0.45;

class Orbit {
  // `range` holds the least distance and the greatest.
  constructor(canvas, range, changed) {
    Object.assign(this, {canvas, range, pointers: new Map()});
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

  zoom(factor) { this.distance = clamp(this.distance * factor, ...this.range); }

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
}
