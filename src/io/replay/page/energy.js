// The energies over time. Potential energy is measured from its least value.

class EnergyPlot {
  constructor(panel, recording, seek) {
    const column = i => recording.frames.map(frame => frame.energies?.[i] ?? 0);
    const floor = column(1).reduce((a, b) => Math.min(a, b));
    const parts = [column(0), column(1).map(x => x - floor), column(2)];
    this.series = [
      {name: 'Total', color: '#232a33', values: parts[0].map((x, i) => x + parts[1][i] + parts[2][i])},
      {name: 'Kinetic', color: '#e8892b', values: parts[0]},
      {name: 'Potential', color: '#3f88c5', values: parts[1]},
      {name: 'Elastic', color: '#3a9f7c', values: parts[2]},
    ].filter((own, i) => i < 3 || own.values.some(Boolean));
    this.most = this.series[0].values.reduce((a, b) => Math.max(a, b)) || 1;
    this.recording = recording;
    this.canvas = panel.querySelector('canvas');
    for (const own of this.series) {
      own.figure = element('span');
      panel.querySelector('#legend').append(element('span', swatch(own.color), own.name), own.figure);
    }
    this.canvas.onpointerdown = this.canvas.onpointermove =
      event => event.buttons && seek(event.offsetX / this.canvas.clientWidth);
    panel.hidden = false;
  }

  draw(time) {
    const {canvas, recording} = this, pen = canvas.getContext('2d'), index = recording.frameBefore(time);
    const {clientWidth: width, clientHeight: height} = canvas;
    fitPixels(canvas);
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width, height);
    const across = own => 1 + (width - 2) * (own - recording.start) / recording.duration;
    pen.fillStyle = '#dde2e8';
    pen.fillRect(0, height - 2, width, 1);
    pen.fillStyle = '#9aa4b0';
    pen.fillRect(across(time) - 0.5, 0, 1, height);
    pen.lineWidth = 1.5;
    pen.lineJoin = 'round';
    for (const own of [...this.series].reverse()) {
      pen.beginPath();
      own.values.forEach((x, i) => pen.lineTo(across(recording.frames[i].time), height - 2 - (height - 5) * x / this.most));
      pen.strokeStyle = own.color;
      pen.stroke();
      const value = own.values[index];
      own.figure.textContent = value < 1e-5 * this.most ? '0' : Number(value.toPrecision(3));
    }
  }
}
