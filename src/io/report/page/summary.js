// The words around the list and the picture: the outcome of the check, and the chosen finding.

function verdictOf(data, findings) {
  if (!data.judged) return `The least signed distance is ${spell(findings[0].figure)}`;
  const count = status => findings.filter(own => own.status === status).length;
  const total = data.pairs.length + data.self.length;
  const tally = data.compared ? STATUSES.filter(count).map(status => `${count(status).toLocaleString('en')} ${status}`).join(', ')
    : total ? counted(total, 'finding') : '';
  return `${data.passed ? '✓ Passed' : '✕ Failed'}: ${tally || 'nothing clashes'}`;
}

function showSummary(data, findings) {
  document.title = byId('title').textContent = `${data.judged ? 'Check' : 'Distance'} of ${data.subject}`;
  byId('verdict').textContent = verdictOf(data, findings);
  byId('verdict').className = !data.judged ? 'measured' : data.passed ? 'passed' : 'failed';
  byId('terms').textContent = [
    counted(data.bodies.length, 'body', 'bodies'),
    data.judged && `clearance ${data.clearance}`,
    data.judged && (data.tolerance === undefined ? 'no tolerance' : `tolerance ${data.tolerance}`),
    data.duration !== undefined && `motion until time ${spell(data.duration)}`,
  ].filter(Boolean).join(' · ');
  const [summary, list] = byId('warnings').children;
  summary.textContent = counted(data.warnings.length, 'warning');
  for (const text of data.warnings) list.append(element('li', text));
  Object.assign(byId('warnings'), {hidden: !data.warnings.length, open: data.warnings.length <= 2});
}

// A name, after a sample of its body's colour and hatching.
function keyedName(finding, index) {
  const side = finding.bodies.findIndex(body => body.name === finding.names[index]), sample = element('i');
  if (side < 0) return element('strong', finding.names[index]);
  const {fill, ink} = SIDES[side];
  sample.style.background = `repeating-linear-gradient(${side ? 45 : -45}deg, ${fill} 0 3px, ${ink} 3px 4px)`;
  return element('strong', sample, finding.names[index]);
}

function factsOf(finding, data, scale) {
  const {status, kind, place, figure, bodies} = finding;
  if (!place)
    return [kind && `Was: ${kind}`, bodies.length < finding.names.length && 'a body of that name is no longer in the assembly'];
  const decimals = clamp(Math.ceil(2 - Math.log10(scale)), 0, 12);
  const facetsShow = bodies.some(body => Math.abs(figure) < 4 * facetError(body));
  return [
    kind !== CLOSEST ? `Kind: ${kind}` : data.judged ? 'The closest of the pairs that pass' : 'The closest pair',
    status, ['through', 'inside', 'duplicate'].includes(kind) && measureOf(finding),
    data.duration !== undefined && kind !== SELF && `${kind === CLOSEST ? 'at' : 'from'} time ${spell(finding.time)}`,
    `at ${place.map(x => Number(x.toFixed(decimals))).join(', ')}`,
    facetsShow && 'round surfaces are drawn with facets, which may hide so small a figure',
  ];
}

// `scale` is the size of the closest view, which tells how many digits of the place matter.
function showFinding(finding, data, scale) {
  byId('headline').replaceChildren(...(finding ? sentenceOf(finding) : ['Overview'])
    .map(part => typeof part === 'number' ? keyedName(finding, part) : part));
  byId('facts').textContent = finding ? factsOf(finding, data, scale).filter(Boolean).join(' · ')
    : 'Choose a finding in the list or by its dot. Drag to orbit, right-drag to pan, scroll to zoom.';
}
