//! Takes a game's steps on a stored ledger, and does what the engine does as time passes.

use chrono::TimeDelta;
use serde_json::{Value, json};

use super::{
    mirror::Mirror,
    steps::{ACCOUNT, CHEST, Edit, FAITHFUL, GUEST, REWARDS, Step, Terms, WEEK_DAYS},
    wallet::{Payment, UnitedCount, Wallet},
};
use crate::ledger::{
    freezes::reopening::{ReopenDays, ReturnFreezes},
    rewards::{grants::grant_id, lost_streaks::TellLosses, untold::TellFreezes},
    signing::sign_in::Made,
    tests::prelude::*,
    users::merge::MergeUsers,
    workplace::leave::Leave,
};

pub const MAX_FREEZES: u8 = 3;
pub const START: &str = "2025-05-20T03:30:00Z";

#[derive(Clone)]
pub struct Offer {
    pub name: String,
    pub terms: Terms,
    coins: u32,
    is_removed: bool,
}

pub struct Game<M = ()> {
    stored: StoredLedger,
    pub mirror: M,
    pub now: Timestamp,
    pub offers: Vec<Offer>,
    /// One for each player.
    pub wallets: Vec<Wallet>,
    /// `keep_days` has dropped the days before it.
    pub first_kept: Day,
    /// Makes names and ids that are new.
    serial: u32,
}

impl Game {
    pub fn new(offline_hours: u8) -> Game {
        Game::mirrored(offline_hours, ())
    }

    /// The same game after a restart, with a future of its own.
    pub fn copy(&self) -> Game {
        Game { stored: self.stored.restarted(), offers: self.offers.clone(), wallets: self.wallets.clone(), ..*self }
    }
}

impl<M: Mirror> Game<M> {
    pub fn mirrored(offline_hours: u8, mirror: M) -> Game<M> {
        let offer = |(place, terms)| Offer { name: format!("reward-{place}"), terms, coins: 10, is_removed: false };
        let mut game = Game {
            stored: StoredLedger::default(),
            mirror,
            now: START.parse().unwrap(),
            first_kept: Day::FIRST,
            offers: REWARDS.into_iter().enumerate().map(offer).collect(),
            wallets: ["7", "guest", "faithful"].map(Wallet::new).into(),
            serial: 0,
        };
        game.configure(json!({"time_zone": "UTC"}));
        game.take(&Step::Vip(ACCOUNT, true));
        game.configure(json!({
            "max_freezes": MAX_FREEZES, "feed_days": 99, "days_per_week": WEEK_DAYS,
            "make_up": {"window_days": 30}, "offline_hours": offline_hours, "rewards": game.rewards(None),
        }));
        game.take(&Step::Freezes(FAITHFUL, MAX_FREEZES.into()));
        game.take(&Step::SignIn(FAITHFUL, Some("America/Los_Angeles"), 0));
        game
    }

    pub fn activity(&self) -> &Activity {
        self.stored.ledger.activities.get(&Name::SIGN).unwrap()
    }

