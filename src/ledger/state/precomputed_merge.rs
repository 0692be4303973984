//! A large upload of punches, merged with the recorded days beforehand.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::{day_times::DayTimes, editor::Editor};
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
    /// The pages of times that they change, as these are afterwards.
    times: DayTimes,
}

impl PrecomputedMerge {
    pub fn new(before: &Arc<Activity>, punches: &Punches, numbers: &[u64], stop: &StopFlag) -> PrecomputedMerge {
        let (mut days, mut counts) = (Vec::new(), MergeCounts::default());
        for (day, rows) in punches.renumbered(numbers).take_while(|_| !stop.is_set()) {
            let (mut after, mut times) = (BTreeMap::new(), DayTimes::default());
            for piece in rows.pieces().take_while(|_| !stop.is_set()) {
                let change = piece.compare_with(before, day, &mut counts);
                change.times.pages().for_each(|(number, page)| times.set_page(number, page.clone()));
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
            days.push(MergedDay { day, rows, after, times });
        }
        PrecomputedMerge { before: before.clone(), days, counts }
    }

    /// As `Editor::merge`.
    pub fn install(&mut self, editor: &mut Editor, punches: &Punches) -> MergeCounts {
        editor.make_room_for(punches);
        let (mut counts, mut outdated_counts) = (self.counts, MergeCounts::default());
        for MergedDay { day, rows, after, times } in &mut self.days {
            let written = written_tiles(&self.before, editor.activity, *day, rows);
            for (mark, (mut users, tiles)) in std::mem::take(after) {
                users.copy_tiles(editor.activity.marked(*day, &mark), &written);
                editor.replace_set(*day, mark, users, tiles);
            }
            editor.replace_times(*day, &times.only_tiles(|tile| !written.contains(&tile)));
            if !written.is_empty() {
                let rows = rows.only_tiles(&written);
                rows.compare_with(&self.before, *day, &mut outdated_counts);
                editor.merge_day(*day, &rows, &mut counts);
            }
        }
        MergeCounts {
            added: counts.added - outdated_counts.added,
            already: counts.already - outdated_counts.already,
            kept: counts.kept - outdated_counts.kept,
            locked: counts.locked - outdated_counts.locked,
        }
    }
}

/// The tiles of a day for which what was precomputed no longer holds.
fn written_tiles(before: &Activity, current: &Activity, day: Day, rows: &DayPunches) -> BTreeSet<TileNo> {
    let mut tiles = BTreeSet::new();
    for mark in &DayPunches::COMPARED_MARKS {
        tiles.extend(before.marked(day, mark).changed_tiles(current.marked(day, mark)));
    }
    let [times_before, times_now] = [before, current].map(|activity| activity.times(day).cloned().unwrap_or_default());
    tiles.extend(times_before.changed_tiles(&times_now));
    let rules = |activity: &Activity| {
        (activity.is_dropped(day), activity.settings.is_locked(day), activity.settings.judges_each_punch())
    };
    if rules(before) != rules(current) {
        tiles.extend(rows.sets().into_iter().flat_map(Bits::tile_numbers));
    }
    tiles
}
