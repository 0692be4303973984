//! A large upload of punches, merged with the recorded days beforehand.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::{
    day_times::{DayTimes, PageNo},
    editor::Editor,
};
use crate::{
    bits::{Bits, StopFlag, TileNo},
    ledger::{Activity, Day, DayPunches, Mark, MergeCounts, Punches},
};

pub(super) struct PrecomputedMerge {
    before: Arc<Activity>,
    days: Vec<MergedDay>,
    counts: MergeCounts,
}

struct MergedDay {
    day: Day,
    /// With the users' real numbers.
    rows: DayPunches,
    /// The sets that the rows change: each as it is afterwards, and the tiles in which it differs.
    after: BTreeMap<Mark, (Bits, Vec<TileNo>)>,
    /// All the day's times as they are afterwards, and the pages in which they differ.
    times: DayTimes,
    changed_pages: Vec<PageNo>,
}

impl PrecomputedMerge {
    pub fn new(before: &Arc<Activity>, punches: &Punches, numbers: &[u64], stop: &StopFlag) -> PrecomputedMerge {
        let (mut days, mut counts) = (Vec::new(), MergeCounts::default());
        for (day, rows) in punches.renumbered(numbers).take_while(|_| !stop.is_set()) {
            let (mut after, mut changed_pages) = (BTreeMap::new(), Vec::new());
            let mut times = before.times(day).cloned().unwrap_or_default();
            for piece in rows.pieces().take_while(|_| !stop.is_set()) {
                let change = piece.compare_with(before, day, &mut counts);
                change.times.pages().for_each(|(number, page)| times.set_page(number, page.clone()));
                changed_pages.extend(change.times.page_numbers());
                let removals = change.remove.into_iter().map(|(mark, users)| (mark, users, false));
                let additions = change.add.into_iter().map(|(mark, users)| (mark, users, true));
                for (mark, users, is_added) in removals.chain(additions).filter(|(_, users, _)| !users.is_empty()) {
                    let (set, tiles) =
                        after.entry(mark).or_insert_with_key(|mark| (before.marked(day, mark).clone(), Vec::new()));
                    if is_added {
                        set.add_all(&users)
                    } else {
                        set.remove_all(&users)
                    }
                    tiles.extend(users.tile_numbers());
                }
            }
            days.push(MergedDay { day, rows, after, times, changed_pages });
        }
        PrecomputedMerge { before: before.clone(), days, counts }
    }

    /// As `Editor::merge`. Only the users who have been written to since are merged again.
    pub fn install(&mut self, editor: &mut Editor, punches: &Punches) -> MergeCounts {
        editor.make_room_for(punches);
        let (mut counts, mut outdated_counts) = (self.counts, MergeCounts::default());
        for merged in &mut self.days {
            let day = merged.day;
            let again = if rules(&self.before, day) == rules(editor.activity, day) {
                let written = written_users(&self.before, editor.activity, day);
                merged.install_but_for(&written, editor);
                if written.is_empty() {
                    continue;
                }
                &merged.rows.only_users(&written)
            } else {
                &merged.rows
            };
            again.without_times().compare_with(&self.before, day, &mut outdated_counts);
            editor.merge_day(day, again, &mut counts);
        }
        MergeCounts {
            added: counts.added - outdated_counts.added,
            already: counts.already - outdated_counts.already,
            kept: counts.kept - outdated_counts.kept,
            locked: counts.locked - outdated_counts.locked,
        }
    }
}

impl MergedDay {
    /// Puts the day in place. The `written` users keep what is recorded of them now.
    fn install_but_for(&mut self, written: &Bits, editor: &mut Editor) {
        for (mark, (mut users, tiles)) in std::mem::take(&mut self.after) {
            if !written.is_empty() {
                users.remove_all(written);
                users.add_all(&written.and(editor.activity.marked(self.day, &mark)));
            }
            editor.replace_set(self.day, mark, users, tiles);
        }
        if self.changed_pages.is_empty() {
            return;
        }
        for user in written.iter() {
            match editor.activity.times(self.day).and_then(|recorded| recorded.get(user)) {
                Some(times) => self.times.set(user, times),
                None => self.times.remove(user),
            }
        }
        editor.replace_all_times(self.day, std::mem::take(&mut self.times), std::mem::take(&mut self.changed_pages));
    }
}

/// What decides how anybody's rows of the day are merged.
fn rules(activity: &Activity, day: Day) -> [bool; 3] {
    [activity.is_dropped(day), activity.settings.is_locked(day), activity.settings.judges_each_punch()]
}

/// The users for whom what was precomputed of a day no longer holds.
fn written_users(before: &Activity, current: &Activity, day: Day) -> Bits {
    let [times_before, times_now] = [before, current].map(|activity| activity.times(day).cloned().unwrap_or_default());
    let mut users = times_before.changed_users(&times_now);
    for mark in &DayPunches::COMPARED_MARKS {
        let tiles = BTreeSet::from_iter(before.marked(day, mark).changed_tiles(current.marked(day, mark)));
        if !tiles.is_empty() {
            let [then, now] = [before, current].map(|activity| activity.marked(day, mark).only_tiles(&tiles));
            users.add_all(&then.minus(&now));
            users.add_all(&now.minus(&then));
        }
    }
    users
}
