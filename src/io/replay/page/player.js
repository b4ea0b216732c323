// Ties the page together.
// The address may end in #t=1.5 to stop at a time, and take yaw, pitch, zoom, follow, contacts and bare too.

const MOST_LISTED_BODIES = 24, MOST_LISTED_FINDINGS = 200, MOST_PINS = 20, NARROW = 900;
const UNTURNED = [0, 0, 0, 1], CONTACT_COLOR = [0.89, 0.2, 0.17, 1], FINDING_COLOR = [0.12, 0.14, 0.18, 1];

function swatch(color) {
  const made = element('i');
  made.style.background = color;
  return made;
}

// The instances of one picture, gathered by mesh and style.
class Picture {
  constructor(player) { Object.assign(this, {player, batches: new Map()}); }

  add(mesh, style, position, rotation, size, color) {
    const ghost = color[3] < 1, own = this.batches.get(mesh) ?? this.batches.set(mesh, []).get(mesh);
    let batch = own.find(known => known.style === style && known.ghost === ghost);
    if (!batch) own.push(batch = {mesh, style, ghost, instances: []});
    batch.instances.push(position[0], position[1], position[2], ...rotation, ...size, ...color);
  }

  ball(style, centre, radius, color) {
    this.add(this.player.ball, style, centre, UNTURNED, [radius, radius, radius], color);
  }

  rod(style, from, way, radius, color) {
    this.add(this.player.rod, style, from, turnFromZ(unit(way)), [radius, radius, Math.hypot(...way)], color);
  }

  surface(figure, points, color) {
    const {renderer, radius} = this.player, {triangles, segments, values} = figure;
    if (triangles.length) {
      const normals = smoothNormals(points, triangles);
      figure.mesh ??= renderer.mesh({points, normals, values, triangles});
      renderer.reshape(figure.mesh, points, normals);
      this.add(figure.mesh, values.length ? CONTOURS : this.player.simulated ? CLOTH : FACETS, [0, 0, 0], UNTURNED, [1, 1, 1], color);
    }
    const width = Math.max(figure.thickness / 2, radius / 400);
    for (const v of new Set([...segments, ...figure.particles])) this.ball(PLAIN, pointAt(points, v), width, color);
    for (let i = 0; i < segments.length; i += 2) {
      const from = pointAt(points, segments[i]);
      this.rod(PLAIN, from, plus(pointAt(points, segments[i + 1]), from, -1), width, color);
    }
  }

  actor({figure, rgb, look}, numbers) {
    const color = [...rgb, look === GHOST ? 0.22 : 1], rotation = numbers.subarray(3, 7);
    if (figure.kind === 'surface') return this.surface(figure, numbers, color);
    if (figure.count === 0) return undefined;
    figure.mesh ??= this.player.renderer.mesh(creased(figure.vertices, figure.triangles));
    if (figure.kind !== 'plane')
      return this.add(figure.mesh, figure.kind === 'ball' ? BALL : PLAIN, numbers, rotation, [1, 1, 1], color);
    // A half-space is drawn around the middle of the scene, and only from outside.
    const {camera, radius} = this.player, normal = turned(rotation, [0, 0, 1]), home = times(camera.home, radius);
    if (dot(plus(times(camera.eye(), radius), numbers, -1), normal) <= 0) return undefined;
    const foot = plus(home, normal, dot(plus(numbers, home, -1), normal) - 1e-4 * radius);
    const size = radius * (3 * camera.distance + Math.hypot(...plus(camera.target, camera.home, -1)));
    return this.add(figure.mesh, GROUND, foot, rotation, [size, size, 1], color);
  }
}

class Player {
  constructor(recording, gl) {
    const stage = stageOf(recording), radius = diagonal(stage) / 2 || 1;
    Object.assign(this, {recording, radius, time: recording.start, renderer: new Renderer(gl)});
    this.simulated = Boolean(recording.frames[0].energies);
    this.ball = this.renderer.mesh(unitBall());
    this.rod = this.renderer.mesh(unitRod());
    this.camera = new Camera(gl.canvas, stage.map(side => times(side, 1 / radius)), clearestYaw(recording), () => this.request());
    this.describe();
    if (recording.duration > 0) this.addControls();
    addEventListener('resize', () => this.request());
    addEventListener('hashchange', () => this.followAddress());
    byId('contacts').checked = !this.simulated;
    this.followAddress();
  }

