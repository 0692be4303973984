//! Drives the ledger and the model with the same seeded commands, and compares their replies.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Debug,
    sync::Arc,
};

use chrono::TimeDelta;

use super::{
    dice::{Dice, crowd, regulars},
    model::Model,
    model_writes::Answer,
    prelude::*,
    stored::StoredLedger,
};

/// Shortly before a new year, a leap day and the clock changes of spring and autumn.
const STARTS: [&str; 4] = ["2024-12-20", "2024-02-20", "2025-03-28", "2025-10-25"];

pub struct Simulation {
    pub stored: StoredLedger,
    pub models: BTreeMap<Name, Model>,
    pub now: Timestamp,
    pub dice: Dice,
    /// The kinds of outcome met so far.
    pub seen: BTreeSet<&'static str>,
    /// Dropping days also forgets the quotas of long-gone months, so the clock does not go back that far.
    earliest: Timestamp,
    /// Rollups that wait to be installed while writes go on, and the snapshot that they were built from.
    building: Option<(Rollups, Arc<Activity>)>,
    /// The same for totals.
    counting: Option<(Totals, Arc<Activity>)>,
}

fn code(refusal: Refusal) -> &'static str {
    match refusal.into_parts() {
        (Code::InvalidRequest, _) => "invalid_request",
        (Code::WrongDay, _) => "wrong_day",
        (Code::FutureDay, _) => "future_day",
        (Code::MakeUpNotAllowed, _) => "make_up_not_allowed",
        (Code::MakeUpQuotaUsed, _) => "make_up_quota_used",
        other => panic!("unexpected refusal: {other:?}"),
    }
}

/// Without what the ledger remembers of earlier rewards, which the model keeps in its own way.
pub fn as_shown(settings: &Settings) -> Settings {
    let rewards = settings.rewards.iter().map(|reward| Reward { past: Default::default(), ..reward.clone() });
    Settings { rewards: rewards.collect(), removed_rewards: Default::default(), ..settings.clone() }
}

impl Simulation {
    /// Has the activities `sign` and `gym`.
    pub fn new(seed: u64) -> Simulation {
        let now = format!("{}T00:00:00Z", STARTS[seed as usize % STARTS.len()]).parse().unwrap();
        let (stored, models, seen) = Default::default();
        let dice = Dice(fastrand::Rng::with_seed(seed));
        let mut simulation =
            Simulation { stored, models, now, dice, seen, earliest: now, building: None, counting: None };
        [Name::SIGN, "gym".parse().unwrap()].into_iter().for_each(|name| simulation.create(name));
        simulation
    }

    /// Takes one step, and names the activity that it was about.
    pub fn step(&mut self) -> Name {
        let name = if self.dice.one_in(5) { self.dice.pick(self.models.keys()).clone() } else { Name::SIGN };
        let (activity, user) = (name.clone(), self.dice.user());
        let today = self.models[&name].today(self.now, None);
        let day = self.dice.day_near(today);
        match self.dice.0.u32(..400) {
            0..130 => self.sign_in(activity, user, day),
            130..180 => self.make_up(activity, user, day),
            180..225 => self.correct(activity, user, day),
            225..250 => self.merge_few(activity, today),
            250..252 => self.merge_many(activity, today),
            252..280 => self.configure(activity),
            280..295 => self.change_member(activity, user, today),
            295..298 => self.erase(user),
            298 => self.delete(activity),
            299..345 => self.move_clock(),
            345..380 => self.run_daily_job(activity, today),
            380..392 => self.stored.take_checkpoint(),
            _ => self.stored.restart(),
        }
        name
    }

    fn model(&mut self, activity: &Name) -> &mut Model {
        self.models.get_mut(activity).unwrap()
    }

    #[track_caller]
    fn compare<T: PartialEq + Debug>(&mut self, reply: Result<T, Refusal>, expected: Answer<T>) {
        assert_eq!(reply.map_err(code), expected);
        self.seen.extend(expected.err());
    }

    fn note(&mut self, outcome: &'static str, happened: bool) {
        self.seen.extend(happened.then_some(outcome));
    }

