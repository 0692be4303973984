// A stacked bar chart, with its figures as a table for those who cannot see or point at it.

import { useLoad } from "../hooks.js";
import { language, number, t } from "../language.js";
import { html, useEffect, useRef, useState } from "../vendor/htm-preact.js";
import { Failure } from "./cards.js";

/** @typedef {{ label: string, colour: string, values: number[] }} Series `colour` names a CSS variable. */
/** @typedef {{ label: string, axis: string, ticks: string[], titles: string[], series: Series[], faint?: boolean[], isDark: boolean }} BarsProps */

/** @param {HTMLCanvasElement} canvas @param {BarsProps} props */
function draw(canvas, { ticks, titles, series, faint }) {
  // A canvas knows no CSS variables, so the browser resolves them for it.
  const colour = (/** @type {string} */ name) => {
    canvas.style.color = `var(--${name})`;
    return getComputedStyle(canvas).color;
  };
  const text = { color: colour("muted"), font: { family: getComputedStyle(canvas).fontFamily, size: 12 } };
  const datasets = series.map(({ label, values, colour: name }) => {
    const solid = colour(name);
    const backgroundColor = values.map((_, index) => (faint?.[index] ? solid.replace(")", ", 0.35)") : solid));
    return { label, data: values, backgroundColor, borderRadius: 3, maxBarThickness: 44, categoryPercentage: 0.86 };
  });
  const total = (/** @type {number} */ index) => series.reduce((sum, { values }) => sum + values[index], 0);
  return new Chart(canvas, {
    type: "bar",
    data: { labels: ticks, datasets },
    options: {
      locale: language,
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      scales: {
        x: {
          stacked: true,
          grid: { display: false },
          border: { color: colour("line") },
          ticks: { ...text, maxRotation: 0, autoSkipPadding: 24 },
        },
        y: {
          stacked: true,
          grid: { color: colour("line"), drawTicks: false },
          border: { display: false },
          ticks: {
            ...text,
            padding: 8,
            precision: 0,
            maxTicksLimit: 6,
            callback: (value) => number(Number(value), { notation: "compact" }),
          },
        },
      },
      plugins: {
        legend: { display: false },
        tooltip: {
          padding: 10,
          boxPadding: 4,
          callbacks: {
            title: ([item]) => titles[item.dataIndex],
            footer: ([item]) => (series.length > 1 ? t("users", { n: total(item.dataIndex) }) : ""),
          },
        },
      },
    },
  });
}

/** @param {BarsProps} props */
export function Bars(props) {
  const { label, axis, titles, series } = props;
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const [showsTable, setShowsTable] = useState(false);
  // The library is larger than all the rest, and only this view needs it.
  const library = useLoad(() => import("../vendor/chart.js"), []);
  useEffect(() => {
    const chart = library.data && canvas.current && draw(canvas.current, props);
    return () => chart?.destroy();
  }, [library.data, JSON.stringify(props)]);
  return html`
    <${Failure} error=${library.error} />
    <div class="chart" aria-busy=${String(library.isLoading)}><canvas ref=${canvas} role="img" aria-label=${label} /></div>
    <details onToggle=${() => setShowsTable(true)}>
      <summary>${t("asTable")}</summary>
      ${
        showsTable &&
        html`
        <div class="scroll short" tabindex="0">
          <table class="numbers">
            <thead><tr><th>${axis}</th>${series.map((one) => html`<th>${one.label}</th>`)}</tr></thead>
            <tbody>
              ${titles.map(
                (title, index) => html`
                <tr><th scope="row">${title}</th>${series.map((one) => html`<td>${number(one.values[index])}</td>`)}</tr>`,
              )}
            </tbody>
          </table>
        </div>`
      }
    </details>`;
}
