//! The days as a large change leaves them, worked out beforehand.

use super::day_change::{DayChange, DayChanges, MarkChange};
use crate::{
    bits::{Bits, StopFlag, TileNo},
    ledger::{
        Activity, Day, Mark,
        bitmaps::precomputed_bits::PrecomputedBits,
        core::editor::Editor,
        punches::pages::{FactsPages, PageNo},
    },
};

/// It lists the tiles and pages that change too, since there can be millions.
pub(in crate::ledger) struct PrecomputedDay {
    marks: Vec<(Mark, Vec<TileNo>, PrecomputedBits)>,
    pages: Vec<PageNo>,
    facts_before: FactsPages,
    facts_after: FactsPages,
}

impl PrecomputedDay {
    pub fn all(activity: &Activity, days: &DayChanges, stop: &StopFlag) -> Vec<PrecomputedDay> {
        let precompute = |(&day, change): (&Day, &DayChange)| {
            let signed = change.marks.get(&Mark::Signed).map_or(Bits::EMPTY, |signed| &signed.added);
            let marks = change.marks.iter().map(|(mark, MarkChange { added, removed })| {
                // An upload's own set is mostly the one that it signs, of which the journal has given another copy.
                let added = if let Mark::Upload(_) = mark { added.sharing_with(signed) } else { added.clone() };
                let bits = PrecomputedBits::new(activity.marked(day, mark), added, removed.clone(), stop);
                (mark.clone(), bits.tiles().collect(), bits)
            });
            let facts_before = activity.facts(day).cloned().unwrap_or_default();
            let mut facts_after = facts_before.clone();
            change.facts.pages().take_while(|_| !stop.is_set()).for_each(|page| facts_after.set_all(page));
            let pages = change.facts.page_numbers().collect();
            PrecomputedDay { marks: marks.collect(), pages, facts_before, facts_after }
        };
        days.iter().take_while(|_| !stop.is_set()).map(precompute).collect()
    }

    /// As `Editor::change_day`. Only the tiles and pages that have been written since are changed again.
    pub fn install(&mut self, editor: &mut Editor, day: Day, change: &DayChange) {
        for (mark, tiles, bits) in &mut self.marks {
            editor.replace_set(day, mark.clone(), std::mem::take(tiles), |users| _ = bits.install(users));
        }
        editor.edit_facts(day, std::mem::take(&mut self.pages), |facts| {
            for number in self.facts_before.changed_pages(facts) {
                self.facts_after.set_page(number, facts.page(number).unwrap_or_default());
                change.facts.page(number).into_iter().for_each(|page| self.facts_after.set_all((number, page)));
            }
            std::mem::swap(facts, &mut self.facts_after);
        });
    }
}
