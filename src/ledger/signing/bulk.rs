//! Many sign-ins in one step: bulk requests, imports, raw days and demo data.

use std::{collections::BTreeMap, ops::RangeInclusive, sync::Arc};

use compact_str::CompactString;
use hashbrown::HashMap;

use super::{
    upload::{MergeCounts, Punches},
    upload_changes::{Merging, Rows},
    upload_collector::PunchCollector,
};
use crate::{
    bits::{Bits, StopFlag},
    ledger::{
        Action, Activity, AuditChange, AuditDetails, AuditNote, Background, Command, Cost, Day, Decision, Dictionary,
        Effect, Event, LargeCommand, Ledger, LedgerSnapshot, Name, NumericIds, Prepared, Priority, Refusal, TextIds,
        Timestamp, UserId,
        core::large_command::NumberIds,
        punches::{
            change_numbers::Undoable,
            facts::{Origin, Verdict, WayIn},
        },
        users::dictionary::FIRST_TEXT_NUMBER,
    },
};

const DEMO_USERS: RangeInclusive<u32> = 1..=5;
/// The writer merges at most this many user-days again. Past that, the upload is prepared anew.
const MOST_PAST_USER_DAYS: u64 = 10_000;
const MOST_RECENT_USER_DAYS: u64 = 250_000;

pub struct MergePunches {
    pub activity: Name,
    pub punches: Punches,
    pub source: UploadSource,
}

#[derive(Clone, Debug, PartialEq)]
pub enum UploadSource {
    /// A list of sign-ins.
    Upload,
    /// A file, or a day's bitmap.
    Import,
    /// With its serial.
    Terminal(CompactString),
    /// It is refused if anybody is signed before today, or one of the demo's users on any day.
    Demo,
}

impl UploadSource {
    fn name(&self) -> CompactString {
        match self {
            UploadSource::Upload => "upload".into(),
            UploadSource::Import => "import".into(),
            UploadSource::Terminal(serial) => serial.clone(),
            UploadSource::Demo => "demo".into(),
        }
    }
}

impl MergePunches {
    fn not_empty(&self) -> Refusal {
        refusal!(NotEmpty::has_history =>
            "`{activity}` already has sign-ins before today, or by one of the users 1 to 5", activity = self.activity)
    }

    fn check(&self, activity: &Activity, now: Timestamp) -> Result<(), Refusal> {
        let past = Day::FIRST.through(activity.settings.today(now, None) - 1);
        let mut history = activity.signed_in(past).chain(activity.signed_before_kept_days());
        if self.source == UploadSource::Demo && history.next().is_some() {
            return Err(self.not_empty());
        }
        Ok(())
    }

    /// A user who is ahead of the activity's zone may have signed tomorrow.
    fn check_demo_users(&self, activity: &Activity, ids: &Dictionary) -> Result<(), Refusal> {
        let has_signed = |user| activity.signed_in(Day::FIRST.through(Day::LAST)).any(|users| users.contains(user));
        if self.source == UploadSource::Demo
            && DEMO_USERS.filter_map(|id| ids.number(&UserId::Numeric(id))).any(has_signed)
        {
            return Err(self.not_empty());
        }
        Ok(())
    }

    /// False for a day whose rows are passed over.
    fn takes(activity: &Activity, day: Day) -> bool {
        !activity.is_dropped(day) && (activity.settings.keep_times || !activity.settings.is_locked(day))
    }

    /// The local numbers of the users whose rows can count, and whose ids are neither their own offsets nor badges.
    fn users_to_number(&self, activity: &Activity, numeric_ids: NumericIds) -> Bits {
        let (first, mut users) =
            (if numeric_ids == NumericIds::Dense { FIRST_TEXT_NUMBER } else { 0 }, Bits::default());
        for (&day, rows) in self.punches.days.iter().filter(|(day, _)| Self::takes(activity, **day)) {
            let mut more = rows.users().split_at(first).1;
            if activity.roster.has_badges() {
                // A punch is its badge's owner's by the day that it was made on, which may be a neighbour.
                let is_owned = |id: UserId| {
                    (day - 1).through(day + 2).days().all(|day| activity.roster.badge_owner(&id, day).is_some())
                };
                more = more.minus(&users).iter().filter(|local| !is_owned(self.punches.text_ids.id(*local))).collect();
            }
            users.add_all(&more);
        }
        users
    }