  describe() {
    const {title, notes, findings, actors, frames} = this.recording;
    document.title = byId('title').textContent = title || 'carom';
    for (const row of notes) byId('notes').append(element('tr', ...row.map(text => element('td', text))));
    const list = (id, act, ...content) => {
      const button = element('button', ...content);
      button.onclick = () => { act(button); this.request(); };
      byId(id).append(button);
      byId(id).hidden = false;
    };
    for (const [i, {label, line, frame}] of findings.slice(0, MOST_LISTED_FINDINGS).entries())
      list('findings', () => {
        this.camera.target = times(plus(line, line.slice(3), 0.5), 1 / this.radius);
        this.camera.distance = clamp(4 * Math.hypot(...line.slice(3)) / this.radius, 1, 10);
        this.time = frames[frame].time;
        this.chosen = i;
        this.play(false);
      }, element('b', i + 1), label);
    if (findings.length > MOST_LISTED_FINDINGS)
      byId('findings').append(`and ${findings.length - MOST_LISTED_FINDINGS} more`);
    for (const actor of actors.length <= MOST_LISTED_BODIES ? actors.filter(own => own.name) : [])
      list('bodies', button => button.setAttribute('aria-pressed', actor.shown = !actor.shown),
           swatch(`#${actor.color.toString(16).padStart(6, '0')}`), actor.name);
    byId('about').open = innerWidth > NARROW || findings.length > 0;
  }

  addControls() {
    const {recording} = this;
    byId('bar').hidden = false;
    byId('play').onclick = () => this.play(!this.playing);
    byId('scrub').oninput = event => this.seek(Number(event.target.value));
    byId('contacts').onchange = () => this.request();
    const movers = recording.actors.filter(own => own.name && own.look !== BACKGROUND).slice(0, MOST_LISTED_BODIES);
    for (const actor of movers) byId('follow').append(new Option(`Follow ${actor.name}`, recording.actors.indexOf(actor)));
    byId('follow').hidden = !this.simulated || !movers.length;
    byId('follow').onchange = () => this.follow(recording.actors[byId('follow').value]);
    if (this.simulated) this.plot = new EnergyPlot(byId('energy'), recording, share => this.seek(share));
    addEventListener('keydown', event => {
      const frames = {ArrowLeft: -1, ArrowRight: 1}[event.key];
      if (event.key === ' ' && !event.target.matches('button, input, select, summary')) {
        this.play(!this.playing);
      } else if (frames && !event.target.matches('select')) {
        this.time = recording.frames[clamp(recording.frameBefore(this.time) + frames, 0, recording.frames.length - 1)].time;
        this.play(false);
      } else {
        return;
      }
      event.preventDefault();
    });
  }

  followAddress() {
    const given = new URLSearchParams(location.hash.slice(1)), {camera, recording} = this;
    const number = (key, usual) => Number.isFinite(parseFloat(given.get(key))) ? parseFloat(given.get(key)) : usual;
    document.body.classList.toggle('bare', given.has('bare'));
    // A picture of findings stands beside their list.
    camera.shift = this.simulated || innerWidth <= NARROW ? 0 : byId('about').offsetWidth / innerWidth;
    camera.reset();
    this.follow(recording.actors.find(own => own.name === given.get('follow')));
    Object.assign(camera, {yaw: number('yaw', camera.yaw), pitch: clamp(number('pitch', camera.pitch), -1.55, 1.55)});
    camera.zoom(1 / number('zoom', 1));
    if (given.has('contacts')) byId('contacts').checked = true;
    const finding = recording.frames[recording.findings[0]?.frame];
    this.time = clamp(number('t', finding?.time ?? recording.start), recording.start, recording.start + recording.duration);
    this.play(recording.duration > 0 && !given.has('t') && !finding && !matchMedia('(prefers-reduced-motion)').matches);
  }

