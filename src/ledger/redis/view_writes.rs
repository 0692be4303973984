//! Writing to a view: a SETBIT signs or unsigns a day.

use super::{
    command::{Answer, KeyError, Write},
    draft::{Draft, Outcome},
    redis_view::KeyContents,
    views::ViewKey,
};
use crate::{
    ledger::{
        Action, Activity, AuditChange, AuditDetails, AuditNote, Cost, Day, History, Signing, UserId,
        punches::{
            facts::{Verdict, WallClock},
            placing::PlacedPunch,
        },
        signing::{
            history::Shared,
            punching::{LivePunch, punch, sign_untimed},
            unsigning::{unsign, unsign_everybody},
        },
    },
    limits,
};

/// How far the zones on earth lie from UTC.
const WESTMOST_MINUTES: i16 = -12 * 60;
const EASTMOST_MINUTES: i16 = 14 * 60;
/// The reason in the audit trail.
const REASON: &str = "through the Redis port";

impl Draft<'_> {
    pub(super) fn activity_of(&self, key: &ViewKey) -> &Activity {
        self.activities().0.get(key.activity).expect("a view goes when its activity does")
    }

    pub(super) fn write_view(&mut self, key: &ViewKey, write: &Write, is_admin: bool) -> Outcome<Answer> {
        match write {
            Write::Bit(offset, value) => self.set_view_bit(key, *offset, *value, is_admin).map(Answer::from),
            // A view keeps no expiry that lies ahead, so it answers as a key does that has no expiry yet.
            Write::Expire(_, condition) => Ok((condition.holds(None, 0) && !self.view_bits(key)?.is_empty()).into()),
            Write::Persist => Ok(false.into()),
            Write::Fields(_) | Write::String(..) | Write::Bytes(..) => {
                Err(KeyError::IsView(key.activity.clone()).into())
            }
        }
    }

    /// Gives the bit as it was.
    fn set_view_bit(&mut self, key: &ViewKey, offset: u32, value: bool, is_admin: bool) -> Outcome<bool> {
        let (user, day) = match key.user_and_day(offset) {
            Ok(found) => found,
            Err(_) if !value => return Ok(false),
            Err(_) => return Err(KeyError::Invalid(format!("offset {offset} of this key is no day")).into()),
        };
        let (number, activity) = (self.catch_up_with(&user), self.activity_of(key));
        let was_signed = number.is_some_and(|number| activity.signed(day).contains(number));
        activity.settings.check_unlocked(day)?;
        // Where times are judged, signing a day again is a further punch.
        if was_signed == value && !(value && activity.keeps_facts()) {
            return self.repeat_bit(key, &user, day, value, is_admin);
        }
        let shared = Some(Shared { bitmaps: self.bitmaps(), former_ids: &self.base.former_ids });
        let history = History { shared, ..History::new(activity, &user, number) };
        history.check_closed(self.now)?;
        let (today, zone) = (|| history.today(self.now, None), history.zone(None));
        let placed = history.place_punch(self.now, zone);
        if was_signed == value && day != placed.day {
            return self.repeat_bit(key, &user, day, value, is_admin);
        }
        let today_at = |minutes| activity.settings.day_on_clock(self.now, WallClock::Own(minutes));
        let is_users_today = key.view.user_dates
            && today_at(WESTMOST_MINUTES).through(today_at(EASTMOST_MINUTES)).contains(day)
            && !activity.is_dropped(day);
        if value && (is_users_today || [placed.day, placed.made_on].contains(&day) || day == today()) {
            history.check_may_sign(day)?;
            let placed = if day == placed.day { placed } else { PlacedPunch::untimed(day) };
            let live = LivePunch { placed, zone, source: None, badge: None, must_sign: true };
            // The receipt is dropped, so its `today` does not matter.
            let signed = punch(&history, live, Ok)?;
            signed.events.into_iter().for_each(|event| self.record(event));
            return Ok(was_signed);
        }
        if value && !is_admin {
            history.check_may_sign(day)?;
        }
        let today = today();
        if value && day > today + limits::VIEW_DAYS_AHEAD {
            let why = format!("{day} is more than {} days after today, {today}", limits::VIEW_DAYS_AHEAD);
            return Err(KeyError::Invalid(why).into());
        }
        if activity.is_dropped(day) {
            return Err(KeyError::Invalid(format!("{day} cannot be changed, since `keep_days` has dropped it")).into());
        }
        if !is_admin && !key.view.backfill {
            return Err(KeyError::NeedsAdmin("a write key can only sign today, unless the view has `backfill`").into());
        }
        self.change_day(key, user, day, value)?;
        Ok(!value)
    }

    /// The day is as asked already. If the caller could have signed it, it stays signed when an upload of it is undone.
    fn repeat_bit(&mut self, key: &ViewKey, user: &UserId, day: Day, value: bool, is_admin: bool) -> Outcome<bool> {
        let history = History::new(self.activity_of(key), user, self.number(user));
        let may_sign = || key.view.backfill || day == history.today(self.now, None);
        if value && (is_admin || may_sign() && history.check_may_sign(day).is_ok()) {
            let events = sign_untimed(&history, day, day, Verdict::Untimed, Signing::Backfill).events;
            events.into_iter().for_each(|event| self.record(event));
        }
        Ok(value)
    }

    /// Signs a day with no reward and no quota, or unsigns it. Neither is a correction, which would hold uploads off.
    fn change_day(&mut self, key: &ViewKey, user: UserId, day: Day, value: bool) -> Outcome<()> {
        self.spend(Cost::SMALL)?;
        let history = History::new(self.activity_of(key), &user, self.number(&user));
        history.activity.settings.check_unlocked(day)?;
        let events = match value {
            true => sign_untimed(&history, day, day, Verdict::Untimed, Signing::Backfill).events,
            false => unsign(&history, day),
        };
        let details = AuditDetails::of_day(&history, day, &events, self.now);
        let number = self.number_to_write(&user);
        self.audit_day(key, if value { Action::Sign } else { Action::Clear }, Some(number), day, details);
        events.into_iter().for_each(|event| self.record(event));
        Ok(())
    }

    fn audit_day(&mut self, key: &ViewKey, action: Action, user: Option<u64>, day: Day, details: AuditDetails) {
        let note = AuditNote { day: Some(day), reason: Some(REASON.into()), ..AuditNote::new(action, self.now) };
        self.record_audit(AuditChange::Add { activity: key.activity.clone(), user, note, details });
    }

    /// Gives whether the view existed.
    pub(super) fn delete_view(&mut self, key: &ViewKey) -> Outcome<bool> {
        self.activity_of(key).check_closed(self.now)?;
        let bits = self.view_bits(key)?;
        match key.contents {
            _ if bits.is_empty() => return Ok(false),
            KeyContents::Day(day) => {
                self.spend(Cost::of_reading_tiles(bits.tile_numbers().len()))?;
                self.activity_of(key).settings.check_unlocked(day)?;
                self.audit_day(key, Action::Clear, None, day, AuditDetails::default());
                self.spend(Cost::of_user_days(self.activity_of(key).facts(day).map_or(0, |facts| 4 * facts.len())))?;
                unsign_everybody(self.activity_of(key), day).into_iter().for_each(|event| self.record(event));
            }
            KeyContents::User(..) => {
                for (user, day) in bits.iter().filter_map(|offset| key.user_and_day(offset as u32).ok()) {
                    self.change_day(key, user, day, false)?;
                }
            }
        }
        Ok(true)
    }
}
