import { shown } from "./timing.js";

const colours = ["#2563eb", "#d97706"];
const [width, left, top, rowHeight, barHeight] = [760, 210, 64, 34, 12];
const ticks = [0.1, 1, 10, 100, 1000];

/** Ratios as bars on a logarithmic axis, growing left or right from 1. */
export function barChart(title: string, series: string[], rows: { label: string; ratios: number[] }[]): string {
  const bottom = top + rows.length * rowHeight;
  const x = (ratio: number) => Math.round(left + (Math.log10(Math.max(ratio, 0.1)) + 1) * 128);
  const text = (at: number, y: number, content: string, more = "") =>
    `<text x="${at}" y="${y}" ${more}>${content}</text>`;
  const parts = [
    `<rect width="100%" height="100%" fill="#fff"/>`,
    text(16, 26, title, 'font-size="16" font-weight="bold"'),
    ...series.map((name, index) => text(16 + index * 120, 46, `■ ${name}`, `fill="${colours[index]}"`)),
    ...ticks.flatMap((tick) => [
      `<path d="M${x(tick)} ${top - 6}V${bottom}" stroke="${tick === 1 ? "#111" : "#ddd"}"/>`,
      text(x(tick), bottom + 16, `${tick}×`, 'text-anchor="middle"'),
    ]),
    ...rows.flatMap(({ label, ratios }, row) => [
      text(left - 10, top + row * rowHeight + 17, label, 'text-anchor="end"'),
      ...ratios.flatMap((ratio, index) => {
        const y = top + row * rowHeight + index * (barHeight + 1);
        const [from, to] = [Math.min(x(1), x(ratio)), Math.max(x(1), x(ratio))];
        return [
          `<rect x="${from}" y="${y}" width="${to - from}" height="${barHeight}" fill="${colours[index]}"/>`,
          text(to + 4, y + 10, shown(ratio), 'font-size="11"'),
        ];
      }),
    ]),
  ];
  const size = `viewBox="0 0 ${width} ${bottom + 28}" width="${width}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="13">\n<title>${title}</title>\n${parts.join("\n")}\n</svg>\n`;
}
