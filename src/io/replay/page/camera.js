// The player's camera, in perspective. Lengths are in the scene's radius.

const BORDER = 1.2;

class Camera extends Orbit {
  // It starts at `yaw`, with the box `stage` in view.
  constructor(canvas, stage, yaw, changed) {
    super(canvas, [1e-4, 1e4], changed);
    Object.assign(this, {stage, home: middleOf(stage), homeYaw: yaw, shift: 0});
    this.reset();
  }

  reset() {
    const aspect = (1 - this.shift) * this.canvas.clientWidth / this.canvas.clientHeight || 1;
    Object.assign(this, {target: this.home, tracked: this.home, yaw: this.homeYaw, pitch: USUAL_PITCH});
    const [right, up, back] = this.axes(), offsets = cornersOf(this.stage).map(own => plus(own, this.home, -1));
    this.distance = Math.max(1.5, ...offsets.map(own =>
      dot(own, back) + BORDER * ZOOM * Math.max(Math.abs(dot(own, right)) / aspect, Math.abs(dot(own, up)))));
  }

  // Moves the target as far as a point has moved, so that the user can still pan.
  track(point) {
    Object.assign(this, {target: plus(this.target, plus(point, this.tracked, -1)), tracked: point});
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
