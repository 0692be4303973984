//! A user's move to another zone. Each of their days must still be closed exactly once.

use super::{
    zone_limits::{Counted, ZoneLimit},
    zones::ZoneEntry,
};
use crate::{
    ledger::{
        Activity, Day, Decision, Event, Garbage, History, Refusal, Timestamp, Zone,
        core::{changes::Changes, editor::Editor},
        punches::{
            derivation::Derivation,
            facts::{Origin, Punch, Verdict, When},
        },
        rewards::preview::RewardPreview,
    },
    limits,
};

/// What a request's `time_zone` changes, which is mostly nothing.
pub(in crate::ledger) struct Move {
    /// The zone that the request is judged in. `None` is the activity's.
    pub zone: Option<Zone>,
    events: Vec<Event>,
    /// If the move excuses a day or spends freezes, the activity as it then is, since rewards count the streak.
    after: Option<Activity>,
}

impl Move {
    /// `signing_at` is the instant of a sign-in. A zone that would break a limit is passed over.
    pub fn to(
        zone: Option<Zone>,
        history: &History,
        now: Timestamp,
        signing_at: Option<Timestamp>,
    ) -> Result<Move, Refusal> {
        let (activity, own) = (history.activity, history.zone(None));
        let staying = |zone| Ok(Move { zone, events: Vec::new(), after: None });
        if zone.is_none() || !activity.settings.remember_zones || own == zone {
            return staying(zone.or(own));
        }
        let skipped = signing_at.and_then(|instant| history.skipped_day(zone, instant));
        let reopens = signing_at.into_iter().chain([now]).any(|instant| history.reopens_a_day(zone, instant));
        let is_rescue = own.is_some() && (skipped.is_some() || reopens);
        if own.is_some() && history.times_under(ZoneLimit::Moved, now) > 0
            || is_rescue && history.times_under(ZoneLimit::Rescued, now) >= limits::RESCUES
        {
            return staying(own);
        }
        let known = activity.zones.place_of(zone).map(|place| activity.zones_in_use()[usize::from(place)]);
        let new = known.unwrap_or(ZoneEntry::new(zone, (activity.settings.today(now, zone) - 1).max(Day::FIRST)));
        activity.check_closed_in(&[new], now)?;

        let mut moved = Move { zone, events: Vec::new(), after: None };
        if let Some(day) = skipped {
            let mut derivation = Derivation::new(history);
            derivation.add(day, Punch::new(When::Day(Verdict::Excused), Origin::default()));
            derivation.derive(day.through(day));
            moved.events = history.events_of(derivation.results(), |_| true);
            moved.after = Some(applied(activity.clone(), history, &moved.events));
        }
        let remembered = |closed, frozen| Event::ZoneRemembered {
            activity: activity.name.clone(),
            user: history.id.clone(),
            zone: new,
            closed,
            frozen,
            counted: Counted::new(now, is_rescue),
        };
        let (mut closed, mut frozen) = (Vec::new(), Vec::new());
        if history.number.is_some() && activity.settings.max_freezes > 0 {
            let old = activity.zone_of(history.number);
            // Going west, the user meets days again that they have had closed. Going east, they skip the closing of some.
            closed.extend((new.closed_through + 1).through(old.closed_through).days());
            let is_being_signed = |day| signing_at.is_some_and(|instant| activity.settings.today(instant, zone) == day);
            for day in (old.closed_through + 1).through(new.closed_through).days().filter(|day| !is_being_signed(*day))
            {
                let so_far = History::new(moved.after.as_ref().unwrap_or(activity), history.id, history.number);
                if so_far.freezes() > 0 && so_far.would_freeze(day) {
                    let copy = moved.after.take().unwrap_or_else(|| activity.clone());
                    moved.after = Some(applied(copy, history, &[remembered(Vec::new(), vec![day])]));
                    frozen.push(day);
                }
            }
        }
        moved.events.push(remembered(closed, frozen));
        Ok(moved)
    }

    /// Decides the rest of a command as though the user had moved already, and puts the move before it.
    pub fn then<R>(
        self,
        history: &History,
        decide: impl FnOnce(&History) -> Result<Decision<R>, Refusal>,
    ) -> Result<Decision<R>, Refusal> {
        let moved = self
            .after
            .as_ref()
            .map(|after| History { shared: history.shared, ..History::new(after, history.id, history.number) });
        let mut decision = decide(moved.as_ref().unwrap_or(history))?;
        if !self.events.is_empty() {
            decision.events.splice(..0, self.events);
        }
        Ok(decision)
    }
}

/// The previews as a sign-in from that zone would find things, which may be after its move has spent a freeze.
pub fn preview_rewards_in(
    history: &History,
    zone: Option<Zone>,
    now: Timestamp,
) -> Result<Vec<RewardPreview>, Refusal> {
    let moved = Move::to(zone, history, now, Some(now))?;
    let today = history.place_punch(now, moved.zone).day;
    moved.then(history, |history| Ok(Decision::new([], history.reward_previews(today)))).map(|decision| decision.reply)
}

/// The copy of an activity, after events of this user.
fn applied(mut copy: Activity, history: &History, events: &[Event]) -> Activity {
    let mut editor = Editor { activity: &mut copy, changes: &mut Changes::default(), garbage: &mut Garbage::default() };
    history.number.into_iter().for_each(|user| events.iter().for_each(|event| editor.apply_to_user(event, user)));
    copy
}
