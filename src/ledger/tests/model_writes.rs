//! What each write does to the model. A refusal is the API's code for it.

use std::collections::BTreeMap;

use super::{
    model::{Marks, Model, User},
    prelude::*,
};
use crate::ledger::workplace::newcomers::Added;

pub type Answer<T> = Result<T, &'static str>;

impl Model {
    pub fn user_mut(&mut self, user: &UserId) -> &mut User {
        self.users.entry(user.clone()).or_default()
    }

    fn marks_mut(&mut self, user: &UserId, day: Day) -> &mut Marks {
        self.user_mut(user).days.entry(day).or_default()
    }

    pub fn configure(&mut self, settings: Settings, now: Timestamp) -> Answer<()> {
        if !settings.holidays.is_disjoint(&settings.extra_workdays) {
            return Err("invalid_request");
        }
        let today = self.today(now, None);
        let mut days_off = self.forgivable_days(today);
        days_off.retain(|day| self.is_workday(*day));
        self.settings = settings;
        days_off.retain(|day| !self.is_workday(*day));
        for day in days_off {
            self.joined_by_day_off(day).iter().for_each(|user| self.forgive(user, day, today));
        }
        self.note_edits();
        Ok(())
    }

    pub fn sign_in(
        &mut self,
        user: &UserId,
        now: Timestamp,
        zone: Option<Zone>,
        guard: Option<Day>,
    ) -> Answer<Receipt> {
        let (today, punch) = self.punch(now, zone);
        if guard.is_some_and(|day| day != today) {
            return Err("wrong_day");
        }
        let marks = self.marks_mut(user, today);
        if !marks.signed {
            marks.late = punch == Verdict::Late && !(marks.excused && marks.corrected);
        }
        Ok(self.sign(user, today, today))
    }

    pub fn make_up(&mut self, user: &UserId, now: Timestamp, zone: Option<Zone>, day: Day) -> Answer<Receipt> {
        let today = self.today(now, zone);
        if !self.signed(user, day) {
            if day > today {
                return Err("future_day");
            }
            if day == today
                || day < today - self.settings.make_up.window_days as i32
                || self.is_too_old(day, today)
                || self.is_carried(day)
            {
                return Err("make_up_not_allowed");
            }
            if self.make_ups_left(user, today) == 0 {
                return Err("make_up_quota_used");
            }
            self.user_mut(user).made_up_at.push(today);
            self.marks_mut(user, day).made_up = true;
        }
        Ok(self.sign(user, day, today))
    }

    /// Signs the day unless it is signed, and grants what that earns.
    fn sign(&mut self, user: &UserId, day: Day, today: Day) -> Receipt {
        let Marks { signed, late, .. } = self.marks(user, day);
        if signed {
            return Receipt { day, today, rank: None, late, new_rewards: Vec::new(), owner: None };
        }
        let (new_rewards, marks) = (self.grant(user, day), self.marks_mut(user, day));
        (marks.signed, marks.excused) = (true, false);
        Receipt { day, today, rank: Some(self.signed_users(day).count() as u64), late, new_rewards, owner: None }
    }

    pub fn correct(&mut self, user: &UserId, now: Timestamp, day: Day, wanted: &RequestedCorrection) -> Answer<DayRow> {
        if self.is_carried(day) && self.settings.keep_days.is_some() {
            return Err("invalid_request");
        }
        let (today, old) = (self.today(now, None), self.marks_mut(user, day).clone());
        if matches!(wanted, RequestedCorrection::Excused(_))
            && !old.signed
            && self.is_required(user, day)
            && self.forgivable_days(today).contains(&day)
            && (day + 1).through(today + 1).days().any(|day| self.signed(user, day))
        {
            self.forgive(user, day, today);
        }
        let was_signed = old.signed;
        let blank =
            Marks { corrected: true, withdrawn: old.withdrawn, rewards: old.rewards.clone(), ..Marks::default() };
        *self.marks_mut(user, day) = match wanted {
            RequestedCorrection::Signed { .. } if day > today => return Err("future_day"),
            RequestedCorrection::Signed { late, .. } => {
                Marks { signed: true, late: late.unwrap_or(old.late), made_up: old.made_up, ..blank }
            }
            RequestedCorrection::Excused(_) => Marks { excused: true, ..blank },
            RequestedCorrection::Cleared if old.signed => blank,
            // Leave that is called off must not block the day's punches.
            RequestedCorrection::Cleared if old.excused => Marks { corrected: false, withdrawn: true, ..blank },
            RequestedCorrection::Cleared if day > today || old.withdrawn => old,
            RequestedCorrection::Cleared => blank,
        };
        if was_signed && !self.signed(user, day) {
            self.note_unsigned(user, day);
        }
        Ok(self.row(user, day, today))
    }

