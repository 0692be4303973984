//! Records a terminal's batch of punches. A line that can never count is acknowledged too, or it would come for ever.

use axum::body::Body;
use chrono::{Months, TimeDelta};

use super::Visit;
use crate::{
    engine::{Actor, ReadContext},
    files::punch_log::{self, LogLine},
    http::{extract::whole_body, problem::Problem},
    ledger::{
        Activity, Day, Dictionary, History, Refusal, Timestamp, UserId,
        access::{
            contact::{Contact, JudgedLine, NoteContact, NoteLines},
            rejected_lines::RejectedLine,
            seen_lines::{Outcome, SeenLine},
        },
        punches::placing::PlacedPunch,
        signing::{
            bulk::{MergePunches, UploadSource},
            sign_in::{Made, SignIn},
            upload_collector::PunchCollector,
        },
    },
    limits,
};

struct Batch {
    line_count: u64,
    /// The lines that have not been seen before, and the punches of those among them that count.
    new_lines: Vec<JudgedLine>,
    merge: MergePunches,
    /// The recent punches, from the earliest on, where signing a day can earn a reward.
    earning: Vec<SignIn>,
    last_erasure: u64,
}

/// Gives the number of lines, once all that they changed is durable.
pub(super) async fn receive(visit: Visit, body: Body) -> Result<u64, Problem> {
    let app = visit.app.clone();
    let body = whole_body(&app, body).await?;
    let read = app.engine.report(move |context| read_batch(context, &visit, &body).map(|batch| (visit, batch)));
    let (visit, Batch { line_count, new_lines, merge, earning, last_erasure }) = read.await?;
    if new_lines.is_empty() {
        return visit.note(Contact::Batch(visit.stamp.clone())).await.map(|()| line_count);
    }
    // The lines of a user who was erased while they were read look new.
    app.engine.read(|ledger, _| ledger.check_no_erasure_since(last_erasure)).await?;
    let (activity, mut earning) = (merge.activity.clone(), earning.into_iter());
    while earning.len() > 0 {
        // The merge holds a punch that is refused here, such as one of a locked day.
        app.engine.sign_in_all(&activity, earning.by_ref().take(limits::LIVE_SIGN_INS).collect()).await?;
    }
    if new_lines.iter().any(|(line, _)| line.outcome == Outcome::Taken) {
        Actor::named(&visit.serial.to_string()).does(app.engine.execute_large(merge)).await?;
    }
    let mut rest = new_lines.into_iter();
    while rest.len() > 0 {
        let lines = rest.by_ref().take(NoteLines::MOST).collect();
        // The terminal resumes after the stamp, so that goes with the last lines.
        let contact = if rest.len() == 0 { Contact::Batch(visit.stamp.clone()) } else { Contact::Plain };
        let note = NoteContact { serial: visit.serial.clone(), contact };
        app.engine.execute(NoteLines { note, activity: activity.clone(), lines }).await?;
    }
    Ok(line_count)
}

fn read_batch(context: &ReadContext, visit: &Visit, body: &[u8]) -> Result<Batch, Refusal> {
    let (activity, _) = context.activity(&visit.terminal.setup.activity)?;
    let (mut ids, mut punches) = (Dictionary::default(), PunchCollector::default());
    let (mut line_count, mut new_lines, mut recent) = (0, Vec::new(), Vec::new());
    let oldest = visit.now - TimeDelta::hours(limits::LATE_SIGN_IN_HOURS.into());
    for line in punch_log::lines(body) {
        line_count += 1;
        let number = line.user.as_ref().and_then(|user| context.numbers(std::slice::from_ref(user))[0]);
        let time = line.line_time();
        let earlier = context.ledger.access.seen.outcome(&visit.serial, &activity.name, time, number);
        if matches!(earlier, Some(Outcome::Taken | Outcome::Rejected)) {
            continue;
        }
        let (outcome, listed) = match place(&line, visit, activity, number) {
            Ok((.., placed)) if activity.is_dropped(placed.day) => continue,
            Err((Outcome::KeptOut, _)) if earlier.is_some() => continue,
            Ok((user, instant, placed)) => {
                recent.extend(
                    (instant >= oldest && !activity.settings.rewards.is_empty()).then(|| (instant, user.clone())),
                );
                punches.add_placed(&mut ids, user, placed);
                (Outcome::Taken, None)
            }
            Err((outcome, reason)) => {
                let text = String::from_utf8_lossy(line.bytes).chars().take(limits::REJECTED_LINE_CHARS).collect();
                (outcome, Some(RejectedLine::new(line.user.clone(), text, reason)))
            }
        };
        new_lines.push((SeenLine { user: line.user, time, outcome }, listed));
        check_limit!(too_many_new_lines => "new lines in one batch", new_lines.len(), limits::NEW_LINES_IN_A_BATCH)?;
    }
    let merge = MergePunches {
        activity: activity.name.clone(),
        punches: punches.finish(&ids),
        source: UploadSource::Terminal(visit.serial.to_string().into()),
    };
    recent.sort();
    let source = Some(visit.serial.to_string().into());
    let earn = |(instant, user)| SignIn {
        source: source.clone(),
        made: Made::AtTerminal(instant),
        ..SignIn::new(activity.name.clone(), user)
    };
    Ok(Batch {
        line_count,
        new_lines,
        merge,
        earning: recent.into_iter().map(earn).collect(),
        last_erasure: context.ledger.last_erasure,
    })
}

/// The error says why the line cannot count, and whether it ever may.
fn place<'a>(
    line: &'a LogLine,
    visit: &Visit,
    activity: &Activity,
    number: Option<u64>,
) -> Result<(&'a UserId, Timestamp, PlacedPunch), (Outcome, Refusal)> {
    let placed = || {
        let (time, user) =
            (line.time.clone()?, line.user.as_ref().ok_or_else(|| refusal!(line_without_id => "it has no id"))?);
        let instant =
            visit.terminal.setup.time_zone.unwrap_or(activity.settings.zone_on(time.date())).first_reaching(time);
        // East of Greenwich, a clock that was reset to the start of 1970 shows an instant of 1969.
        Day::checked(instant.date_naive()).ok_or_else(|| punch_log::outside_the_years(time))?;
        refuse_if!(instant - visit.now > TimeDelta::minutes(limits::CLOCK_AHEAD_MINUTES), line_in_future =>
            "{shown} was over {limit} minutes ahead when it came", shown = time.to_string(),
            limit = limits::CLOCK_AHEAD_MINUTES; day = Day::clamped(time.date()));
        let number = activity.roster.badge_owner(user, activity.settings.today(instant, None)).or(number);
        Ok((user, instant, History::new(activity, user, number).place_punch(instant, None)))
    };
    let (user, instant, placed) = placed().map_err(|reason| (Outcome::Rejected, reason))?;
    check_not_too_early(placed.day, visit, activity).map_err(|reason| (Outcome::KeptOut, reason))?;
    Ok((user, instant, placed))
}

fn check_not_too_early(day: Day, visit: &Visit, activity: &Activity) -> Result<(), Refusal> {
    if let Some(since) = visit.terminal.setup.since {
        refuse_if!(day < since, before_since at "since" => "{day} is before `since`, {since}", since, day);
    } else {
        let added = activity.settings.today(visit.terminal.status.added_at.unwrap_or(visit.now), None);
        refuse_if!(day.date() < added.date() - Months::new(12), line_too_old at "since" =>
            "{day} is over a year before the terminal was added, on {added}: set `since` to allow it", day, added);
    }
    Ok(())
}
