// The list of findings, with its search, filters and order. Only the rows in sight are in the document.

const ROW_HEIGHT = 60, SPARE_ROWS = 4;
const collator = new Intl.Collator('en', {numeric: true});
const ascending = (a = Infinity, b = Infinity) => (a > b) - (a < b);
const ORDERS = {
  rank: () => 0,
  depth: (a, b) => ascending(a.figure, b.figure),
  name: (a, b) => collator.compare(a.text, b.text),
  time: (a, b) => ascending(a.time, b.time),
};

function classed(className, tag, ...content) {
  return Object.assign(element(tag, ...content), {className});
}

class FindingList {
  // It calls `choose` with a finding that the user picks, and `changed` when other findings are shown.
  constructor(findings, moving, choose, changed) {
    Object.assign(this, {findings, moving, choose, changed, wanted: {kind: new Set(), status: new Set()}});
    this.addFilter('kinds', 'kind', KINDS);
    this.addFilter('statuses', 'status', STATUSES);
    if (!moving) byId('sort').querySelector('[value=time]').remove();
    byId('filters').hidden = findings.length < 2;
    byId('search').oninput = byId('sort').onchange = () => this.refresh();
    byId('list').onscroll = () => this.render();
    new ResizeObserver(() => this.render()).observe(byId('list'));
    addEventListener('keydown', event => this.press(event));
    this.refresh();
  }

  // A button for each value that occurs. With none pressed, all values pass.
  addFilter(id, key, values) {
    for (const value of values) {
      const count = this.findings.filter(own => own[key] === value).length, wanted = this.wanted[key];
      if (!count) continue;
      const button = element('button', `${value} `, element('span', count.toLocaleString('en')));
      Object.assign(button, {value, onclick: () => {
        if (!wanted.delete(value)) wanted.add(value);
        button.setAttribute('aria-pressed', wanted.has(value));
        this.refresh();
      }}).setAttribute('aria-pressed', false);
      byId(id).append(button);
    }
    byId(id).hidden = !byId(id).children.length;
  }

  refresh() {
    const words = byId('search').value.toLowerCase().split(/\s+/), filters = Object.entries(this.wanted);
    this.shown = this.findings
      .filter(own => filters.every(([key, wanted]) => !wanted.size || wanted.has(own[key])))
      .filter(own => words.every(word => own.text.includes(word))).sort(ORDERS[byId('sort').value]);
    byId('count').textContent = this.shown.length === this.findings.length ? ''
      : `${this.shown.length.toLocaleString('en')} of ${counted(this.findings.length, 'row')}`;
    byId('rows').style.height = `${ROW_HEIGHT * this.shown.length}px`;
    byId('list').scrollTop = 0;
    this.render();
    this.changed(this.shown);
  }

  press(event) {
    const inList = event.target === byId('list'), page = Math.max(Math.floor(byId('list').clientHeight / ROW_HEIGHT), 1);
    const step = {ArrowDown: 1, ArrowUp: -1, ...inList && {PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity}}[event.key];
    if (!step || !this.shown.length || event.altKey || event.target instanceof HTMLSelectElement) return;
    event.preventDefault();
    this.choose(this.shown[clamp(this.shown.indexOf(this.chosen) + step, 0, this.shown.length - 1)]);
  }

  // Marks a finding, or none, and scrolls to it.
  mark(finding) {
    const list = byId('list'), top = ROW_HEIGHT * this.shown.indexOf(this.chosen = finding);
    if (top >= 0) list.scrollTop = clamp(list.scrollTop, top + ROW_HEIGHT - list.clientHeight, top);
    this.render();
  }

  row(finding, index) {
    const {names, kind, status, time} = finding;
    const measure = [measureOf(finding), this.moving && time !== undefined && `time ${spell(time)}`].filter(Boolean).join(' · ');
    const heading = element('small', classed('kind', 'span', kind), status ? classed(`status ${status}`, 'span', status) : '',
                            classed('measure', 'span', measure));
    const row = classed('row', 'div', heading, ...names.map(name => classed('name', 'div', name)));
    const roles = {role: 'option', 'aria-selected': finding === this.chosen, 'aria-posinset': index + 1, 'aria-setsize': this.shown.length};
    for (const [name, value] of Object.entries(roles)) row.setAttribute(name, value);
    row.style.top = `${ROW_HEIGHT * index}px`;
    return Object.assign(row, {id: `row${finding.rank}`, title: names.join('\n'), onclick: () => this.choose(finding)});
  }

  render() {
    const list = byId('list'), first = Math.max(Math.floor(list.scrollTop / ROW_HEIGHT) - SPARE_ROWS, 0);
    const rows = this.shown.slice(first, first + Math.ceil(list.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS);
    byId('rows').replaceChildren(...rows.map((finding, i) => this.row(finding, first + i)));
    list.setAttribute('aria-activedescendant', rows.includes(this.chosen) ? `row${this.chosen.rank}` : '');
  }
}