    pub fn merge(&mut self, rows: &[(UserId, Day, Verdict)]) -> MergeCounts {
        let mut user_days = BTreeMap::<_, Vec<Verdict>>::new();
        rows.iter().for_each(|(user, day, punch)| user_days.entry((user, *day)).or_default().push(*punch));
        let (mut counts, mut signs_dropped_day) = (MergeCounts::default(), false);
        for ((user, day), punches) in user_days {
            let is_carried = self.is_carried(day);
            let is_dropped = is_carried && self.settings.keep_days.is_some();
            let (marks, signs) = (self.marks_mut(user, day), punches.iter().any(|punch| *punch != Verdict::Excused));
            if marks.corrected || is_dropped || (marks.withdrawn && !signs && !marks.signed) {
                counts.kept += 1;
                continue;
            }
            if marks.signed || (marks.excused && !signs) {
                counts.already += 1;
            } else {
                counts.added += 1;
                signs_dropped_day |= signs && is_carried;
                (marks.signed, marks.excused) = (signs, !signs);
                (marks.late, marks.made_up) = (punches.contains(&Verdict::Late), punches.contains(&Verdict::MadeUp));
            }
            marks.late &= !punches.contains(&Verdict::OnTime);
        }
        let has_all_back = |user| {
            let ((carried, count), (again, ..)) = (self.carried_days(user), self.signed_again(user));
            count == 0 || count <= again.len() && again.first() <= carried.first() && carried.last() <= again.last()
        };
        if signs_dropped_day && self.users.keys().all(has_all_back) {
            let last_dropped = self.last_dropped.take();
            for user in self.users.values_mut() {
                (user.dropped, user.dropped_again) = Default::default();
                user.forgotten_through =
                    user.forgotten_through.max(last_dropped.filter(|_| !user.ever_granted.is_empty()));
                user.grants.retain(|(_, day, _)| Some(*day) > last_dropped);
                user.was_signed.retain(|day| user.days.contains_key(day));
            }
        }
        counts
    }

    pub fn save_member(&mut self, user: &UserId, patch: MemberPatch, today: Day) -> Answer<Member> {
        let added = Some(Added { on: today, first_open: Day::FIRST });
        let old = self.member(user).cloned().unwrap_or(Member { added, ..Member::default() });
        let joined = patch.joined.unwrap_or(old.joined);
        let ended = old.left.map(|left| Stint { joined: old.joined, left }).filter(|stint| Some(stint.left) < joined);
        let left = patch.left.unwrap_or(old.left.filter(|_| ended.is_none()));
        if joined.zip(left).is_some_and(|(joined, left)| left < joined) {
            return Err("invalid_request");
        }
        let earlier = old.earlier_stints.iter().copied().chain(ended);
        let earlier_stints = earlier.filter(|stint| Some(stint.left) < joined).collect();
        let member = Member { name: patch.name.unwrap_or(old.name), joined, left, earlier_stints, ..old };
        Ok(self.user_mut(user).member.insert(member).clone())
    }

    pub fn is_too_old(&self, day: Day, today: Day) -> bool {
        self.settings.keep_days.is_some_and(|kept| day <= today - kept as i32)
    }

    pub fn drop_old_days(&mut self, now: Timestamp) {
        let today = self.today(now, None);
        let recorded = self.users.values().flat_map(|user| &user.days).filter(|(_, marks)| **marks != Marks::default());
        let Some(last) = recorded.map(|(day, _)| *day).filter(|day| self.is_too_old(*day, today)).max() else { return };
        let last = self.last_dropped.map_or(last, |earlier| earlier.max(last));
        let last_too_old = today - self.settings.keep_days.unwrap() as i32;
        for id in Vec::from_iter(self.users.keys().cloned()) {
            let history = self.whole_history(&id, last).into_iter();
            let ((again, added, longest), user) = (self.signed_again(&id), self.user_mut(&id));
            let (days, all_added, longest_of_all) = &mut user.dropped_again;
            days.extend(again);
            (*all_added, *longest_of_all) = (*all_added + added, longest.max(*longest_of_all));
            user.dropped = history.map(|(day, marks, scheduled)| (day, (marks, scheduled))).collect();
            user.days.retain(|day, _| *day > last_too_old);
            user.paid_at.retain(|(_, month), _| month.is_none_or(|first| first.month().last >= last_too_old));
        }
        self.last_dropped = Some(last);
    }
}