  // The camera closes in on an actor and goes with it. With none, it goes back.
  follow(actor) {
    const {camera, recording} = this, {yaw, pitch} = camera, numbers = actor && recording.at(this.time).get(actor);
    camera.reset();
    Object.assign(camera, {yaw, pitch});
    if (numbers && hasBox(actor))
      camera.distance = clamp(8 * diagonal(boxOf(actor, numbers)) / this.radius, 0.01, camera.distance);
    this.followed = actor;
    byId('follow').value = actor ? recording.actors.indexOf(actor) : '';
    this.request();
  }

  keepUp(numbers) {
    const surface = this.followed.figure.kind === 'surface';
    const seen = times(surface ? middleOf(boxAround(numbers)) : numbers, 1 / this.radius);
    this.camera.track(seen);
  }

  placePins(index) {
    byId('pins').replaceChildren(...this.recording.findings.flatMap(({line, frame}, i) => {
      const wanted = frame === index && (i < MOST_PINS || i === this.chosen);
      const place = wanted && this.camera.onScreen(times(plus(line, line.slice(3), 0.5), 1 / this.radius));
      if (!place) return [];
      const pin = element('b', i + 1);
      Object.assign(pin.style, {left: `${100 * place[0]}%`, top: `${100 * place[1]}%`});
      return [pin];
    }).reverse());
  }

  play(playing) {
    const {start, duration} = this.recording;
    if (playing && this.time >= start + duration) this.time = start;
    Object.assign(this, {playing, tick: undefined});
    byId('play').setAttribute('aria-label', playing ? 'Pause' : 'Play');
    byId('play').querySelector('path').setAttribute('d', playing ? 'M3 2h4v12H3zM9 2h4v12H9z' : 'M4 1l11 7-11 7z');
    this.request();
  }

  seek(share) {
    this.time = this.recording.start + clamp(share, 0, 1) * this.recording.duration;
    this.play(false);
  }

  request() {
    this.pending ??= requestAnimationFrame(now => {
      this.pending = undefined;
      const end = this.recording.start + this.recording.duration;
      if (this.playing) {
        this.time = Math.min(this.time + Math.min((now - (this.tick ?? now)) / 1000, 0.25) * byId('speed').value, end);
        this.tick = now;
        if (this.time < end) this.request(); else this.play(false);
      }
      this.draw();
    });
  }

  draw() {
    const {recording, camera, time} = this, picture = new Picture(this), index = recording.frameBefore(time);
    const placed = recording.at(time);
    if (placed.has(this.followed)) this.keepUp(placed.get(this.followed));
    for (const [actor, numbers] of placed) if (actor.shown) picture.actor(actor, numbers);
    const fine = camera.distance * this.radius / 1500;
    const contacts = byId('contacts').checked ? recording.floats(recording.frames[index].contacts) : [];
    const mark = fine * clamp(Math.sqrt(600 / contacts.length), 0.45, 1); // Smaller in a crowd.
    for (let i = 0; 3 * i < contacts.length; i += 2) {
      picture.ball(MARK, pointAt(contacts, i), 3 * mark, CONTACT_COLOR);
      picture.rod(MARK, pointAt(contacts, i), times(pointAt(contacts, i + 1), 28 * mark), 0.8 * mark, CONTACT_COLOR);
    }
    for (const {line} of recording.findings.filter(own => own.frame === index)) {
      for (const end of [line, plus(line, line.slice(3))]) picture.ball(MARK, end, 3.2 * fine, FINDING_COLOR);
      picture.rod(MARK, line, line.slice(3), 1.1 * fine, FINDING_COLOR);
    }
    fitPixels(camera.canvas);
    this.renderer.draw([...picture.batches.values()].flat(), camera, 1 / this.radius);
    this.placePins(index);
    this.plot?.draw(time);
    byId('scrub').value = (time - recording.start) / (recording.duration || 1);
    byId('clock').textContent = time.toFixed(clamp(Math.round(3 - Math.log10(recording.duration || 1)), 0, 20));
    document.body.dataset.drawn = time;
  }
}

const graphics = byId('view').getContext('webgl2');
if (graphics) new Player(new Recording(), graphics);
else byId('failure').hidden = false;
