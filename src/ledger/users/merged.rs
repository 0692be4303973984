//! The results of a merge as the journal holds them, and how they are applied.

use super::erased::OldTiles;
use crate::{
    bits::{Bits, StopFlag, tile_of},
    ledger::{
        BitmapKey, Cost, Day, Ledger, Member, Name, RecordKey, SetKey, UserId,
        core::editor::Editor,
        punches::facts::DayFacts,
        rewards::{feed::FeedFact, order::Order},
    },
};

/// What changes for the account in one activity.
#[derive(Clone, Debug)]
pub struct MergedActivity {
    pub activity: Name,
    /// The sets that it joins and leaves.
    pub sets: Vec<(SetKey, bool)>,
    /// All its facts of these days from now on.
    pub facts: Vec<(Day, DayFacts)>,
    /// The membership that it takes over.
    pub member: Option<Member>,
    pub orders: Vec<Order>,
    /// For the feed: the days that the other user had.
    pub days: Vec<Day>,
}

impl MergedActivity {
    pub fn cost(&self) -> Cost {
        Cost::SMALL
            + Cost::of_ids(self.sets.len() + self.orders.len())
            + Cost::of_user_days(self.facts.len() + self.days.len())
    }

    pub fn feed_facts(&self, user: u64, from: u64) -> impl Iterator<Item = FeedFact> {
        let marked = self.sets.iter().filter_map(|(key, _)| match key {
            SetKey::Day(day, mark) if mark.is_derived() || mark.tells_a_miss() => Some(*day),
            _ => None,
        });
        let changed = std::collections::BTreeSet::from_iter(marked.chain(self.facts.iter().map(|(day, _)| *day)));
        let left = self.days.iter().map(move |&day| FeedFact::Changed { user: from, day });
        left.chain(changed.into_iter().map(move |day| FeedFact::Changed { user, day }))
    }

    fn apply(&self, editor: &mut Editor, user: u64, from: u64) {
        editor.erase(&Bits::from_iter([from]), OldTiles::AreRewritten, &StopFlag::default());
        self.sets.iter().for_each(|(key, value)| editor.set(key.clone(), user, *value));
        self.facts.iter().for_each(|(day, facts)| editor.set_facts(*day, user, facts));
        self.member.iter().for_each(|member| editor.set_member(user, Some(member.clone())));
        for order in &self.orders {
            editor.activity.orders.insert(user, *order);
            editor.changes.note(RecordKey::orders(&self.activity, user));
        }
        // What is carried may have changed, which no day's mark tells the cache.
        editor.activity.totals_cache.outdate(Day::FIRST, |outdated| _ = outdated.set(user, true));
    }
}

impl Ledger {
    pub(in crate::ledger) fn merge(
        &mut self,
        user: &UserId,
        from: u64,
        activities: &[MergedActivity],
        bitmaps: &[BitmapKey],
    ) {
        let user = self.intern(user);
        for merged in activities {
            self.editor(&merged.activity).into_iter().for_each(|mut editor| merged.apply(&mut editor, user, from));
        }
        for key in bitmaps {
            self.bitmaps.edit(key, &mut self.changes, |bitmap| {
                bitmap.bits.set(from, false);
                bitmap.bits.set(user, true);
                vec![tile_of(from), tile_of(user)]
            });
        }
        self.former_ids.merge(user, from, &mut self.changes);
    }
}
