// A camera without perspective, so that one scale bar holds for the whole picture.
//
// A view is its `centre`, its `axes` to the right, up and back, its `width` and `height` in pixels, and
// the length of a `pixel`.

function viewOf(canvas, centre, axes, half) {
  const [width, height] = [canvas.clientWidth || 1, canvas.clientHeight || 1];
  return {centre, axes, width, height, pixel: 2 * half / height, reach: half * Math.hypot(1, width / height)};
}

// In pixels from the middle, with y down.
function onScreen({centre, axes, pixel}, point) {
  const way = minus(point, centre);
  return [dot(way, axes[0]) / pixel, -dot(way, axes[1]) / pixel];
}

class Camera extends Orbit {
  constructor(canvas, changed) { super(canvas, [1e-30, 1e30], changed); }

  // Shows all that is within `half` of `target`. A double click comes back to this.
  frame(target, half, {yaw, pitch} = this) {
    const aspect = this.canvas.clientWidth / this.canvas.clientHeight || 1;
    this.home = {target, distance: ZOOM * half / Math.min(aspect, 1), yaw, pitch};
    this.reset();
  }

  fit(points, {yaw, pitch} = this) {
    Object.assign(this, {yaw, pitch});
    const axes = this.axes(), aspect = this.canvas.clientWidth / this.canvas.clientHeight || 1, origin = points[0] ?? [0, 0, 0];
    const box = boxAround([0, 0, 0, ...points.flatMap(point => axes.map(axis => dot(minus(point, origin), axis)))]);
    const [width, height] = minus(box[1], box[0]);
    this.frame(inWorld({origin, axes}, middleOf(box)), 0.6 * Math.max(width / aspect, height) * Math.min(aspect, 1) || 1);
  }

  reset() { Object.assign(this, this.home); }

  view() { return viewOf(this.canvas, this.target, this.axes(), this.distance / ZOOM); }
}
