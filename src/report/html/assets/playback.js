// Draws the player's path on the scene up to the slider's time, and plays it back.
const RECENT_SECONDS = 2.5;
const TRAIL_SECONDS = 30;
/** Centimetres between two samples that no hand travels: the player teleported. */
const JUMP = 150;
const PARTS = ["head", "left", "right"];

/** Each sample is a time, and then three coordinates for each of the parts. At the end, all paths show. */
function drawPlayer(drawing, episodes, time, atEnd) {
  const matrix = drawing.dataset.matrix.split(" ").map(Number);
  const along = (row, [x, y, z]) =>
    (matrix[row] * x + matrix[row + 1] * y + matrix[row + 2] * z) / 100 + matrix[row + 3];
  const pixel = (point) => `${along(0, point).toFixed(1)} ${along(4, point).toFixed(1)}`;
  const past = (episodes.findLast((samples) => samples[0][0] <= time) ?? episodes[0]).filter(
    ([at], index) => at <= time || !index,
  );

  const trails = atEnd ? episodes : [past.filter(([at]) => at > time - TRAIL_SECONDS)];
  // The more path there is, the fainter, or a long run would hide its scene.
  const opacity = Math.min(0.4, 6 / Math.sqrt(trails.flat().length));
  for (const trail of drawing.querySelectorAll(".trail")) trail.style.opacity = opacity;

  PARTS.forEach((part, index) => {
    const place = (sample) => sample.slice(1 + 3 * index, 4 + 3 * index);
    const line = (samples) =>
      samples
        .map(place)
        .map((point, step, points) => {
          const joined = step > 0 && Math.hypot(...point.map((value, axis) => value - points[step - 1][axis])) < JUMP;
          return (joined ? "L" : "M") + pixel(point);
        })
        .join("");
    const draw = (name, outline) => drawing.querySelector(`.player.${part} .${name}`).setAttribute("d", outline);
    draw("trail", trails.map(line).join(""));
    draw("recent", atEnd ? "" : line(past.filter(([at]) => at > time - RECENT_SECONDS)));
    draw("now", atEnd ? "" : `M${pixel(place(past.at(-1)))}h0`);
  });
}

function setUpPlayback(timeline) {
  const episodes = JSON.parse(timeline.dataset.paths);
  const [slider, play, moment] = ["#time", "#play", "#moment"].map((selector) => timeline.querySelector(selector));
  const events = [...timeline.querySelectorAll(".events span")];
  const map = timeline.closest(".map");
  const end = Number(slider.max);
  // Slow enough to follow a hand, and a long run still ends within two minutes.
  const speed = Math.max(3, end / 120);
  let frame;

  function show() {
    const time = slider.valueAsNumber;
    for (const drawing of map.querySelectorAll("[data-matrix]")) drawPlayer(drawing, episodes, time, time >= end);
    for (const object of map.querySelectorAll(".object[data-at]"))
      object.classList.toggle("pending", object.dataset.at > time);
    const latest =
      time < end ? (events.findLast((event) => event.dataset.at <= time)?.title ?? "Looking around") : "The whole run";
    moment.textContent = `${time.toFixed(1)} s · ${latest}`;
    slider.setAttribute("aria-valuetext", moment.textContent);
  }

  function pause() {
    cancelAnimationFrame(frame);
    frame = undefined;
    play.textContent = "Play";
  }

  function start() {
    const [from, began] = [slider.valueAsNumber < end ? slider.valueAsNumber : 0, performance.now()];
    const advance = () => {
      slider.value = from + (speed * (performance.now() - began)) / 1000;
      show();
      if (slider.valueAsNumber < end) frame = requestAnimationFrame(advance);
      else pause();
    };
    play.textContent = "Pause";
    advance();
  }

  play.addEventListener("click", () => (frame === undefined ? start() : pause()));
  slider.addEventListener("input", () => {
    pause();
    show();
  });
  show();
}

document.querySelectorAll("#timeline").forEach(setUpPlayback);
