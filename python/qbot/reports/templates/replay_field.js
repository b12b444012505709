// Draws one turn. A turn is [robots, bullets, waves]; Robocode's y runs upwards and its angles clockwise from north.
const COLORS = ["#4f9dff", "#ff7a59", "#3ecf8e", "#e8c547", "#c58bff", "#ff6fb1", "#39d0d8", "#a3d65c", "#c9a27e", "#aab4c3"];
const [WIDTH, HEIGHT] = battle.field;
const TRAIL = 45, BLAST = 30;
const field = document.getElementById("field");
const scale = 1600 / Math.max(WIDTH, HEIGHT);
field.width = WIDTH * scale;
field.height = HEIGHT * scale;
const pen = field.getContext("2d");

function circle(x, y, radius) {
  pen.beginPath();
  pen.arc(x, HEIGHT - y, Math.max(radius, 0), 0, 2 * Math.PI);
}

function line(points, color, alpha, width) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, HEIGHT - y);
  Object.assign(pen, { strokeStyle: color, globalAlpha: alpha, lineWidth: width });
  pen.stroke();
  pen.globalAlpha = 1;
}

function turned(x, y, angle, draw) {
  pen.save();
  pen.translate(x, HEIGHT - y);
  pen.rotate(angle);
  draw();
  pen.restore();
}

function box(color, x, y, width, height, corner) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.roundRect(x, y, width, height, corner);
  pen.fill();
}

function drawTank([x, y, energy, heading, gun], color) {
  turned(x, y, heading, () => {
    box("#566174", -18, -18, 8, 36, 3);
    box("#566174", 10, -18, 8, 36, 3);
    box(color, -12, -15, 24, 30, [7, 7, 2, 2]);
  });
  turned(x, y, gun, () => {
    box("#eef2f8", -2, -27, 4, 24, 1);
    box("#eef2f8", -7, -7, 14, 14, 7);
    box(color, -3, -3, 6, 6, 3);
  });
  Object.assign(pen, { fillStyle: "#dfe6f0", font: "12px system-ui, sans-serif", textAlign: "center" });
  const top = HEIGHT - y - 30;
  pen.fillText(energy > 0 ? energy.toFixed(1) : "disabled", x, top < 14 ? top + 70 : top);
}

function drawRadar([x, y, , , , radar], before, color) {
  const swept = ((radar - before + 3 * Math.PI) % (2 * Math.PI)) - Math.PI || 0.004;
  turned(x, y, radar - Math.PI / 2, () => {
    pen.beginPath();
    pen.moveTo(0, 0);
    pen.arc(0, 0, 1200, 0, -swept, swept > 0);
    Object.assign(pen, { fillStyle: color, globalAlpha: 0.12 });
    pen.fill();
  });
}

function drawBlast([x, y], age) {
  circle(x, y, 18 + 1.6 * age);
  Object.assign(pen, { fillStyle: "#ffb347", globalAlpha: 0.8 * (1 - age / BLAST) });
  pen.fill();
  pen.globalAlpha = 1;
}

function drawField(turns, time, showRadars, showWaves) {
  const [robots, bullets, waves] = turns[time];
  pen.setTransform(scale, 0, 0, scale, 0, 0);
  box("#141a24", 0, 0, WIDTH, HEIGHT, 0);
  for (let x = 100; x < WIDTH; x += 100) line([[x, 0], [x, HEIGHT]], "#fff", 0.05, 1);
  for (let y = 100; y < HEIGHT; y += 100) line([[0, y], [WIDTH, y]], "#fff", 0.05, 1);
  for (const wave of showWaves ? waves : []) {
    circle(...wave);
    Object.assign(pen, { strokeStyle: "#ffffff48", lineWidth: 1 });
    pen.stroke();
  }
  const recent = turns.slice(Math.max(0, time - TRAIL), time + 1);
  robots.forEach((robot, place) => {
    const past = recent.map(turn => turn[0][place]);
    if (robot[6]) {
      if (showRadars) drawRadar(robot, (past.at(-2) ?? robot)[5], COLORS[place]);
      line(past, COLORS[place], 0.3, 2);
      drawTank(robot, COLORS[place]);
    } else {
      const age = past.filter(state => !state[6]).length;
      if (age < BLAST) drawBlast(robot, age);
    }
  });
  for (const [owner, x, y, power, heading] of bullets) {
    line([[x, y], [x - 22 * Math.sin(heading), y - 22 * Math.cos(heading)]], COLORS[owner], 0.4, 1.5);
    circle(x, y, 1.8 + power * 0.8);
    pen.fillStyle = COLORS[owner];
    pen.fill();
  }
}

function drawEnergies(turns) {
  const chart = document.getElementById("energy"), ink = chart.getContext("2d");
  const top = turns.reduce((most, turn) => Math.max(most, ...turn[0].map(robot => robot[2])), 1);
  ink.clearRect(0, 0, chart.width, chart.height);
  battle.names.forEach((_, place) => {
    ink.beginPath();
    turns.forEach((turn, time) => {
      const energy = turn[0][place][6] ? turn[0][place][2] : 0;
      ink.lineTo(14 + (time / (turns.length - 1)) * (chart.width - 28), 3 + (1 - energy / top) * (chart.height - 6));
    });
    Object.assign(ink, { strokeStyle: COLORS[place], lineWidth: 3 });
    ink.stroke();
  });
}
