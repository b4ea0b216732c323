// The data of the page, and how things stand at any time between its frames.

const BACKGROUND = 1, GHOST = 2, PLACING_WORDS = 8;

class Recording extends PageData {
  constructor() {
    super();
    this.start = this.frames[0].time;
    this.duration = this.frames.at(-1).time - this.start;
    for (const figure of this.figures) {
      for (const key of ['vertices', 'values']) figure[key] = this.floats(figure[key]);
      for (const key of ['triangles', 'segments', 'particles']) figure[key] = this.indices(figure[key]);
      figure.box = boxAround(figure.vertices);
    }
    for (const actor of this.actors) {
      actor.figure = this.figures[actor.figure];
      actor.rgb = [16, 8, 0].map(shift => (actor.color >> shift & 255) / 255);
      actor.shown = true;
    }
  }

  // Maps each actor of a frame to its numbers: a position and a rotation, or its points.
  placings(index) {
    const place = this.frames[index].placings, words = this.indices(place), floats = this.floats(place);
    const found = new Map();
    for (let at = 0; at < words.length; at += PLACING_WORDS) {
      const actor = this.actors[words[at]];
      found.set(actor, actor.figure.kind === 'surface'
        ? this.floats([this.points[0] + words[at + 1], 3 * actor.figure.count])
        : floats.subarray(at + 1, at + PLACING_WORDS));
    }
    return found;
  }

  frameBefore(time) {
    return Math.max(this.frames.findLastIndex(frame => frame.time <= time), 0);
  }

  at(time) {
    const index = this.frameBefore(time), now = this.placings(index), next = this.frames[index + 1];
    const share = next ? (time - this.frames[index].time) / (next.time - this.frames[index].time) : 0;
    for (const [actor, after] of share > 0 ? this.placings(index + 1) : []) {
      const before = now.get(actor);
      if (!before) continue;
      const rigid = actor.figure.kind !== 'surface';
      const side = rigid && dot(before.slice(3), after.slice(3)) + before[6] * after[6] < 0 ? -1 : 1;
      const blend = before.map((x, i) => x + share * ((i < 3 ? 1 : side) * after[i] - x));
      const length = rigid ? Math.hypot(...blend.subarray(3)) : 1;
      now.set(actor, rigid ? blend.map((x, i) => i < 3 ? x : x / length) : blend);
    }
    return now;
  }
}