    /// The rows that can count, by the numbers in the ledger. The user-days of the others are added to `counts`.
    fn rows(
        &self,
        activity: &Activity,
        numbers: &HashMap<u64, u64>,
        counts: &mut MergeCounts,
        stop: &StopFlag,
    ) -> Rows {
        let moved: Bits = numbers.iter().filter(|(local, number)| local != number).map(|(local, _)| *local).collect();
        let (mut rows, mut badges, settings) = (Rows::default(), HashMap::new(), &activity.settings);
        for (&day, given) in self.punches.days.iter().take_while(|_| !stop.is_set()) {
            if !Self::takes(activity, day) {
                *if settings.is_locked(day) { &mut counts.locked } else { &mut counts.kept } += given.users().len();
            } else if !activity.keeps_facts() {
                rows.sets.insert(day, given.renumbered(&moved, numbers));
            } else {
                for row in given.users().iter().flat_map(|local| given.rows_of(local, settings.keep_times)) {
                    let (local, id) = (row.user(), || self.punches.text_ids.id(row.user()));
                    let owner_of_badge = || activity.owner_of(&id(), day, row.when(day, settings).0);
                    let owner = activity.roster.has_badges().then(owner_of_badge).flatten();
                    let badge = owner.map_or(0, |_| {
                        *badges.entry(local).or_insert_with(|| {
                            rows.badges.push(id());
                            rows.badges.len() as u32
                        })
                    });
                    rows.facts.push((row.of(owner.or(numbers.get(&local).copied()).unwrap_or(local)), day, badge));
                }
            }
        }
        rows.facts.sort_unstable_by_key(|&(row, day, badge)| (row.user(), day, row, badge));
        rows
    }

    /// The prepared results do not hold for the users who have been written to since the snapshot. Gives the events
    /// that take theirs back and merge their rows again, and the counts with that.
    fn catch_up(
        &self,
        preview: &MergePreview,
        activity: &Activity,
        now: Timestamp,
    ) -> Result<Decision<MergeCounts>, Refusal> {
        let (mut sets, mut past, mut recent) = (BTreeMap::new(), 0, 0);
        let yesterday = activity.settings.today(now, None) - 1;
        let members = Bits::from_iter(activity.roster.changed_since(&preview.activity.roster));
        for (&day, rows) in &preview.rows.sets {
            let mut written = activity.written_on(day, &preview.activity);
            written.add_all(&members);
            let rows = rows.only_users(&written);
            // Sign-ins reach only the last two days. More than they can explain is another large write.
            *if day < yesterday { &mut past } else { &mut recent } += rows.users().len();
            if past > MOST_PAST_USER_DAYS || recent > MOST_RECENT_USER_DAYS {
                return Err(Refusal::Outdated);
            }
            sets.insert(day, rows);
        }
        let mut rows = Rows { sets, ..Rows::default() };
        if !preview.rows.facts.is_empty() {
            rows.facts = preview.rows.facts_of(&activity.written_around(self.punches.range(), &preview.activity));
            rows.badges.extend(rows.facts.first().into_iter().flat_map(|_| preview.rows.badges.iter().cloned()));
        }
        let [(prepared, wrong), (changes, right)] =
            [&*preview.activity, activity].map(|activity| rows.merge(activity, &preview.merging, &StopFlag::default()));
        Ok(Decision::new(activity.catching_up(prepared, changes), preview.counts.replacing(wrong, right)))
    }
}

/// What a merge would do to a snapshot.
pub struct MergePreview {
    pub counts: MergeCounts,
    activity: Arc<Activity>,
    text_ids: TextIds,
    merging: Merging,
    rows: Rows,
    numbers: Bits,
    /// The local numbers of the ids that had none in the ledger, for which the next ones were taken.
    new_ids: Vec<u64>,
    is_of_the_writer: bool,
    replaces_carried: bool,
}

impl LargeCommand for MergePunches {
    type Reply = MergeCounts;
    type Basis = MergePreview;

    fn cost(&self, ledger: &Ledger) -> Cost {
        let Ok(activity) = ledger.activities.get(&self.activity) else { return Cost::SMALL };
        if self.punches.days.keys().any(|day| activity.is_carried(*day) && Self::takes(activity, *day)) {
            return Cost::UNKNOWN;
        }
        let meets_facts = |day: &Day| activity.facts(*day).is_some_and(|facts| !facts.is_empty());
        let as_facts = activity.keeps_facts() || self.punches.days.keys().any(meets_facts);
        self.punches.cost(ledger.dictionary.numeric_ids(), as_facts)
    }

    fn priority(&self) -> Priority {
        if matches!(self.source, UploadSource::Terminal(_)) { Priority::SignIn } else { Priority::Other }
    }

    fn target(&self) -> Option<&[u8]> {
        Some(self.activity.as_ref())
    }

