// Draws coverage over time as an SVG that reads on a light or a dark page.
const [WIDTH, HEIGHT] = [720, 360];
const [LEFT, RIGHT, TOP, BOTTOM] = [56, 610, 40, 310];
const COLOURS = ["#2563eb", "#c2570c"];
const TICKS = [0, 0.2, 0.4, 0.6, 0.8, 1];

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Each series has a `name` and, for each seed, a function from simulated seconds to the share of flows covered. */
export function plot(series, budget) {
  const x = (time) => (LEFT + ((RIGHT - LEFT) * time) / budget).toFixed(1);
  const y = (share) => (BOTTOM - (BOTTOM - TOP) * share).toFixed(1);
  const moments = Array.from({ length: 151 }, (_, step) => (budget * step) / 150);
  const axes = TICKS.flatMap((tick) => [
    `<path d="M${LEFT} ${y(tick)}H${RIGHT}" stroke="#e2e5ea"/>`,
    `<text x="${LEFT - 8}" y="${y(tick)}" dy="4" text-anchor="end">${tick * 100}%</text>`,
    `<text x="${x(tick * budget)}" y="${BOTTOM + 20}" text-anchor="middle">${Math.round(tick * budget)}</text>`,
  ]);
  const curves = series.flatMap(({ name, seeds }, index) => {
    const over = (pick, time) => pick(seeds.map((coverage) => coverage(time)));
    const points = (pick) => moments.map((time) => `${x(time)},${y(over(pick, time))}`);
    const band = [...points((shares) => Math.max(...shares)), ...points((shares) => Math.min(...shares)).reverse()];
    const [colour, final] = [COLOURS[index], over(mean, budget)];
    return [
      `<polygon points="${band.join(" ")}" fill="${colour}" opacity="0.15"/>`,
      `<polyline points="${points(mean).join(" ")}" fill="none" stroke="${colour}" stroke-width="2"/>`,
      `<text x="${RIGHT + 8}" y="${y(final)}" dy="${index * 14 - 2}" fill="${colour}" font-weight="600">${name} ${Math.floor(final * 100)}%</text>`,
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" font-family="system-ui, sans-serif" font-size="13" fill="#3b4250">`,
    "<title>Interaction flow coverage over simulated time, by strategy</title>",
    `<rect width="${WIDTH}" height="${HEIGHT}" rx="8" fill="#fff"/>`,
    `<text x="${LEFT}" y="22" font-weight="600">Interaction flow coverage: the mean and range over seeds</text>`,
    `<text x="${(LEFT + RIGHT) / 2}" y="${HEIGHT - 10}" text-anchor="middle">Simulated seconds</text>`,
    ...axes,
    ...curves,
    "</svg>\n",
  ].join("\n");
}
