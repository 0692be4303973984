//! Events that would hold the ledger's lock for too long, if they were applied in the plain way.
//!
//! What such an event makes of a snapshot is precomputed with no lock held. Applying it then puts that result in place,
//! and redoes only the parts that have been written since the snapshot. The outcome is always exactly that of the plain
//! way, so each replica is free to take either.

use hashbrown::HashSet;

use crate::{
    bits::Bits,
    ledger::{
        Background, Cost, Effect, Event, Ledger, TextIds, UserId,
        bitmaps::{combination::Operands, precomputed_bits::PrecomputedBits},
        signing::precomputed_upload::PrecomputedDay,
        users::precomputed_erasure::PrecomputedErasure,
        workplace::precomputed_members::PrecomputedMembers,
    },
};

/// The events that a batch starts with. Only the last of them is large, and any change of a roster before it.
#[derive(Default)]
pub struct LargeEvents {
    events: Vec<Event>,
    /// For each event.
    precomputed: Vec<Option<(Precomputed, Numbering)>>,
}

enum Precomputed {
    Days(Vec<PrecomputedDay>),
    Members(Box<PrecomputedMembers>),
    Bits(PrecomputedBits),
    Erasure(Box<PrecomputedErasure>),
    Combined(Operands, Bits),
}

/// What a precomputed result takes for granted about the numbers of ids.
struct Numbering {
    text_ids: TextIds,
    /// The numbers that the event's ids had.
    used: Bits,
    /// The ids that had none, and that the event only removes.
    unknown: HashSet<UserId>,
}

impl Numbering {
    fn still_holds(&self, now: &TextIds) -> bool {
        let mut newer = self.text_ids.next_number()..now.next_number();
        !now.erased_since(&self.text_ids).any(|number| self.used.contains(number))
            && (self.unknown.is_empty() || !newer.any(|number| self.unknown.contains(&now.id(number))))
    }
}

