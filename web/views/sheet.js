// The month's attendance sheet, a page at a time, and whole as a download.

import { download, get } from "../api.js";
import { chosenMonth } from "../days.js";
import { useAction, useLoad, usePages } from "../hooks.js";
import { date, t } from "../language.js";
import { Blank, Failure, GLYPHS, Heading, Loaded, MarkLegend, Person } from "../ui/cards.js";
import { MonthPicker, Pager, SegmentPicker } from "../ui/controls.js";
import { Icon } from "../ui/icon.js";
import { html } from "../vendor/htm-preact.js";

const PAGE = 50;
const TOTALS = /** @type {const} */ (["required", "signed", "late", "excused", "absent"]);

/** @param {Session} session */
export function SheetView(session) {
  const { base, today, query } = session;
  const [month, segment] = [chosenMonth(session), query.get("segment") ?? ""];
  const saving = useAction();
  /** @param {string} format @param {string} label */
  const saver = (format, label) => html`
    <button type="button" aria-busy=${String(!!saving.isBusy)}
      onClick=${() => saving.run(() => download(`${base}/sheet.${format}`, { month, segment }))}>
      <${Icon} name="download" />${label}
    </button>`;
  return html`
    <${Heading} title=${t("view.sheet")} text=${t("sheet.text")}>${saver("csv", "CSV")}${saver("xlsx", "Excel")}<//>
    <${Failure} error=${saving.error} />
    <div class="row bottom filters"><${MonthPicker} month=${month} /><${SegmentPicker} segment=${segment} /></div>
    <${Grid} key="${month} ${segment}" ...${{ base, month, segment, today }} />`;
}

/** @param {{ base: string, month: string, segment: string, today: string }} props */
function Grid({ base, month, segment, today }) {
  const pages = usePages();
  /** @type {import("../hooks.js").Load<Sheet>} */
  const load = useLoad(
    (signal) => get(`${base}/sheet`, { month, segment, limit: PAGE, after: pages.after }, signal),
    [pages.after, today],
  );

  /** @param {SheetRow} row @param {string[]} days */
  const line = (row, days) => html`
    <tr key=${row.user}>
      <th scope="row"><${Person} user=${row.user} name=${row.name} month=${month} /></th>
      ${row.statuses.map((status, index) => {
        const mark = row.late_days.includes(days[index]) ? "late" : status;
        const label = `${date(days[index], "short")} · ${t(`mark.${mark}`)}`;
        return html`<td><i class="mark ${mark}" role="img" aria-label=${label} title=${label}>${GLYPHS[mark]}</i></td>`;
      })}
      ${TOTALS.map((total) => html`<td class=${row[total] ? "total" : "total muted"}>${row[total]}</td>`)}
    </tr>`;

  /** @param {Sheet} sheet */
  const content = ({ days, rows, count, next }) =>
    count === 0
      ? html`<${Blank} icon="sheet" title=${t("sheet.none")} />`
      : html`
    <div class="scroll tall" tabindex="0" key=${rows[0]?.user}>
      <table class="sheet">
        <thead>
          <tr>
            <th>${t("users", { n: count })}</th>
            ${days.map((day, index) => html`<th aria-current=${day === today ? "date" : undefined}><small>${date(day, "initial")}</small>${index + 1}</th>`)}
            ${TOTALS.map((total) => html`<th class="total">${t(`mark.${total}`)}</th>`)}
          </tr>
        </thead>
        <tbody>${rows.map((row) => line(row, days))}</tbody>
      </table>
    </div>
    <div class="row between">
      <${MarkLegend} marks=${["signed", "late", "excused", "frozen", "absent", "pending", "off"]} drawn=${rows.flatMap((row) => row.statuses)} />
      <${Pager} pages=${pages} size=${PAGE} count=${count} next=${next} />
    </div>`;
  return html`<section class="card"><${Loaded} load=${load}>${content}<//></section>`;
}