    pub fn history(&self, player: usize) -> History<'_> {
        self.stored.ledger.history(&Name::SIGN, &self.wallets[player].user).unwrap()
    }

    pub fn today(&self, player: usize) -> Day {
        self.history(player).today(self.now, None)
    }

    /// A request may be refused, as a make-up of today is.
    pub fn take(&mut self, step: &Step) {
        self.serial += 1;
        let (now, today) = (self.now, self.activity().settings.today(self.now, None));
        let users = [ACCOUNT, GUEST, FAITHFUL].map(|player| self.wallets[player].user.clone());
        let (user, on) = (|player: usize| users[player].clone(), |ago: i32| DayRef::On(today - ago));
        match step.clone() {
            Step::Wait(hours) => {
                self.wait(hours);
                self.take(&Step::SignIn(FAITHFUL, None, 0));
            }
            Step::SignIn(player, zone, hours) => _ = self.sign_in(player, zone, hours, false),
            Step::MakeUp(player, ago) => {
                let (day, zone, order) = (on(ago), None, None);
                self.earn(player, || MakeUp {
                    activity: Name::SIGN,
                    user: user(player),
                    zone,
                    day,
                    order,
                    uses_quota: false,
                });
            }
            Step::Correct(player, ago, wanted) => {
                self.execute(|| {
                    let (user, day, wanted) = (user(player), on(ago), wanted.clone());
                    CorrectDay::new(Name::SIGN, user, day, wanted)
                });
            }
            Step::Upload(player, ago) => {
                self.execute_large(|| {
                    let (mut ids, mut rows) = (Dictionary::default(), PunchCollector::default());
                    rows.add(&mut ids, &user(player), today - ago, Verdict::Untimed);
                    MergePunches { activity: Name::SIGN, punches: rows.finish(&ids), source: UploadSource::Import }
                });
            }
            Step::Leave(player, ago, is_given) => {
                self.execute(|| {
                    let (user, from, to) = (user(player), on(ago), on(ago - 1));
                    let leave = is_given.then_some(Leave { kind: None, part: None });
                    SetLeave { activity: Name::SIGN, user, from, to, leave, is_pause: false, reason: None }
                });
            }
            Step::Holiday(ago, is_added) => {
                let mut holidays = self.activity().settings.holidays.clone();
                if is_added {
                    holidays.insert(today - ago);
                } else {
                    holidays.pop_last();
                }
                self.configure(json!({"holidays": holidays}));
            }
            Step::Freezes(player, add) => {
                let (order, held) = (self.serial.to_string().parse().unwrap(), self.history(player).freezes());
                if self.execute(|| AddFreezes { activity: Name::SIGN, user: user(player), order, add }) {
                    self.wallets[player].bought += add.max(-i32::from(held));
                }
            }
            Step::Edit(place, edit) => self.edit(place, edit, today),
            Step::Vip(player, value) => {
                assert!(self.execute(|| SetBit { bitmap: "vip".parse().unwrap(), user: user(player), value }));
                self.wallets[player].is_vip = value;
            }
            Step::KeepDays(days) => self.configure(json!({"keep_days": days})),
            Step::Merge => {
                assert!(self.execute_large(|| MergeUsers { user: user(ACCOUNT), from: user(GUEST) }));
                let guest = std::mem::replace(&mut self.wallets[GUEST], Wallet::new(&format!("guest-{}", self.serial)));
                let has_brought_days = guest.has_days_from(self.first_kept);
                self.wallets[ACCOUNT].take_in(guest);
                if has_brought_days {
                    self.note_united_counts();
                }
            }
            Step::WrongClock(days, player) => {
                self.set_clock(now + TimeDelta::days(days));
                player.into_iter().for_each(|player| _ = self.sign_in(player, None, 0, false));
                self.set_clock(now);
            }
            Step::Checkpoint => {
                self.stored.take_checkpoint();
                self.mirror.take_checkpoint();
            }
            Step::Restart => {
                self.stored.restart();
                self.mirror.restart();
            }
        }
        self.look();
    }

    /// With the daily job.
    pub fn wait(&mut self, hours: i64) {
        self.set_clock(self.now + TimeDelta::hours(hours));
        self.look();
        while self.activity().has_freezes_to_tell() {
            self.stored.execute(TellFreezes(Name::SIGN), self.now).unwrap();
        }
        while self.activity().has_losses_to_tell(self.now) {
            self.stored.execute_large(TellLosses(Name::SIGN), self.now).unwrap();
        }
        let today = self.activity().settings.today(self.now, None);
        let dropped = self.stored.execute_large(DropOldDays { activity: Name::SIGN, today }, self.now).unwrap();
        self.first_kept = self.first_kept.max(dropped.unwrap_or(Day::FIRST));
        self.mirror.run_daily_job();
        if let Some((totals, counted_from)) = self.stored.count_totals(&Name::SIGN, today) {
            self.stored.ledger.install_totals(totals, &counted_from);
        }
    }

    /// Gives the day, if this has signed it.
    pub fn sign_in(&mut self, player: usize, zone: Option<&str>, hours_ago: i64, by_own_key: bool) -> Option<Day> {
        let made = Made::At { instant: self.now - TimeDelta::hours(hours_ago), by_own_key };
        let (zone, user) = (zone.map(|zone| zone.parse().unwrap()), self.wallets[player].user.clone());
        self.earn(player, || SignIn { zone, made, ..SignIn::new(Name::SIGN, user.clone()) })
    }

    /// False if it is refused.
    fn execute<C: Command>(&mut self, command: impl Fn() -> C) -> bool {
        let is_taken = self.stored.execute(command(), self.now).is_ok();
        self.mirror.execute(command(), is_taken);
        is_taken
    }

    fn execute_large<L: LargeCommand>(&mut self, command: impl Fn() -> L) -> bool {
        let is_taken = self.stored.execute_large(command(), self.now).is_ok();
        self.mirror.execute_large(command(), is_taken);
        is_taken
    }

    fn set_clock(&mut self, now: Timestamp) {
        self.mirror.set_clock(now);
        if now < std::mem::replace(&mut self.now, now) {
            self.stored.execute(ReopenDays(Name::SIGN), now).unwrap();
            let mut first = Day::FIRST;
            while let Some(day) = self.stored.execute_large(ReturnFreezes { activity: Name::SIGN, first }, now).unwrap()
            {
                first = day + 1;
            }
        }
        while self.activity().check_closed(now).is_err() {
            self.stored.execute_large(CloseDay(Name::SIGN), now).unwrap();
        }
    }

    /// Pays what the feed lists for the command.
    fn earn<C: Command<Reply = Receipt>>(&mut self, player: usize, command: impl Fn() -> C) -> Option<Day> {
        let decision = command().decide(&self.stored.ledger, self.now);
        self.mirror.earn(&command, decision.as_ref().ok().map(|decision| decision.reply.new_rewards.len()));
        let events = decision.ok()?.events;
        let rows = FeedChanges::of(events.iter(), &self.stored.ledger, self.now).rows;
        let receipt = self.stored.execute(command(), self.now).unwrap();
        self.look();
        let mut all_terms =
            events.iter().flat_map(|event| if let Event::Signed { terms, .. } = event { &terms[..] } else { &[] });
        let wallet = &mut self.wallets[player];
        for (_, row) in rows {
            for fact in &row.entries {
                let FeedFact::Granted { day, reward, reuse, .. } = *fact else { continue };
                let (name, payload) = row.rewards[usize::from(reward)].clone();
                let offer = self.offers.iter().position(|offer| offer.name == name.as_str()).unwrap();
                let id = grant_id(
                    &crate::ledger::WorkspaceName::DEFAULT,
                    &Name::SIGN,
                    &wallet.user,
                    day,
                    row.key_of(reward.into()),
                    reuse,
                );
                let (terms, earner, was_vip) = (self.offers[offer].terms, wallet.user.clone(), wallet.is_vip);
                let counted = wallet.counted(&terms, day);
                let count = all_terms.next().unwrap().count.as_ref().map(|(_, count)| *count as usize);
                wallet.payments.push(Payment { id, day, payload, offer, terms, earner, was_vip, counted, count });
            }
        }
        receipt.rank.map(|_| receipt.day)
    }

    /// What the screen shows just after a merge.
    fn note_united_counts(&mut self) {
        let today = self.today(ACCOUNT);
        for preview in self.history(ACCOUNT).reward_previews(today) {
            let offer = self.offers.iter().position(|offer| preview.name == offer.name).unwrap();
            let united = UnitedCount {
                offer,
                terms: self.offers[offer].terms,
                day: today,
                count: preview.progress as usize,
                payments: self.wallets[ACCOUNT].payments.len(),
            };
            self.wallets[ACCOUNT].united.push(united);
        }
    }

    fn look(&mut self) {
        let ledger = &self.stored.ledger;
        for wallet in &mut self.wallets {
            let user = wallet.user.clone();
            wallet.look_at(&ledger.history(&Name::SIGN, &user).unwrap(), self.first_kept);
        }
    }

    fn configure(&mut self, body: Value) {
        let patch = || serde_json::from_str(&body.to_string()).unwrap();
        // Only with `effective` can a holiday that is past be taken back.
        let effective = body.get("holidays").map(|_| DayRef::On("2025-01-01".parse().unwrap()));
        assert!(self.execute_large(|| Configure { effective, ..Configure::new(Name::SIGN, patch()) }), "{body}");
    }

    fn edit(&mut self, place: usize, edit: Edit, today: Day) {
        let (offer, mut renamed) = (&mut self.offers[place], None);
        match edit {
            Edit::Reaches(reaches) => offer.terms.reaches = reaches,
            Edit::Every(every) => offer.terms.every = every,
            Edit::From(ago) => {
                offer.terms.from = ago.map(|ago| today - ago);
                offer.terms.to.take_if(|to| Some(*to) < offer.terms.from);
            }
            Edit::To(ago) => offer.terms.to = ago.map(|ago| today - ago).filter(|to| Some(*to) >= offer.terms.from),
            Edit::Payload => offer.coins = 10 + self.serial % 3,
            Edit::Rename if offer.is_removed => {}
            Edit::Rename => {
                renamed = Some((place, std::mem::replace(&mut offer.name, format!("renamed-{}", self.serial))));
            }
            Edit::RemoveOrPutBack => offer.is_removed ^= true,
        }
        self.configure(json!({"rewards": self.rewards(renamed)}));
    }

    fn rewards(&self, renamed: Option<(usize, String)>) -> Vec<Value> {
        let body = |(place, Offer { name, terms, coins, .. }): (usize, &Offer)| {
            json!({
                "name": name, "renamed_from": renamed.as_ref().filter(|(at, _)| *at == place).map(|(_, old)| old),
                "when": terms.when, "unit": terms.in_weeks.then_some("week"), "reaches": terms.reaches,
                "every": terms.every, "once": terms.once, "from": terms.from, "payload": {"coins": coins},
                "to": terms.to, "within_days": terms.within_days, "segment": terms.for_vips.then_some("vip"),
                "freezes": u8::from(place == CHEST),
            })
        };
        self.offers.iter().enumerate().filter(|(_, offer)| !offer.is_removed).map(body).collect()
    }
}