    fn ids_to_number(&self, ledger: &LedgerSnapshot) -> Box<dyn Iterator<Item = UserId> + '_> {
        let users =
            ledger.activities.get(&self.activity).map(|activity| self.users_to_number(activity, ledger.numeric_ids));
        Box::new(
            Vec::from_iter(users.unwrap_or_default().iter()).into_iter().map(|local| self.punches.text_ids.id(local)),
        )
    }

    fn prepare(&self, background: &Background) -> Result<Prepared<MergePreview>, Refusal> {
        let Background { ledger, stop, .. } = *background;
        let activity = ledger.activities.get(&self.activity)?.clone();
        self.check(&activity, background.now)?;
        let (users, mut new_ids) = (self.users_to_number(&activity, ledger.numeric_ids), Vec::new());
        let known = background.numbers(users.iter().map(|local| self.punches.text_ids.id(local)));
        let number = |(local, known): (u64, Option<u64>)| {
            let next = ledger.text_ids.next_number() + new_ids.len() as u64;
            new_ids.extend(known.is_none().then_some(local));
            (local, known.unwrap_or(next))
        };
        let numbers: HashMap<u64, u64> = users.iter().zip(known).map(number).collect();

        let is_of_the_writer = !background.may_scan;
        let origin = Origin {
            way_in: if activity.settings.keep_times { WayIn::Uploaded } else { WayIn::Accepted },
            change: activity.change_numbers.next_for(background),
            source: self.source.name(),
            ..Origin::default()
        };
        let merging = Merging { origin, made_on: activity.settings.today(background.now, None) };
        let mut passed_over = MergeCounts::default();
        let rows = self.rows(&activity, &numbers, &mut passed_over, stop);
        let (days, counts) = rows.merge(&activity, &merging, stop);
        let counts = counts.replacing(MergeCounts::default(), passed_over);
        let replaces_carried = activity.gets_dropped_days_back(&days);
        let (event, text_ids, numbers) =
            (activity.days_changed(days), ledger.text_ids.clone(), numbers.into_values().collect());
        Ok(Prepared::new(
            event,
            MergePreview {
                counts,
                activity,
                text_ids,
                merging,
                rows,
                numbers,
                new_ids,
                is_of_the_writer,
                replaces_carried,
            },
        ))
    }

    fn confirm(
        &self,
        preview: &MergePreview,
        ledger: &Ledger,
        now: Timestamp,
    ) -> Result<Decision<MergeCounts>, Refusal> {
        let activity = ledger.activities.get(&self.activity)?;
        self.check(activity, now)?;
        self.check_demo_users(activity, &ledger.dictionary)?;
        activity.check_closed(now)?;
        let (then, change, days) = (&preview.activity, preview.merging.origin.change, self.punches.range());
        let has_badges = activity.roster.has_badges() || then.roster.has_badges();
        if activity.settings != then.settings
            || self.punches.days.keys().any(|day| activity.is_dropped(*day) != then.is_dropped(*day))
            || preview.replaces_carried
                && !activity.carried.as_ref().zip(then.carried.as_ref()).is_some_and(|(now, then)| now.is_same_as(then))
            || has_badges && activity.roster.changed_since(&then.roster).next().is_some()
            || !activity.change_numbers.is_free(change)
            || !preview.new_ids.is_empty() && !preview.is_of_the_writer
            || ledger.dictionary.text_ids().erased_since(&preview.text_ids).any(|user| preview.numbers.contains(user))
        {
            return Err(Refusal::Outdated);
        }
        let mut decision = self.catch_up(preview, activity, now)?;
        let new_ids = preview.new_ids.iter().map(|local| self.punches.text_ids.id(*local));
        decision.events.extend(NumberIds(new_ids.collect()).decide(ledger, now)?.events);
        if preview.replaces_carried {
            decision.events.push(Event::CarriedDiscarded { activity: self.activity.clone() });
        }
        let MergeCounts { added, already, kept, locked, held, cleared, audit_id: _ } = decision.reply;
        let mut counts = serde_json::json!({"added": added, "already": already, "kept": kept, "locked": locked, "held": held,
            "source": preview.merging.origin.source, "first_day": self.punches.first_day(), "last_day": self.punches.last_day()});
        if cleared > 0 {
            counts["cleared"] = cleared.into();
        }
        let note = AuditNote::new(Action::Import, now);
        let entry = AuditChange::on_activity(&self.activity, note, AuditDetails::of_change(None, Some(&counts)));
        let needs_admin = self.source != UploadSource::Upload;
        Ok(decision.audited(entry).undoable(&self.activity, Undoable { change, days, needs_admin }))
    }

    fn finish(&self, counts: &mut MergeCounts, _: Effect, ledger: &Ledger) {
        counts.audit_id = Some(ledger.last_audit_id());
    }
}

/// From January 1 to yesterday: user 1 on every day, and users 2 to 5 on about half.
pub fn demo_history(today: Day) -> Punches {
    let (mut ids, mut collector, mut coin) =
        (Dictionary::default(), PunchCollector::default(), fastrand::Rng::with_seed(1));
    for day in today.year().first.through(today - 1).days() {
        for user in DEMO_USERS.filter(|&user| user == 1 || coin.bool()) {
            collector.add(&mut ids, &UserId::Numeric(user), day, Verdict::Untimed);
        }
    }
    collector.finish(&ids)
}
