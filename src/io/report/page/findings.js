// Everything that the list shows, in one form and in words. A finding has `names`, a `kind`, and the
// `bodies` that are still there. It has a `status` if there was a baseline, and a `place` unless it is resolved.

const SELF = 'meets itself', CLOSEST = 'closest';
const KINDS = ['duplicate', 'inside', 'through', 'overlaps', 'touches', 'too close', SELF, CLOSEST];
const STATUSES = ['new', 'worse', 'known', 'resolved'];

function spell(number, digits = 4) {
  const rounded = Number(number.toPrecision(digits));
  return rounded && Math.abs(rounded) < 1e-5 ? rounded.toExponential() : String(rounded);
}

const counted = (count, one, many = `${one}s`) => `${count.toLocaleString('en')} ${count === 1 ? one : many}`;

const passes = ({status, kind}) => status === 'known' || kind === CLOSEST;

function readPair(pair, bodies) {
  const own = [bodies[pair.a], bodies[pair.b]];
  return {...pair, figure: pair.figure ?? -Infinity, bodies: own, names: own.map(body => body.name)};
}

// The triangles that meet become a body of their own, and the smallest of them gives the place.
function readSelfFinding({body: index, status, triangles: place}, bodies, data) {
  const body = bodies[index], indices = data.indices(place), {vertices, centre} = body.figure;
  const points = Float64Array.from({length: 3 * indices.length}, (_, i) => vertices[3 * indices[Math.floor(i / 3)] + i % 3]);
  const crossing = new Body(body.name, makeFigure(points, indices.map((_, i) => i), {centre}), body.legs);
  const boxes = Array.from({length: indices.length / 3}, (_, i) => boxAround(points.subarray(9 * i, 9 * i + 9)));
  const smallest = leastBy(boxes, diagonal);
  return {kind: SELF, status, names: [body.name], bodies: [body], crossing, pairs: indices.length / 6, time: 0,
          place: inWorld(body.poseAt(0), middleOf(smallest)), normal: [0, 0, 1], spread: diagonal(smallest)};
}

function readFindings(data, bodies) {
  const named = new Map(bodies.map(body => [body.name, body]));
  const failing = [...data.pairs.map(pair => readPair(pair, bodies)),
                   ...data.self.map(own => readSelfFinding(own, bodies, data))];
  if (!data.compared) for (const own of failing) own.status = undefined;
  const resolved = data.resolved.map(({a, b, kind}) => {
    const names = a === b ? [a] : [a, b];
    return {kind: a === b ? SELF : kind, status: 'resolved', names, bodies: names.flatMap(name => named.get(name) ?? [])};
  });
  const closest = data.closest ? [{...readPair(data.closest, bodies), kind: CLOSEST, status: undefined}] : [];
  return [...failing.filter(own => own.status !== 'known'), ...failing.filter(own => own.status === 'known'),
          ...resolved, ...closest]
    .map((own, rank) => Object.assign(own, {rank, text: own.names.join('\n').toLowerCase()}));
}

// The one figure that a row has room for.
function measureOf({kind, pairs, figure}) {
  if (pairs) return counted(pairs, 'pair');
  if (!figure) return kind === CLOSEST ? 'touching' : '';
  if (figure === -Infinity) return 'endless';
  return `${figure > 0 ? 'gap' : 'depth'} ${spell(Math.abs(figure))}`;
}

// A sentence, in which a number stands for the name with that index.
function sentenceOf({kind, status, figure, pairs, inDoubt, bodies}) {
  if (status === 'resolved') return kind === SELF ? [0, ' no longer meets itself'] : [0, ' and ', 1, ' no longer clash'];
  if (kind === SELF) return [0, ` meets itself, in ${counted(pairs, 'pair')} of triangles`];
  if (inDoubt) return [0, ' may collide with ', 1];
  if (kind === 'duplicate') return [0, ' and ', 1, ' fill the same space'];
  if (kind === 'inside') {
    const inner = Number(norm(bodies[1].extents) < norm(bodies[0].extents));
    return [inner, ' lies inside ', 1 - inner];
  }
  if (kind === 'through') return [0, ' and ', 1, ' cross: one passes through the other'];
  if (figure === -Infinity) return [0, ' overlaps ', 1, ', and no move frees it'];
  if (figure === 0) return [0, ' touches ', 1];
  return figure > 0 ? [0, ` is ${spell(figure)} from `, 1] : [0, ' overlaps ', 1, ` by ${spell(-figure)}`];
}