impl LargeEvents {
    pub fn new(events: Vec<Event>) -> LargeEvents {
        LargeEvents { events, precomputed: Vec::new() }
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn cost(&self) -> Cost {
        self.events.iter().map(Event::cost).sum()
    }

    pub fn is_precomputed(&self) -> bool {
        self.precomputed.last().is_some_and(Option::is_some)
    }

    /// What a precomputed BITOP will store, which its event does not show.
    pub fn combined_bytes(&self) -> u64 {
        let results = self.precomputed.iter().flatten();
        results.map(|(one, _)| if let Precomputed::Combined(_, bits) = one { bits.estimated_bytes() } else { 0 }).sum()
    }

    /// Does nothing unless every id that the events add has a number already, or once `background` is stopped.
    pub fn precompute(&mut self, background: &Background) {
        let each = (1..=self.events.len()).map(|count| Self::try_precompute(&self.events[..count], background));
        self.precomputed = Some(Vec::from_iter(each)).filter(|_| !background.stop.is_set()).unwrap_or_default();
    }

    /// For the last of these events.
    fn try_precompute(events: &[Event], background: &Background) -> Option<(Precomputed, Numbering)> {
        let (event, earlier) = events.split_last()?;
        // Earlier events could change what the last one starts from. Only a deletion of its own bitmap is allowed for,
        // and a change of the roster, which touches no day.
        let starts_anew = match (earlier, event) {
            ([], _) | ([Event::MembersChanged { .. }], Event::DaysChanged { .. }) => false,
            (
                [Event::BitmapDeleted { bitmap: deleted }],
                Event::BitsChanged { bitmap, .. } | Event::BitsEdited { bitmap, .. },
            ) if deleted == bitmap => true,
            _ => return None,
        };
        let Background { ledger, stop, .. } = *background;
        let numbers: Vec<u64> = background.numbers(event.ids_to_number()).into_iter().collect::<Option<_>>()?;
        let (mut used, mut unknown) = (Bits::from_iter(numbers.iter().copied()), HashSet::new());
        let bits_of = |key| ledger.bitmaps.stored(key).filter(|_| !starts_anew).unwrap_or_default().bits;
        let precomputed = match event {
            Event::DaysChanged { activity, days } => {
                Precomputed::Days(PrecomputedDay::all(ledger.activities.get(activity).ok()?, days, stop))
            }
            Event::MembersChanged { activity, members } => {
                let changes = numbers.iter().copied().zip(members.iter().map(|(_, member)| member));
                let roster = &ledger.activities.get(activity).ok()?.roster;
                Precomputed::Members(Box::new(PrecomputedMembers::new(roster, changes, used.clone(), stop)))
            }
            Event::BitsChanged { bitmap, removed, .. } => {
                let removed_numbers = background.numbers(removed.iter().cloned());
                unknown.extend(
                    removed
                        .iter()
                        .zip(&removed_numbers)
                        .filter(|(_, number)| number.is_none())
                        .map(|(id, _)| id.clone()),
                );
                let (added, removed) = (used.clone(), removed_numbers.into_iter().flatten().collect());
                used.add_all(&removed);
                Precomputed::Bits(PrecomputedBits::new(&bits_of(bitmap), added, removed, stop))
            }
            Event::BitsEdited { bitmap, added, removed } => {
                Precomputed::Bits(PrecomputedBits::new(&bits_of(bitmap), added.clone(), removed.clone(), stop))
            }
            Event::Erased { erasure } => Precomputed::Erasure(Box::new(PrecomputedErasure::new(ledger, erasure, stop))),
            Event::BitsCombined { combination, .. } => {
                let operands = combination.operands(ledger);
                let result = operands.combine_in_parallel(stop);
                Precomputed::Combined(operands, result)
            }
            Event::Merged { from, .. } => {
                ledger.read_cold_days_of(*from);
                return None;
            }
            // The other events only swap sets, however large those are.
            _ => return None,
        };
        Some((precomputed, Numbering { text_ids: ledger.text_ids.clone(), used, unknown }))
    }
}

impl Ledger {
    /// As `apply`.
    pub fn apply_large(&mut self, batch: u64, mut large: LargeEvents) -> Effect {
        let LargeEvents { events, precomputed } = &mut large;
        let mut effect = Effect::default();
        self.changes.batch = batch;
        for (index, event) in events.iter().enumerate() {
            self.note_watched_users(event);
            let precomputed = precomputed.get_mut(index).and_then(Option::as_mut);
            effect = match precomputed.filter(|(_, numbering)| numbering.still_holds(self.dictionary.text_ids())) {
                Some((precomputed, _)) => self.install(precomputed, event).unwrap_or_default(),
                None => {
                    self.apply_one(event, &mut effect);
                    effect
                }
            };
        }
        if !large.events.is_empty() {
            self.garbage.add(large);
        }
        effect
    }

    fn install(&mut self, precomputed: &mut Precomputed, event: &Event) -> Option<Effect> {
        let mut effect = Effect::default();
        match (precomputed, event) {
            (Precomputed::Days(precomputed), Event::DaysChanged { activity, days }) => {
                let mut editor = self.editor(activity)?;
                precomputed
                    .iter_mut()
                    .zip(days)
                    .for_each(|(one, (day, change))| one.install(&mut editor, *day, change));
                editor.hear_of_upload(days);
            }
            (Precomputed::Members(members), Event::MembersChanged { activity, .. }) => {
                members.install(&mut self.editor(activity)?);
            }
            (Precomputed::Bits(bits), Event::BitsChanged { bitmap, .. } | Event::BitsEdited { bitmap, .. }) => {
                self.bitmaps.edit(bitmap, &mut self.changes, |bitmap| {
                    (effect.added, effect.removed) = bits.install(&mut bitmap.bits);
                    bits.tiles().collect()
                });
            }
            (Precomputed::Erasure(precomputed), Event::Erased { erasure }) => precomputed.install(self, erasure),
            (Precomputed::Combined(earlier, result), Event::BitsCombined { bitmap, combination }) => {
                let operands = combination.operands(&self.snapshot());
                operands.update(earlier, result);
                self.store_combined(bitmap, &operands, std::mem::take(result));
            }
            _ => unreachable!("a result is only precomputed for its own kind of event"),
        }
        Some(effect)
    }
}
