//! How each event changes the ledger.
//!
//! Journals outlive releases, so what an event does is fixed once it is released: it reads no setting, no limit and
//! none of the rules that decide events. A rule that changes gets a new event, or a new field that holds its result.

use std::sync::Arc;

use chrono::DateTime;

use super::editor::Editor;
use crate::{
    bits::{Bits, tile_of},
    ledger::{
        Activity, BitmapKey, Correction, Event, LastingSet, Ledger, Mark, Name, RecordKey, SetKey, Settings, TextIds,
        UserId, UserNumber, Zone,
        bitmaps::{combination::Operands, precomputed_bits::add_and_remove},
    },
};

/// What a reply needs that is only known once the events are applied.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effect {
    /// How many users had signed the day, this one included.
    pub rank: Option<u64>,
    /// How many users a set gained, and how many it lost.
    pub added: u64,
    pub removed: u64,
}

impl Ledger {
    /// Applies events of batch number `batch`.
    pub fn apply<'a>(&mut self, batch: u64, events: impl IntoIterator<Item = &'a Event>) -> Effect {
        self.changes.batch = batch;
        let mut effect = Effect::default();
        for event in events {
            self.note_watched_users(event);
            self.apply_one(event, &mut effect);
        }
        effect
    }

    /// `None` if the event names an activity that is missing, which no decided event does.
    pub(super) fn apply_one(&mut self, event: &Event, effect: &mut Effect) -> Option<()> {
        match event {
            Event::Configured { activity, settings } => {
                self.activity_or_new(activity).settings = settings.clone();
                // The calendar decides the runs, and the rewards decide which totals are needed.
                self.editor(activity)?.discard_cached_totals();
                self.changes.note(RecordKey::Activity(activity.clone()));
                self.index_settings();
            }
            Event::ActivityDeleted { activity } => {
                let deleted = self.activities.0.remove(activity)?;
                self.changes.note(RecordKey::Activity(activity.clone()));
                deleted.carried.iter().for_each(|_| self.changes.note(RecordKey::Carried(activity.clone())));
                self.changes.note_members(activity, deleted.roster.everyone.clone());
                self.changes.note_all_days(&deleted);
                self.changes.note(RecordKey::Zones(activity.clone()));
                self.changes.note(RecordKey::ChangeNumbers(activity.clone()));
                self.changes.note_all_orders(activity, deleted.orders.clone());
                self.index_settings();
                self.garbage.add(deleted);
                self.forget_seen_lines(activity);
            }
            Event::Signed { activity, user, .. }
            | Event::DayDerived { activity, user, .. }
            | Event::Corrected { activity, user, .. }
            | Event::ZoneRemembered { activity, user, .. }
            | Event::FreezesSet { activity, user, .. }
            | Event::MarksSet { activity, user, .. }
            | Event::TimesSet { activity, user, .. }
            | Event::OrderPlaced { activity, user, .. } => {
                let user = self.intern(user);
                let mut editor = self.editor(activity)?;
                editor.apply_to_user(event, user);
                if let Event::Signed { day, .. } = event {
                    effect.rank = Some(editor.activity.signed(*day).len());
                }
            }
            Event::DayClosed { activity, day, zones, frozen } => self.editor(activity)?.close_day(*day, zones, frozen),
            Event::ClosingPutOff { activity, day, until_seconds, members } => {
                let waiting = LastingSet::StillAtWork { until_seconds: *until_seconds, day: *day };
                self.editor(activity)?.set_all(&SetKey::Lasting(waiting), members, true);
            }
            Event::ShiftClosed { activity, day, until_seconds, frozen } => {
                self.editor(activity)?.close_shift(*day, *until_seconds, frozen);
            }
            Event::DaysReopened { activity, zones } => self.editor(activity)?.reopen_days(zones),
            Event::HoldersNoted { activity } => self.editor(activity)?.note_holders(),
            Event::FreezesReopened { activity, day, users } => self.editor(activity)?.reopen_freezes(*day, users),
            Event::FreezesTold { activity, through } => self.editor(activity)?.forget_untold_freezes(*through),
            Event::LossesTold { activity, day, zones, losses } => {
                self.editor(activity)?.tell_losses(*day, zones, losses)
            }
            Event::LossesPutOff { activity, day, until_seconds, users }
            | Event::LossesChecked { activity, day, until_seconds, users } => {
                let waiting = SetKey::Lasting(LastingSet::LossPutOff { until_seconds: *until_seconds, day: *day });
                self.editor(activity)?.set_all(&waiting, users, matches!(event, Event::LossesPutOff { .. }));
            }
            Event::TellingStopped { activity } => self.editor(activity)?.stop_telling(),
            Event::OrdersExpired { activity, at_millis, most } => {
                self.editor(activity)?.forget_orders(*at_millis, *most)
            }
            Event::Earned { activity, reward, users } => {
                let (mut editor, earned) =
                    (self.editor(activity)?, SetKey::Lasting(LastingSet::Earned(reward.clone())));
                let before = editor.activity.set(&earned).len();
                editor.set_all(&earned, users, true);
                effect.added = editor.activity.set(&earned).len() - before;
            }
            Event::DayUnsigned { activity, day } => self.editor(activity)?.unsign_everybody(*day),
            Event::DaysChanged { activity, days } => self.editor(activity)?.change_days(days),
            Event::ChangeNumbered { activity, change } => {
                self.editor(activity)?.activity.change_numbers.take(*change);
                self.changes.note(RecordKey::ChangeNumbers(activity.clone()));
            }
            Event::ChangeUndone { activity, change } => {
                self.editor(activity)?.activity.change_numbers.note_undone(*change);
                self.changes.note(RecordKey::ChangeNumbers(activity.clone()));
            }
            Event::UploadsForgotten { activity, made_before } => self.editor(activity)?.forget_uploads(*made_before),
            Event::FreezesSettled { activity, day, returned, spent } => {
                self.editor(activity)?.settle_freezes(*day, returned, spent)
            }
            Event::RunsJoined { activity, day, users, oldest_kept } => {
                let mut editor = self.editor(activity)?;
                let old = editor
                    .activity
                    .joins()
                    .filter(|(day, _)| day < oldest_kept)
                    .map(|(day, users)| (day, users.clone()));
                for (day, users) in Vec::from_iter(old) {
                    editor.set_all(&SetKey::Lasting(LastingSet::Joined(day)), &users, false);
                }
                editor.set_all(&SetKey::Lasting(LastingSet::Joined(*day)), users, true);
            }
            Event::ProfilesSet { activity, zones, freezes } => {
                let mut editor = self.editor(activity)?;
                let places = Vec::from_iter(zones.iter().map(|(entry, users)| (editor.place_for(*entry), users)));
                editor.set_numbers(UserNumber::Zone, &places);
                freezes.iter().for_each(|(_, users)| editor.hear_of_all(users));
                editor.set_numbers(
                    UserNumber::Freezes,
                    &Vec::from_iter(freezes.iter().map(|(held, users)| (u16::from(*held), users))),
                );
            }
            Event::CarriedDiscarded { activity } => {
                let mut editor = self.editor(activity)?;
                editor.note_forgotten_grants();
                editor.replace_carried(None);
            }
            Event::OldUpload { activity, upload } => {
                let numbers: Vec<u64> = upload.text_ids.ids().map(|id| self.intern(&id)).collect();
                upload.replay(&mut self.editor(activity)?, &numbers);
            }
            Event::DaysDropped { activity, before, carried } => {
                let mut editor = self.editor(activity)?;
                editor.drop_days(*before);
                if carried.is_some() {
                    editor.replace_carried(carried.clone());
                }
                carried.iter().for_each(|carried| self.forget_taken_lines(activity, carried.through));
            }
            Event::MembersChanged { activity, members } => {
                for (user, member) in members {
                    let user = self.intern(user);
                    self.editor(activity)?.set_member(user, member.clone());
                }
            }
            Event::BitsChanged { bitmap, added, removed } => {
                let mut changes: Vec<_> = added.iter().map(|user| (self.intern(user), true)).collect();
                changes.extend(removed.iter().filter_map(|user| Some((self.dictionary.number(user)?, false))));
                self.bitmaps.edit(bitmap, &mut self.changes, |bitmap| {
                    for &(user, value) in &changes {
                        let changed = if value { &mut effect.added } else { &mut effect.removed };
                        *changed += u64::from(bitmap.bits.set(user, value));
                    }
                    changes.iter().map(|(user, _)| tile_of(*user)).collect()
                });
            }
            Event::BitsEdited { bitmap, added, removed } => self.bitmaps.edit(bitmap, &mut self.changes, |bitmap| {
                (effect.added, effect.removed) = add_and_remove(&mut bitmap.bits, added, removed);
                added.tile_numbers().chain(removed.tile_numbers()).collect()
            }),
            Event::BitsReplaced { bitmap, bits, tiles } => self.bitmaps.edit(bitmap, &mut self.changes, |bitmap| {
                let old = bitmap.bits.clone();
                if let Some(bits) = bits {
                    (bitmap.bits, bitmap.least_length_bytes) = (bits.warm(), 0);
                }
                tiles.iter().for_each(|(number, tile)| bitmap.bits.set_tile(*number, tile.clone()));
                let changed = old.changed_tiles(&bitmap.bits).collect();
                self.garbage.add(old);
                changed
            }),
            Event::LengthSet { bitmap, bytes } => self.bitmaps.edit(bitmap, &mut self.changes, |bitmap| {
                bitmap.least_length_bytes = *bytes;
                Vec::new()
            }),
            Event::BitsCombined { bitmap, combination } => {
                let operands = combination.operands(&self.snapshot());
                self.store_combined(bitmap, &operands, operands.combine_here());
            }
            Event::BitmapsFlushed => self.changes.note_flushed(std::mem::take(&mut self.bitmaps)),
            Event::ExpirySet { bitmap, expires_at_millis } => self.bitmaps.edit(bitmap, &mut self.changes, |bitmap| {
                bitmap.expires_at = expires_at_millis.and_then(DateTime::from_timestamp_millis);
                Vec::new()
            }),
            Event::BitmapDeleted { bitmap } => self.delete_bitmap(bitmap),
            Event::KeySet { id, key } => {
                // With a number, the key's user can be erased even if nothing else is known of them.
                event.ids_to_number().for_each(|user| _ = self.intern(&user));
                self.access_mut().set_key(*id, key.clone());
                self.changes.note(RecordKey::StoredKey(*id));
            }
            Event::IssuerSet { name, issuer } => self.set_issuer(name, issuer.clone()),
            Event::TerminalSet { serial, terminal } => self.set_terminal(serial, terminal.clone()),
            Event::LinesRejected { serial, lines, most_kept } => {
                self.add_rejected_lines(serial, lines, *most_kept as usize);
            }
            Event::LinesReceived { serial, activity, seen, rejected } => {
                self.add_seen_lines(serial, activity, seen);
                self.add_rejected_lines(serial, rejected, usize::MAX);
            }
            Event::RejectedLinesExpired { serial, through } => self.forget_rejected_lines(serial, *through),
            Event::IdsNumbered { ids } => ids.iter().for_each(|id| _ = self.intern(id)),
            Event::IdsFreed { numbers } => self.free_ids(numbers),
            Event::NumericIdsScattered => {
                self.dictionary.scatter_numeric_ids();
                self.changes.note(RecordKey::ScatteredIds);
            }
            Event::Merged { user, from, activities, bitmaps } => self.merge(user, *from, activities, bitmaps),
            Event::Erased { erasure } => self.erase(erasure),
        }
        Some(())
    }

    /// Brings up to date what is looked up across the settings of all activities.
    pub(super) fn index_settings(&mut self) {
        self.views.update(&self.activities);
        self.bitmaps.update_segments(&self.activities);
    }

    fn delete_bitmap(&mut self, key: &BitmapKey) {
        self.garbage.add(self.bitmaps.remove(key, &mut self.changes));
    }

    /// As in Redis, a result of no length deletes the bitmap.
    pub(in crate::ledger) fn store_combined(&mut self, key: &BitmapKey, operands: &Operands, result: Bits) {
        self.delete_bitmap(key);
        if operands.length_bytes > 0 || !result.is_empty() {
            self.bitmaps.edit(key, &mut self.changes, |bitmap| {
                (bitmap.bits, bitmap.least_length_bytes) = (result.warm(), operands.length_bytes);
                result.tile_numbers().collect()
            });
        }
        self.changes.hidden_journal_bytes += operands.cost().as_journal_bytes();
    }

    pub(in crate::ledger) fn intern(&mut self, id: &UserId) -> u64 {
        let next = self.dictionary.text_ids().next_number();
        let number = self.dictionary.intern(id);
        if number == next {
            self.changes.note(RecordKey::TextIds(TextIds::chunk_of(number)));
        }
        number
    }

    pub(in crate::ledger) fn activity_or_new(&mut self, name: &Name) -> &mut Activity {
        let new = || Arc::new(Activity::new(name.clone(), Arc::new(Settings::new(Zone::default()))));
        Arc::make_mut(self.activities.0.entry(name.clone()).or_insert_with(new))
    }

    pub(in crate::ledger) fn editor(&mut self, name: &Name) -> Option<Editor<'_>> {
        Some(Editor {
            activity: Arc::make_mut(self.activities.0.get_mut(name)?),
            changes: &mut self.changes,
            garbage: &mut self.garbage,
        })
    }
}

impl Correction {
    /// The marks that the correction sets or clears.
    pub(in crate::ledger) fn marks(self) -> impl Iterator<Item = (Mark, bool)> {
        let signed = matches!(self, Correction::Signed { .. });
        let marks = [
            (Mark::Signed, signed),
            (Mark::Late, self == Correction::Signed { late: true }),
            (Mark::Excused, self == Correction::Excused),
            (Mark::Corrected, !matches!(self, Correction::Withdrawn | Correction::Forgotten)),
        ];
        let withdrawn = (self == Correction::Withdrawn).then_some((Mark::Withdrawn, true));
        marks.into_iter().chain((!signed).then_some((Mark::MadeUp, false))).chain(withdrawn)
    }
}
