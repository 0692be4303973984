// A chart of stacked bars or of lines, with its figures as a table for those who cannot see or point at it.

import { useLoad } from "../hooks.js";
import { language, number, t } from "../language.js";
import { html, useEffect, useRef, useState } from "../vendor/htm-preact.js";
import { Failure } from "./cards.js";

/** @typedef {{ label: string, colour: string, values: number[] }} Series `colour` names a CSS variable. */
/** @typedef {{ label: string, values: (number | null)[], note?: string }} Footer The table's last row. Only the caller
 *   knows which columns add up, and gives null for the others. */
/** @typedef {{ type: "bar" | "line", label: string, axis: string, namesAxis?: boolean, ticks: string[], titles: string[],
 *   series: Series[], faint?: boolean[], footer: Footer, isDark: boolean }} PlotProps */

/** The height of each stack of bars, if there are stacks. @param {PlotProps} props */
function stackTotals({ type, series, ticks }) {
  if (type !== "bar" || series.length < 2) return null;
  return ticks.map((_, index) => series.reduce((sum, { values }) => sum + values[index], 0));
}

/** @param {HTMLCanvasElement} canvas @param {PlotProps} props */
function draw(canvas, props) {
  const { type, axis, namesAxis, ticks, titles, series, faint } = props;
  // A canvas knows no CSS variables, so the browser resolves them for it.
  const colour = (/** @type {string} */ name) => {
    canvas.style.color = `var(--${name})`;
    return getComputedStyle(canvas).color;
  };
  const text = { color: colour("muted"), font: { family: getComputedStyle(canvas).fontFamily, size: 12 } };
  const datasets = series.map(({ label, values, colour: name }) => {
    const solid = colour(name);
    const line = { borderColor: solid, backgroundColor: solid, borderWidth: 2, pointRadius: values.length > 1 ? 0 : 3 };
    if (type === "line") return { label, data: values, ...line };
    const backgroundColor = values.map((_, index) => (faint?.[index] ? solid.replace(")", ", 0.35)") : solid));
    return { label, data: values, backgroundColor, borderRadius: 3, maxBarThickness: 44, categoryPercentage: 0.86 };
  });
  const totals = stackTotals(props);
  return new Chart(canvas, {
    type,
    data: { labels: ticks, datasets },
    options: {
      locale: language,
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      scales: {
        x: {
          stacked: type === "bar",
          title: { ...text, display: !!namesAxis, text: axis },
          grid: { display: false },
          border: { color: colour("line") },
          ticks: { ...text, maxRotation: 0, autoSkipPadding: 24 },
        },
        y: {
          stacked: type === "bar",
          beginAtZero: true,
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
            footer: ([item]) => (totals ? t("users", { n: totals[item.dataIndex] }) : ""),
          },
        },
      },
    },
  });
}

/** @param {PlotProps} props */
function Table(props) {
  const { label, axis, titles, series, footer } = props;
  const totals = stackTotals(props);
  const columns = totals ? [...series, { label: t("chart.total"), values: totals }] : series;
  /** @param {string} title @param {(number | null)[]} values */
  const row = (title, values) =>
    html`<tr><th scope="row">${title}</th>${values.map((value) => html`<td>${value === null ? "–" : number(value)}</td>`)}</tr>`;
  return html`
    <div class="scroll short" tabindex="0" role="group" aria-label=${t("chart.table", { name: label })}>
      <table class="plotted">
        <thead><tr><th scope="col">${axis}</th>${columns.map((column) => html`<th scope="col">${column.label}</th>`)}</tr></thead>
        <tbody>${titles.map((title, index) =>
          row(
            title,
            columns.map(({ values }) => values[index]),
          ),
        )}</tbody>
        <tfoot>${row(footer.label, footer.values)}</tfoot>
      </table>
    </div>
    ${footer.note && html`<p class="caption">${footer.note}</p>`}`;
}

/** @param {PlotProps} props */
export function Plot(props) {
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
    <div class="chart" aria-busy=${String(library.isLoading)}><canvas ref=${canvas} role="img" aria-label=${t("chart.picture", { name: props.label })} /></div>
    <details onToggle=${() => setShowsTable(true)}>
      <summary>${t("asTable")}</summary>
      ${showsTable && html`<${Table} ...${props} />`}
    </details>`;
}