    fn create(&mut self, activity: Name) {
        self.models.insert(activity.clone(), Model::new(Settings::new(Zone::default())));
        (0..12).for_each(|_| self.configure(activity.clone()));
    }

    fn configure(&mut self, activity: Name) {
        let model = self.models.get_mut(&activity).unwrap();
        let (mut settings, mut patch) = (model.settings.clone(), SettingsPatch::default());
        (0..2).for_each(|_| self.dice.change(&mut settings, &mut patch, model.today(self.now, None)));
        // The model keeps bits alone, and has one set of rules for all days.
        (patch.keep_times, settings.times_are_declined) = (Some(false), true);
        (patch.remember_zones, settings.remember_zones) = (Some(false), false);
        settings.workdays_are_chosen |= patch.workdays.is_some();
        if model.last_dropped.is_some() {
            // The model remembers every dropped grant, and the ledger only those of the rewards that were in use.
            (settings.rewards, patch.rewards) = (model.settings.rewards.clone(), None);
        }
        // A field that is left out keeps its value.
        for update in patch.rewards.iter_mut().flatten() {
            if let Some(old) = model.settings.rewards.iter().find(|old| old.name == update.name) {
                update.once.take_if(|once| *once == Some(old.once));
                update.every.take_if(|every| *every == old.every);
            }
        }
        let expected = model.configure(settings.clone(), self.now).map(|()| settings);
        let command = Configure {
            effective: Some(DayRef::On(Day::FIRST)),
            default_zone: DefaultZone { is_chosen: true, ..DefaultZone::default() },
            ..Configure::new(activity, patch)
        };
        let reply = self.stored.execute_large(command, self.now);
        self.compare(reply.map(|settings| as_shown(&settings)), expected);
    }

    fn sign_in(&mut self, activity: Name, user: UserId, day: Day) {
        let (now, zone) = (self.now, self.dice.one_in(3).then(|| self.dice.zone()));
        let guard = self.dice.one_in(8).then_some(day);
        let expected = self.model(&activity).sign_in(&user, now, zone, guard);
        self.note("late", expected.as_ref().is_ok_and(|receipt| receipt.late));
        self.note("reward", expected.as_ref().is_ok_and(|receipt| !receipt.new_rewards.is_empty()));
        let command = SignIn { zone, day: guard.map(DayRef::On), ..SignIn::new(activity, user) };
        let reply = command.repeat(&self.stored.ledger, now).map(Ok);
        let reply = reply.unwrap_or_else(|| self.stored.execute(command, now));
        self.compare(reply, expected);
    }

    fn make_up(&mut self, activity: Name, user: UserId, day: Day) {
        let (now, zone) = (self.now, self.dice.one_in(3).then(|| self.dice.zone()));
        let expected = self.model(&activity).make_up(&user, now, zone, day);
        self.note("rewarded make-up", expected.as_ref().is_ok_and(|receipt| !receipt.new_rewards.is_empty()));
        let command = MakeUp { activity, user, zone, day: DayRef::On(day), order: None, uses_quota: true };
        let reply = self.stored.execute(command, now);
        self.compare(reply, expected);
    }

    fn correct(&mut self, activity: Name, user: UserId, day: Day) {
        let (now, late) = (self.now, self.dice.maybe(|dice| dice.0.bool()));
        let wanted = self.dice.pick([
            RequestedCorrection::Signed { is_said: true, late, first_at: None, last_at: None },
            RequestedCorrection::Excused(None),
            RequestedCorrection::Cleared,
        ]);
        let expected = self.model(&activity).correct(&user, now, day, &wanted);
        let reply = self.stored.execute(CorrectDay::new(activity, user, DayRef::On(day), wanted), now);
        self.compare(reply.map(super::with_sorted_rewards), expected);
    }

    fn merge_few(&mut self, activity: Name, today: Day) {
        let row = |dice: &mut Dice| (dice.user(), dice.day_near(today - 1), dice.punch());
        let rows: Vec<_> = (0..self.dice.0.u32(..24)).map(|_| row(&mut self.dice)).collect();
        self.merge(activity, &rows);
    }

