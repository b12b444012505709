// The controls and the side panels. Rounds stay compressed until they are shown.
const TURNS_A_SECOND = 45;
const $ = id => document.getElementById(id);
let round = null, position = 0, playing = false, lastFrame = 0, shownMind;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function row(left, right) {
  const made = element("div", "", "row");
  made.append(left, right);
  return made;
}

async function openRound(index) {
  round = null;
  const bytes = Uint8Array.from(atob(battle.rounds[index].packed), letter => letter.charCodeAt(0));
  const opened = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  if (index !== $("round").selectedIndex) return;
  round = opened;
  $("scrub").max = round.turns.length - 1;
  drawEnergies(round.turns);
  seek(0);
}

function seek(to) {
  if (!round) return;
  position = Math.max(0, Math.min(to, round.turns.length - 1));
  const time = Math.floor(position);
  $("scrub").value = time;
  $("time").textContent = `Round ${$("round").selectedIndex + 1}, turn ${time} of ${round.turns.length - 1}`;
  drawField(round.turns, time, $("radars").checked, $("waves").checked);
  document.querySelectorAll(".robot").forEach((card, place) => {
    const [, , energy, , , , alive] = round.turns[time][0][place];
    card.classList.toggle("dead", !alive);
    card.querySelector(".energy").textContent = alive ? energy.toFixed(1) : "dead";
    const width = `${alive ? Math.min(energy, 100) : 0}%`;
    Object.assign(card.querySelector(".bar > div").style, { width, background: COLORS[place] });
  });
  const mind = round.minds.findLast(([since]) => since <= time);
  if (mind && mind !== shownMind) showMind((shownMind = mind));
}

function showMind([, strategies, values]) {
  const active = new Set(strategies.map(([, name]) => name));
  $("strategies").replaceChildren(...strategies.map(([part, name]) => row(element("span", part, "muted"), element("b", name))));
  const numbers = values.map(([, value]) => value);
  const low = Math.min(0, ...numbers), range = Math.max(...numbers) - low || 1;
  const bars = values.toSorted((a, b) => b[1] - a[1]).map(([name, value]) => {
    const bar = row(element("span", name), element("span", value.toFixed(range < 20 ? 2 : 1)));
    const edge = `${(100 * (value - low)) / range}%`;
    bar.style.background = `linear-gradient(90deg, #4f9dff38 ${edge}, transparent ${edge})`;
    bar.classList.toggle("chosen", name.split(" + ").every(part => active.has(part)));
    return bar;
  });
  $("values").replaceChildren(...(bars.length ? [element("div", "Action values", "muted"), ...bars] : []));
}

function play(on) {
  playing = on;
  $("play").textContent = on ? "Pause" : "Play";
  if (on && round && position >= round.turns.length - 1) seek(0);
}

function animate(now) {
  if (playing && round) {
    seek(position + (Math.min(now - lastFrame, 100) / 1000) * TURNS_A_SECOND * $("speed").value);
    if (position >= round.turns.length - 1) {
      if ($("round").selectedIndex + 1 < battle.rounds.length) openRound(++$("round").selectedIndex);
      else play(false);
    }
  }
  lastFrame = now;
  requestAnimationFrame(animate);
}

battle.rounds.forEach(({ winners }, index) => {
  const outcome = winners.length === 1 ? `${battle.names[winners[0]]} wins` : "a tie";
  $("round").append(element("option", `Round ${index + 1}: ${outcome}`));
});
$("round").onchange = () => openRound($("round").selectedIndex);
$("scrub").oninput = () => seek(Number($("scrub").value));
$("play").onclick = () => play(!playing);
$("radars").onchange = $("waves").onchange = () => seek(position);
document.onkeydown = event => {
  if (event.target.matches("select, button, input[type=checkbox]") && event.key === " ") return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (event.key === " ") play(!playing);
  else if (step && !event.target.matches("select")) {
    play(false);
    seek(Math.floor(position) + step);
  } else return;
  event.preventDefault();
};
openRound(0);
requestAnimationFrame(animate);
