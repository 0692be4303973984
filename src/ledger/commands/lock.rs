//! Which changes of settings and of members would reach into the locked period.

use std::collections::BTreeSet;

use crate::ledger::{Day, DayRange, Member, Refusal, Settings, Timestamp};

fn locked(through: Day, why: impl Into<String>, instead: Option<&'static str>) -> Result<(), Refusal> {
    Err(Refusal::PeriodLocked { through, why: why.into(), instead })
}

/// The days that one request opens or locks may change in that same request.
pub(super) fn check_settings(old: Option<&Settings>, new: &Settings, now: Timestamp) -> Result<(), Refusal> {
    let (today, what_decides) =
        (new.today(now, None), |one: &Settings| (one.locked_through, one.time_zone, one.day_starts_at));
    if let Some(through) = new.locked_through.filter(|through| *through >= today)
        && old.map(what_decides) != Some(what_decides(new))
    {
        return Err(Refusal::Invalid(format!("`locked_through`, {through}, must lie before today, {today}")));
    }
    let Some((old, through)) = old.and_then(|old| Some((old, old.locked_through.min(new.locked_through)?))) else {
        return Ok(());
    };
    let first_difference =
        |a: &BTreeSet<Day>, b| a.symmetric_difference(b).next().copied().filter(|day| *day <= through);
    for (field, old_days, new_days) in
        [("holidays", &old.holidays, &new.holidays), ("extra_workdays", &old.extra_workdays, &new.extra_workdays)]
    {
        if let Some(day) = first_difference(old_days, new_days) {
            let why = format!("{day} cannot be added to `{field}` or removed from it");
            return locked(through, why, Some("send the locked days as they are"));
        }
    }
    // Neither week changes between two of these days.
    let week_ends = old.earlier_workdays.iter().chain(&new.earlier_workdays).map(|week| week.until.min(through));
    if week_ends.chain([through]).any(|day| old.week_on(day) != new.week_on(day)) {
        let instead = "keep the old week for them in `earlier_workdays`";
        return locked(through, "the work week of the locked days cannot change", Some(instead));
    }
    Ok(())
}

pub(super) fn check_deletion(settings: &Settings) -> Result<(), Refusal> {
    settings.locked_through.map_or(Ok(()), |through| locked(through, "the activity cannot be deleted", None))
}

/// `None` is somebody who is not on the roster.
pub(super) fn check_member(settings: &Settings, old: Option<&Member>, new: Option<&Member>) -> Result<(), Refusal> {
    let Some(through) = settings.locked_through else { return Ok(()) };
    let locked_dates = |member: Option<&Member>| -> Option<DayRange> {
        Some(member?.dates().overlap(Day::FIRST.through(through))).filter(|days| days.len() > 0)
    };
    if locked_dates(old) != locked_dates(new) {
        return match (old, new) {
            (None, _) => locked(through, "the member cannot be added", Some("give a later `joined`")),
            (_, None) => locked(through, "the member cannot be deleted", Some("set `left`")),
            _ => locked(through, "`joined` and `left` cannot move a locked day in or out", Some("give a later day")),
        };
    }
    let [old, new] = [old, new].map(|member| member.map_or(&[][..], |member| member.schedules.through(through)));
    if old != new {
        let why = "a schedule that starts on a locked day cannot be added, changed or removed";
        return locked(through, why, Some("send those as they are and add one with a later `from`"));
    }
    Ok(())
}
