// Ties the page together. The address names the chosen finding by its bodies, as in #a=duct&b=beam, so a
// link still holds in the report of a later run. It may also give a time, `t`.

// In seconds: a whole motion plays in the first, and the way to a finding in the second.
const WHOLE_PLAY = 6, LEAD_IN = 1.2;
const CLICK_PIXELS = 4;

const stageSize = () => `${byId('stage').clientWidth} ${byId('stage').clientHeight}`;

class Page {
  constructor(data) {
    const bodies = readBodies(data), request = () => this.request();
    Object.assign(this, {data, findings: readFindings(data, bodies), viewer: new Viewer(data, bodies, request)});
    showSummary(data, this.findings);
    this.list = new FindingList(this.findings, data.duration !== undefined, finding => this.choose(finding), shown => {
      this.viewer.listed = shown;
      request();
    });
    this.addViewControls();
    if (data.duration > 0) this.addTimeControls();
    new ResizeObserver(() => this.size !== stageSize() && request()).observe(byId('stage'));
    addEventListener('resize', request);
    addEventListener('hashchange', () => this.followAddress());
    this.followAddress();
  }

  on(id, event, act) {
    byId(id).addEventListener(event, happened => {
      act(happened);
      this.request();
    });
  }

  addViewControls() {
    const {viewer} = this;
    this.on('overview', 'click', () => this.choose(undefined));
    this.on('parts', 'click', () => viewer.lookAtParts());
    this.on('near', 'click', () => viewer.lookNear());
    this.on('close', 'click', () => viewer.lookClose());
    this.on('others', 'change', () => {});
    this.on('offset', 'input', () => viewer.slide(Number(byId('offset').value)));
    this.on('axis', 'change', () => {
      byId('offset').value = 0;
      viewer.cut(byId('axis').value);
    });
    this.on('drawing', 'pointerdown', event => { this.pressed = event; });
    this.on('drawing', 'click', ({clientX, clientY, offsetX, offsetY}) => {
      const dragged = Math.hypot(clientX - this.pressed.clientX, clientY - this.pressed.clientY) > CLICK_PIXELS;
      const finding = !dragged && viewer.pick(offsetX, offsetY);
      if (finding) this.choose(finding);
    });
    addEventListener('keydown', event => {
      if (event.key === 'Escape' && event.target !== byId('search')) this.choose(undefined);
    });
  }

  addTimeControls() {
    const {viewer, data: {duration}} = this;
    byId('motion').hidden = false;
    this.on('scrub', 'input', () => this.stopAt(byId('scrub').value * duration));
    this.on('moment', 'click', () => this.stopAt(viewer.finding.time));
    this.on('play', 'click', () => this.playing ? this.stopAt(viewer.time)
      : this.play(viewer.time < duration ? viewer.time : 0, duration, duration / WHOLE_PLAY));
  }

  stopAt(time) {
    this.playing = undefined;
    this.viewer.time = time;
  }

  play(from, until, pace) {
    this.playing = {until, pace};
    this.viewer.time = from;
  }

  followAddress() {
    const given = new URLSearchParams(location.hash.slice(1)), [a, b] = ['a', 'b'].map(key => given.get(key) ?? undefined);
    const named = this.findings.find(({names}) => names[0] === a && names[1] === b || names[0] === b && names[1] === a);
    this.show(named ?? (this.findings.length === 1 ? this.findings[0] : undefined));
    const time = parseFloat(given.get('t'));
    if (Number.isFinite(time)) this.stopAt(clamp(time, 0, this.data.duration ?? 0));
  }

  choose(finding) {
    this.show(finding);
    const address = new URL(location.href);
    address.hash = new URLSearchParams((finding?.names ?? []).map((name, i) => ['ab'[i], name]));
    try {
      history.replaceState(null, '', address);
    } catch {
      // A sandboxed frame may not change its address.
    }
    if (finding?.time > 0 && !matchMedia('(prefers-reduced-motion)').matches) {
      const from = Math.max(finding.time - this.data.duration / 4, 0);
      this.play(from, finding.time, (finding.time - from) / LEAD_IN);
    }
  }

  show(finding) {
    const {viewer} = this, placed = Boolean(finding?.place);
    this.stopAt(finding?.time ?? 0);
    byId('offset').value = 0;
    // The words come first, since they take room from the picture that is then framed.
    showFinding(finding, this.data, placed && scalesOf(finding, this.data).close);
    viewer.show(finding);
    this.list.mark(finding);
    for (const id of ['overview', 'parts']) byId(id).hidden = !finding;
    for (const id of ['near', 'close']) byId(id).hidden = !placed;
    byId('parts').textContent = finding?.bodies.length === 2 ? 'Both parts' : 'Whole part';
    byId('axis').disabled = !viewer.cuttable;
    byId('others').disabled = !finding;
    byId('moment').disabled = !placed;
    this.request();
  }

  request() {
    this.pending ??= requestAnimationFrame(now => {
      this.pending = undefined;
      const {viewer, playing} = this;
      if (playing) {
        viewer.time = Math.min(viewer.time + playing.pace * Math.min((now - (playing.tick ?? now)) / 1000, 0.25), playing.until);
        playing.tick = now;
        if (viewer.time < playing.until) this.request(); else this.playing = undefined;
      }
      this.draw();
    });
  }

  draw() {
    const {viewer, data: {duration}} = this;
    viewer.moving = Boolean(this.playing);
    viewer.draw();
    this.size = stageSize();
    byId('offset').disabled = !viewer.plane;
    byId('shift').value = viewer.plane ? `${viewer.offset > 0 ? '+' : ''}${spell(viewer.offset, 3)}` : '';
    byId('play').textContent = this.playing ? 'Pause' : 'Play';
    byId('scrub').value = viewer.time / duration || 0;
    byId('clock').value = `time ${viewer.time.toFixed(clamp(Math.round(3 - Math.log10(duration || 1)), 0, 20))}`;
    document.body.dataset.drawn = viewer.time;
  }
}

new Page(new PageData());
