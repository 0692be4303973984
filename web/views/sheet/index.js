// The attendance sheet of a month or a pay period: its filters, its pages and its downloads.

import { get } from "../../api.js";
import { useLoad, usePages } from "../../hooks.js";
import { t } from "../../language.js";
import { choose } from "../../route.js";
import { Blank, Heading, Loaded, MarkLegend } from "../../ui/cards.js";
import { DownloadButton, GroupPicker, Pager, SegmentPicker, Tabs } from "../../ui/controls.js";
import { SearchBox } from "../../ui/search-box.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { Exceptions } from "./exceptions.js";
import { Lock } from "./lock.js";
import { chosenPeriod, PeriodPicker } from "./period.js";
import { SheetTable } from "./table.js";

const PAGE = 50;
/** The last row adds up a sheet of this many rows, and only the page of a longer one. */
const MOST_SUMMED = 2_000;

/** @param {Session} session */
export function SheetView(session) {
  const { base, query, service } = session;
  const period = chosenPeriod(session);
  const segment = query.get("segment") ?? "";
  const days = period.month ? { month: period.month } : { from: period.from, to: period.to };
  const params = { ...days, segment, group: query.get("group") };
  const [search, setSearch] = useState("");
  const [mended, setMended] = useState(0);
  const reachesSegments = service.restrictions.activities === null && service.restrictions.group === null;
  /** @param {string} format @param {string} label */
  const download = (format, label) =>
    html`<${DownloadButton} path="${base}/sheet.${format}" params=${params}>${label}<//>`;
  return html`
    <${Heading} title=${t("view.sheet")} text=${t("sheet.text")}>
      <${SearchBox} onSearch=${setSearch} />
      ${search ? html`<span class="muted">${t("sheet.noDownload")}</span>` : [download("csv", "CSV"), download("xlsx", "Excel")]}
    <//>
    <div class="row bottom filters sheet-filters">
      <${PeriodPicker} session=${session} period=${period} />
      <${GroupPicker} session=${session} />
      ${(reachesSegments || segment) && html`<${SegmentPicker} segment=${segment} />`}
    </div>
    <${Lock} session=${session} period=${period} />
    ${session.uses.times && html`<${Exceptions} session=${session} period=${period} onChanged=${() => setMended((count) => count + 1)} />`}
    <${Rows} key=${JSON.stringify([params, !search])} ...${{ session, period, params, search, mended }} />`;
}

/** @param {{ session: Session, period: SheetPeriod, params: Params, search: string, mended: number }} props */
function Rows({ session, period, params, search, mended }) {
  const { base, today, activity, uses, query } = session;
  const isTotalsOnly = query.has("totals");
  const pages = usePages([search]);
  const page = { q: search, limit: PAGE, after: pages.after };
  const load = useLoad(
    async (signal) => {
      /** @type {(part: Params) => Promise<Sheet>} */
      const read = (part) => get(`${base}/sheet`, { ...params, ...part }, signal);
      const sheet = await read(page);
      const isSummedApart = sheet.rows.length < sheet.count && sheet.count <= MOST_SUMMED;
      return { ...sheet, summed: (isSummedApart ? await read({ q: search, limit: MOST_SUMMED }) : sheet).rows };
    },
    // What is shown as locked must be what was locked.
    [page, today, activity.locked_through, mended],
  );

  /** @param {NonNullable<typeof load.data>} sheet */
  function content({ days, rows, summed, count, next }) {
    if (count === 0) return html`<${Blank} icon="sheet" title=${t(search ? "sheet.notFound" : "sheet.none")} />`;
    const hasLateness = uses.lateness || rows.some((row) => row.late > 0);
    const marks = [
      "signed",
      ...(hasLateness ? ["late"] : []),
      "excused",
      "frozen",
      "absent",
      "pending",
      "off",
      "dropped",
    ];
    const half =
      rows.some((row) => row.half_days.length > 0) &&
      html`<li><i class="mark off half" aria-hidden="true">½</i>${t("sheet.halfDay")}</li>`;
    const layouts = [
      ["", t("sheet.byDay")],
      ["true", t("sheet.totals")],
    ];
    return html`
      <div class="row">
        <${Tabs} label=${t("sheet.shown")} value=${isTotalsOnly ? "true" : ""} options=${layouts} onChange=${(/** @type {string} */ totals) => choose({ totals })} />
      </div>
      <${SheetTable} key=${rows[0]?.user} days=${isTotalsOnly ? [] : days} ...${{ session, period, rows, summed, count, hasLateness }} />
      <div class="row between">
        ${!isTotalsOnly && html`<${MarkLegend} marks=${marks} drawn=${rows.flatMap((row) => row.statuses)}>${half}<//>`}
        <${Pager} pages=${pages} size=${PAGE} count=${count} next=${next} />
      </div>`;
  }
  return html`<section class="card"><${Loaded} load=${load}>${content}<//></section>`;
}
