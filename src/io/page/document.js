// The document, and the data in it. Users' text only ever goes into text nodes.

const byId = id => document.getElementById(id);

function element(tag, ...content) {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

function fitPixels(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map(x => Math.round(x * devicePixelRatio) || 1);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
}

// Has the fields of the page's JSON, and reads the places that those name.
class PageData {
  constructor() {
    Object.assign(this, JSON.parse(byId('data').textContent));
    const text = atob(byId('words').textContent), bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    this.buffer = bytes.buffer;
  }

  floats([first, count]) { return new Float32Array(this.buffer, 4 * first, count); }

  indices([first, count]) { return new Uint32Array(this.buffer, 4 * first, count); }

  // A copy, since a place need not be aligned for them.
  doubles([first, count]) { return new Float64Array(this.buffer.slice(4 * first, 4 * (first + count))); }
}
