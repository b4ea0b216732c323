// The picture: the whole assembly, or one finding with its section, at a time.

const GREY = [0.88, 0.9, 0.93], INVOLVED = [1, 0.86, 0.8], GHOST = [0.72, 0.76, 0.82], ALERT = [0.9, 0.1, 0.35];
// Ghosts fade out this many of the view's reaches before and behind its centre.
const GHOST_REACHES = 2;
const PICK_PIXELS = 12, MOST_OUTLINED = 2000;

class Viewer {
  constructor(data, bodies, changed) {
    Object.assign(this, {data, bodies, time: 0, listed: [], camera: new Camera(byId('drawing'), changed)});
    const canvas = byId('view'), gl = canvas.getContext('webgl2');
    const start = () => { this.solids = new Solids(gl); };
    byId('failure').hidden = Boolean(gl);
    if (gl) start();
    canvas.addEventListener('webglcontextlost', event => { event.preventDefault(); this.solids = undefined; });
    canvas.addEventListener('webglcontextrestored', () => { start(); changed(); });
  }

  // Shows a finding, or else the overview.
  show(finding) {
    Object.assign(this, {finding, scales: finding?.place && scalesOf(finding, this.data)});
    this.cut(byId('axis').value);
  }

  get cuttable() { return Boolean(this.scales) && this.finding.kind !== SELF; }

  // The parts are whole while they move, since one might be wholly on the side that is cut away.
  get plane() { return this.moving ? undefined : this.slid; }

  cut(axis) {
    const {finding, scales, camera} = this, usual = {yaw: USUAL_YAW, pitch: USUAL_PITCH};
    this.base = this.cuttable && axis !== 'off' ? planeFor(finding, axis, scales.close) : undefined;
    this.slide(0);
    Object.assign(camera, this.base ? anglesFacing(this.base) : usual);
    if (scales) this.lookNear(); else this.lookAtParts();
  }

  // Moves the plane, by a `share` from -1 to 1 of its way. The steps are finest near the place.
  slide(share) {
    const {base, scales} = this;
    this.offset = 0;
    this.slid = base;
    if (!base) return;
    const spans = this.finding.bodies.filter(body => !body.endless).map(body =>
      Math.max(...body.cornersAt(this.finding.time).map(corner => Math.abs(dot(minus(corner, base.point), base.axes[2])))));
    const way = spans.length ? Math.max(1.02 * Math.min(...spans), scales.close) : scales.near;
    this.offset = Math.sign(share) * scales.close * ((1 + way / scales.close) ** Math.abs(share) - 1);
    this.slid = {...base, point: plus(base.point, base.axes[2], this.offset)};
  }

  lookAtParts() {
    const bodies = this.finding?.bodies.length ? this.finding.bodies : this.bodies;
    const moments = this.finding || !this.data.duration ? [this.time] : [0, 0.25, 0.5, 0.75, 1].map(share => share * this.data.duration);
    const corners = moments.flatMap(time => bodies.flatMap(body => body.cornersAt(time)));
    this.camera.fit(this.finding?.place ? [this.finding.place, ...corners] : corners);
  }

  lookNear() {
    const {base, camera} = this;
    camera.frame(base?.point ?? this.finding.place, this.scales.near, base ? anglesFacing(base) : camera);
  }

  lookClose() {
    const {plane, camera} = this;
    camera.frame(plane?.point ?? this.finding.place, this.scales.close, plane ? anglesFacing(plane, true) : camera);
  }

  // The finding whose dot is at a place on the canvas, if any.
  pick(x, y) {
    const view = this.camera.view(), dotted = this.finding ? [] : this.listed.filter(own => own.place);
    const miss = own => {
      const [right, down] = onScreen(view, own.place);
      return Math.hypot(right + view.width / 2 - x, down + view.height / 2 - y);
    };
    const nearest = dotted.length ? leastBy(dotted, miss) : undefined;
    return nearest && miss(nearest) < PICK_PIXELS ? nearest : undefined;
  }

