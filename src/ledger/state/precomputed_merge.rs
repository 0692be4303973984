//! A large upload of punches, merged with the recorded days beforehand.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::editor::Editor;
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
}

impl PrecomputedMerge {
    pub fn new(before: &Arc<Activity>, punches: &Punches, numbers: &[u64], stop: &StopFlag) -> PrecomputedMerge {
        let (mut days, mut counts) = (Vec::new(), MergeCounts::default());
        for (day, rows) in punches.renumbered(numbers).take_while(|_| !stop.is_set()) {
            let mut after = BTreeMap::new();
            for piece in rows.pieces().take_while(|_| !stop.is_set()) {
                let change = piece.compare_with(before, day, &mut counts);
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
            days.push(MergedDay { day, rows, after });
        }
        PrecomputedMerge { before: before.clone(), days, counts }
    }

    /// As `Editor::merge`.
    pub fn install(&mut self, editor: &mut Editor, punches: &Punches) -> MergeCounts {
        editor.make_room_for(punches);
        let (mut counts, mut outdated_counts) = (self.counts, MergeCounts::default());
        for MergedDay { day, rows, after } in &mut self.days {
            let written = written_tiles(&self.before, editor.activity, *day, rows);
            for (mark, (mut users, tiles)) in std::mem::take(after) {
                users.copy_tiles(editor.activity.marked(*day, &mark), &written);
                editor.replace_set(*day, mark, users, tiles);
            }
            if !written.is_empty() {
                let rows = rows.map(|users| users.only_tiles(&written));
                rows.compare_with(&self.before, *day, &mut outdated_counts);
                editor.merge_day(*day, &rows, &mut counts);
            }
        }
        MergeCounts {
            added: counts.added - outdated_counts.added,
            already: counts.already - outdated_counts.already,
            kept: counts.kept - outdated_counts.kept,
        }
    }
}

/// The tiles of a day for which what was precomputed no longer holds.
fn written_tiles(before: &Activity, current: &Activity, day: Day, rows: &DayPunches) -> BTreeSet<TileNo> {
    let mut tiles = BTreeSet::new();
    for mark in &DayPunches::COMPARED_MARKS {
        tiles.extend(before.marked(day, mark).changed_tiles(current.marked(day, mark)));
    }
    if before.is_dropped(day) != current.is_dropped(day) {
        tiles.extend(rows.sets().into_iter().flat_map(Bits::tile_numbers));
    }
    tiles
}
