// A user's own page, for a phone: one button to sign in, the streak, the next rewards and the month.

import { date, number } from "../language.js";
import { Icon } from "../ui/icon.js";
import { html, useLayoutEffect, useRef, useState } from "../vendor/htm-preact.js";
import { Month } from "./month.js";
import { start } from "./page.js";
import { describe, Question, Warning } from "./parts.js";
import { punch } from "./request.js";
import { useStanding } from "./standing.js";
import { dayInWords, reason, say, timeOfDay } from "./words.js";

/** @import { Outcome } from "./types.js" */
/** @typedef {{ outcome: Outcome, missedDay?: string }} Attempt */

const REWARDS_SHOWN = 3;

/** @param {{ attempt: Attempt }} props */
function Notice({ attempt: { outcome, missedDay } }) {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  // A make-up begins further down the page.
  useLayoutEffect(() => void element.current?.scrollIntoView({ block: "nearest" }), [outcome]);
  const receipt = "receipt" in outcome ? outcome.receipt : undefined;
  const { tone, icon, title, text } =
    receipt && missedDay
      ? { tone: "good", icon: "check", title: say("makeUp.done", { day: date(missedDay, "short") }), text: undefined }
      : describe(outcome);
  const earned = outcome.kind === "again" ? [] : (receipt?.rewards ?? []).map(({ name }) => name);
  return html`
    <div ref=${element} class="outcome ${tone}" role=${receipt ? undefined : "alert"}>
      <span class="emblem"><${Icon} name=${icon} /></span>
      <div>
        <strong>${missedDay && !receipt ? `${date(missedDay, "short")} · ${title}` : title}</strong>
        ${text && html`<p>${text}</p>`}
        ${earned.length > 0 && html`<p>${say("reward.earned", { names: earned.join(" · ") })}</p>`}
      </div>
    </div>`;
}

/** @param {import("./standing.js").Standing} standing */
function currentInWords({ current: { day, status, late, first_at, last_at }, summary }) {
  if (status !== "signed") return say(status === "off" || status === "excused" ? "me.notNeeded" : "me.notYet");
  const times = [first_at, last_at].flatMap((at) => (at ? [timeOfDay(at)] : [])).join(" – ");
  const key = late ? "me.signedLate" : "me.signed";
  return html`${say(day === summary.today ? key : `${key}On`, { day: date(day, "short") })} ${times && html`<time>${times}</time>`}`;
}

/** @param {{ summary: Summary }} props */
function Figures({ summary }) {
  /** @param {string} label @param {number} value */
  const figure = (label, value) => html`<div><dt>${label}</dt><dd>${number(value)}</dd></div>`;
  return html`
    <dl class="panel own-figures">
      ${figure(say("me.streak"), summary.streak)}${figure(say("me.longest"), summary.longest_streak)}
      ${figure(say("me.total"), summary.total_days)}
    </dl>`;
}

/** The nearest comes first. A reward may count days or weeks, so no unit is named.
 * @param {{ rewards: RewardPreview[] }} props */
function NextRewards({ rewards }) {
  const coming = rewards
    .flatMap(({ next_at, ...reward }) => (next_at === null ? [] : [{ ...reward, goal: next_at }]))
    .sort((a, b) => Number(b.due_today) - Number(a.due_today) || a.goal - a.progress - (b.goal - b.progress))
    .slice(0, REWARDS_SHOWN);
  if (coming.length === 0) return null;
  const title = say("reward.next", { n: coming.length });
  const rows = coming.map(
    ({ name, progress, goal, due_today }) => html`
      <li key=${name}>
        <${Icon} name="star" /><b>${name}</b>
        <span>${due_today ? say("reward.due") : say("reward.progress", { progress, goal })}</span>
        <progress max=${goal} value=${progress} aria-label=${name} />
      </li>`,
  );
  return html`<section class="panel next-rewards" aria-label=${title}><h2>${title}</h2><ul>${rows}</ul></section>`;
}

/** @param {import("./page.js").PageProps} props */
function Me({ access }) {
  const user = access.user ?? "";
  const [attempt, setAttempt] = useState(/** @type {Attempt | undefined} */ (undefined));
  const [askedDay, setAskedDay] = useState(/** @type {string | undefined} */ (undefined));
  const [isSending, setSending] = useState(false);
  const { standing, problem, isStale, reload, showMonth } = useStanding(access, () => setAttempt(undefined));
  const currentDay = standing?.current.day;
  // Yesterday's "Signed in" must not stand under today's date.
  useLayoutEffect(() => {
    setAttempt((last) =>
      last && "receipt" in last.outcome && last.outcome.receipt.day !== currentDay ? undefined : last,
    );
  }, [currentDay]);

  /** @param {string} [missedDay] */
  async function send(missedDay) {
    setAskedDay(undefined);
    if (isSending) return;
    const wasInDoubt = attempt?.outcome.kind === "unknown";
    setSending(true);
    setAttempt(undefined);
    const outcome = await punch(access, user, missedDay);
    setAttempt({
      outcome: wasInDoubt && outcome.kind === "again" ? { ...outcome, kind: "recorded" } : outcome,
      missedDay,
    });
    setSending(false);
    reload();
  }
  const fresh = isStale ? undefined : standing;
  const isSigned = fresh?.current.status === "signed";
  const verb = say(isSigned ? "me.again" : "me.signIn");
  return html`
    <main>
      <section class="panel own-today">
        <p class="who"><${Icon} name="user" /><bdi>${user}</bdi></p>
        <h1>${fresh ? dayInWords(fresh.summary.today, "UTC") : say("me.title")}</h1>
        <p class="today-status">${fresh ? currentInWords(fresh) : !problem && say("loading")}</p>
        <button type="button" class="punch ${isSigned ? "" : "primary"}" aria-busy=${String(isSending)} onClick=${() => send()}>
          <${Icon} name=${isSigned ? "clock" : "check"} />${isSending ? say("punch.sending") : verb}
        </button>
        <div role="status">${attempt && html`<${Notice} attempt=${attempt} />`}</div>
      </section>
      ${problem && html`<${Warning} text=${standing ? say("me.stale", { why: reason(problem) }) : reason(problem)} />`}
      ${
        standing &&
        html`
          <div class="standing ${isStale ? "outdated" : ""}">
            <${Figures} summary=${standing.summary} />
            <${NextRewards} rewards=${standing.rewards} />
            <${Month} standing=${standing} onMonth=${showMonth} onMakeUp=${isSending ? undefined : setAskedDay} />
          </div>`
      }
      ${
        askedDay &&
        html`<${Question} title=${say("makeUp.question", { day: date(askedDay, "short") })}
          text=${say("makeUp.cost", { n: standing?.summary.make_ups_left ?? 0 })} no=${say("cancel")} yes=${say("makeUp.verb")}
          onNo=${() => setAskedDay(undefined)} onYes=${() => send(askedDay)} />`
      }
    </main>`;
}

start("me", Me);