  // Those of `bodies` that may be in sight, and no deeper than `depth` from the view's centre.
  itemsOf(bodies, view, colorOf, depth = Infinity) {
    const bounds = [view.pixel * view.width / 2, view.pixel * view.height / 2, depth], items = [];
    for (const body of bodies) {
      const pose = body.poseNear(this.time, view.centre, view.reach), way = minus(pose.origin, view.centre);
      if (body.endless || view.axes.every((axis, i) => Math.abs(dot(axis, way)) <= bounds[i] + body.figure.radius))
        items.push({figure: body.figure, pose, color: colorOf(body)});
    }
    return items;
  }

  ghostsOf(bodies, view, depth) {
    return this.itemsOf(bodies, view, () => GHOST, depth).map(own => own.figure === GROUND ? {...own, figure: GROUND_TOP} : own);
  }

  overviewLayers(view) {
    const involved = new Set(this.listed.filter(own => own.place && !passes(own)).flatMap(own => own.bodies));
    const items = this.itemsOf(this.bodies.filter(body => !body.endless), view, body => involved.has(body) ? INVOLVED : GREY);
    const grounds = this.ghostsOf(this.bodies.filter(body => body.endless), view);
    return [{items, faces: 1, edges: items.length > MOST_OUTLINED ? 0 : 0.7}, {items: grounds, faces: 0.25}];
  }

  // Ghosts come first and leave no depth, so that no number of them can hide the pair.
  findingLayers(view) {
    const {bodies, crossing} = this.finding, fade = GHOST_REACHES * view.reach;
    const others = byId('others').checked ? this.bodies.filter(body => !bodies.includes(body)) : [];
    const ghosts = this.ghostsOf(others, view, fade), thinning = clamp(12 / Math.sqrt(ghosts.length), 0.15, 1);
    // Without a section, the larger is seen through.
    const veiled = this.plane || !this.finding.place ? undefined : leastBy(bodies, body => -girthOf(body));
    const parts = bodies.map((body, side) => ({
      items: this.itemsOf([body], view, () => SIDES[side].color).map(own => ({...own, figure: body.bestFigure})),
      faces: body === veiled ? 0.25 : 1, edges: 0.9, phantom: 0.3}));
    if (crossing) parts.push({items: this.itemsOf([crossing], view, () => ALERT), faces: 1, edges: 0.9});
    return [{items: ghosts, faces: 0.1 * thinning, edges: 0.25 * thinning, fade}, ...parts.sort((a, b) => b.faces - a.faces)];
  }

  drawSolids(view) {
    const layers = this.finding ? this.findingLayers(view) : this.overviewLayers(view);
    let depth = GHOST_REACHES * view.reach;
    for (const {figure, pose} of layers.filter(layer => !layer.fade).flatMap(layer => layer.items))
      depth = Math.max(depth, norm(minus(pose.origin, view.centre)) + figure.radius * norm(pose.axes[0]));
    this.solids.draw(layers, view, 1.01 * depth, this.plane);
  }

  // Only the cut of a half-space depends on the view, so the others last while the camera moves.
  cutsFor(view, reach) {
    const {finding, plane, time} = this;
    if (this.kept?.plane !== plane || this.kept.time !== time) this.kept = {plane, time, cuts: []};
    return finding.bodies.map((body, side) => body.endless ? cutBody(body, time, plane, view.centre, reach)
      : this.kept.cuts[side] ??= cutBody(body, time, plane));
  }

  draw() {
    const {finding, plane} = this, view = this.camera.view(), drawing = new Drawing(byId('drawing'), view);
    if (this.solids) this.drawSolids(view);
    byId('lens').hidden = !plane || view.pixel * view.height < 4.5 * this.scales.close;
    if (plane) drawing.section(this.cutsFor(view, view.reach), plane);
    if (!byId('lens').hidden) this.drawLens();
    if (finding?.place && view.pixel * view.height > 12 * this.scales.close) drawing.ring(finding.place);
    if (!finding) drawing.dots(this.listed.filter(own => own.place));
    drawing.scaleBar();
    drawing.compass();
  }

  drawLens() {
    const {plane} = this, view = viewOf(byId('detail'), plane.point, plane.axes, this.scales.close);
    const drawing = new Drawing(byId('detail'), view);
    drawing.section(this.cutsFor(view, 2 * view.reach), plane);
    drawing.scaleBar();
  }
}