    fn merge_many(&mut self, activity: Name, today: Day) {
        let (mut rows, last) = (Vec::new(), self.dice.day_near(today - 1));
        for user in crowd().chain(regulars()) {
            let is_keen = self.dice.0.bool();
            for day in (last - 35).through(last).days() {
                rows.push((user.clone(), day, if is_keen { Verdict::Untimed } else { self.dice.punch() }));
            }
        }
        self.merge(activity, &rows);
    }

    fn merge(&mut self, activity: Name, rows: &[(UserId, Day, Verdict)]) {
        let expected = self.model(&activity).merge(rows);
        self.note("kept", expected.kept > 0);
        self.note("too many to update", expected.added > FEW_USER_DAYS);
        let (mut ids, mut book) = (Dictionary::default(), PunchCollector::default());
        rows.iter().for_each(|(user, day, punch)| book.add(&mut ids, user, *day, *punch));
        let command = MergePunches { activity, punches: book.finish(&ids), source: UploadSource::Import };
        let counts = self.stored.execute_large(command, self.now).unwrap();
        assert_eq!(MergeCounts { audit_id: None, ..counts }, expected);
    }

    fn change_member(&mut self, activity: Name, user: UserId, today: Day) {
        if self.dice.one_in(4) {
            let expected = self.model(&activity).user_mut(&user).member.take();
            return assert_eq!(self.stored.execute(RemoveMember { activity, user }, self.now), Ok(expected));
        }
        let patch = self.dice.member(today);
        let expected = self.model(&activity).save_member(&user, patch.clone(), today);
        let reply = self.stored.execute_large(
            SaveMembers {
                activity,
                members: vec![(user.clone(), patch)],
                of_one: Some(Default::default()),
                effective: None,
                is_import: false,
            },
            self.now,
        );
        self.compare(reply.map(|saved| saved.first), expected.map(Some));
    }

    fn erase(&mut self, user: UserId) {
        self.models.values_mut().for_each(|model| _ = model.users.remove(&user));
        self.stored.execute_large(EraseUser(user), self.now).unwrap();
    }

    fn delete(&mut self, activity: Name) {
        self.stored.execute(DeleteActivity(activity.clone()), self.now).unwrap();
        if activity == Name::SIGN {
            let model = self.model(&activity);
            (model.users, model.last_dropped) = Default::default();
        } else {
            self.create(activity)
        }
    }

    /// To a quarter of an hour or a second either side, which is where days turn and punches become late.
    fn move_clock(&mut self) {
        let (least, most) = self.dice.pick([(1, 30), (1, 30), (80, 110), (80, 110), (-100, -1), (-600, 900)]);
        let quarter = self.now.timestamp() / 900 + self.dice.0.i64(least..=most);
        let seconds = quarter * 900 + self.dice.0.i64(-1..=1);
        self.now = Timestamp::from_timestamp(seconds, 0).unwrap().max(self.earliest);
    }

    fn run_daily_job(&mut self, activity: Name, today: Day) {
        if let Some((rollups, built_from)) = self.building.take() {
            self.stored.ledger.install_rollups(rollups, &built_from).unwrap();
        }
        let now = self.now;
        self.model(&activity).drop_old_days(now);
        if self.stored.drop_old_days(&activity, now) {
            self.seen.insert("dropped");
            self.earliest = self.earliest.max(now - TimeDelta::days(3));
        }
        if let Some((totals, counted_from)) = self.counting.take() {
            self.stored.ledger.install_totals(totals, &counted_from);
        }
        self.counting = self.stored.count_totals(&activity, today);
        if let Some((totals, counted_from)) = self.counting.take_if(|_| self.dice.0.bool()) {
            self.stored.ledger.install_totals(totals, &counted_from);
        }
        let snapshot = self.stored.ledger.activities.get(&activity).unwrap().clone();
        let rollups = Rollups::build(&snapshot, today, &StopFlag::default());
        self.building = self.dice.0.bool().then(|| (rollups.clone(), snapshot.clone()));
        assert_eq!(self.stored.ledger.install_rollups(rollups, &snapshot), Some(self.models[&activity].stats(today)));
    }
}
