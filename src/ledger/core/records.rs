//! The state cut into records, which checkpoints and backups store one by one.

use std::sync::Arc;

use super::record_key::{MEMBERS_PER_PAGE, USERS_PER_ORDER_PAGE};
use crate::{
    bits::{Bits, Tile, tile_of},
    cold::SharedPage,
    ledger::{
        Activity, Day, DayRange, Ledger, LedgerSnapshot, Member, NumericIds, RecordKey, Settings, TextIds,
        access::{
            issuer::Issuer, rejected_lines::RejectedPage, seen_lines::SeenPage, stored_key::StoredKey,
            terminal::Terminal,
        },
        bitmaps::small_page::SmallPage,
        freezes::zones::Zones,
        punches::{change_numbers::ChangeNumbers, page::FactsPage, pages::page_of},
        rewards::order::Order,
        streaks::totals::Totals,
        users::dictionary::{LAST_NUMBER, TextIdChunk},
    },
};

#[derive(Debug)]
pub enum Record {
    TextIds(Arc<TextIdChunk>),
    Activity(Arc<Settings>),
    Members(Vec<(u64, Member)>),
    Tile(Tile),
    Zones(Zones),
    ChangeNumbers(ChangeNumbers),
    Orders(Vec<(u64, Order)>),
    Facts(Arc<FactsPage>),
    StoredKey(Arc<StoredKey>),
    Issuer(Arc<Issuer>),
    Terminal(Arc<Terminal>),
    RejectedLines(RejectedPage),
    SeenLines(Arc<SeenPage>),
    /// Each is an account, and a user who was merged into it.
    FormerIds(Vec<(u64, u64)>),
    /// Only a database whose numeric ids are scattered has it.
    ScatteredIds,
    /// The last day that the carried totals count.
    Carried {
        through: Day,
    },
    Bitmap {
        /// Since 1970.
        expires_at_millis: Option<i64>,
        least_length_bytes: u64,
    },
    SmallBitmaps(Arc<SmallPage>),
    Mask(Bits),
}

impl Record {
    /// True if it is of the kind that `Ledger::load` takes under this key, and holds only what a command could store.
    /// It is asked of backups, which hold no keys.
    pub fn is_valid_under(&self, key: &RecordKey) -> bool {
        match (key, self) {
            (RecordKey::TextIds(chunk), Record::TextIds(_)) => *chunk <= TextIds::chunk_of(LAST_NUMBER),
            (RecordKey::Members(..), Record::Members(members)) => members.iter().all(|(user, _)| *user <= LAST_NUMBER),
            (RecordKey::ActivityTile(.., tile) | RecordKey::BitmapTile(_, tile), Record::Tile(_)) => {
                *tile <= tile_of(LAST_NUMBER)
            }
            (RecordKey::Facts(.., page), Record::Facts(_)) => *page <= page_of(LAST_NUMBER),
            (RecordKey::ChangeNumbers(_), Record::ChangeNumbers(_)) => true,
            (RecordKey::Zones(_), Record::Zones(zones)) => zones.place_of(None) == Some(0),
            (RecordKey::Orders(..), Record::Orders(orders)) => orders.iter().all(|(user, _)| *user <= LAST_NUMBER),
            (RecordKey::Terminal(_), Record::Terminal(terminal)) => terminal.setup.check().is_ok(),
            (RecordKey::RejectedLines(_, page), Record::RejectedLines(lines)) => {
                !lines.is_empty() && lines.iter().all(|line| line.page() == *page)
            }
            (RecordKey::SeenLines(_), Record::SeenLines(page)) => page.is_valid(),
            (RecordKey::ScatteredIds, Record::ScatteredIds) => true,
            (RecordKey::SmallBitmaps(first), Record::SmallBitmaps(page)) => page.is_the_page_of(first.as_ref()),
            (RecordKey::FormerIds(_), Record::FormerIds(pairs)) => {
                pairs.iter().all(|(account, former)| account != former && *account.max(former) <= LAST_NUMBER)
            }
            (RecordKey::Activity(_), Record::Activity(settings)) => settings.check().is_ok(),
            (RecordKey::Bitmap(_), Record::Bitmap { .. }) | (RecordKey::Carried(_), Record::Carried { .. }) => true,
            _ => false,
        }
    }
}

impl Activity {
    pub(in crate::ledger) fn record_keys(&self) -> impl Iterator<Item = RecordKey> + '_ {
        let page_after =
            move |user: &u64| self.roster.starting_at((user / MEMBERS_PER_PAGE + 1) * MEMBERS_PER_PAGE).next();
        let first_member = self.roster.starting_at(0).next().map(|(user, _)| user);
        let pages = std::iter::successors(first_member, move |user| page_after(user).map(|(user, _)| user));
        let tiles = self.sets().flat_map(move |(set, bits)| {
            bits.tile_numbers().map(move |tile| RecordKey::ActivityTile(self.name.clone(), set.clone(), tile))
        });
        let pages = pages.map(move |user| RecordKey::members(&self.name, user));
        let carried = self.carried.as_ref().map(|_| RecordKey::Carried(self.name.clone()));
        let zones = (self.zones != Zones::default()).then(|| RecordKey::Zones(self.name.clone()));
        let first_with_orders = move |from| self.orders.starting_at(from).next().map(|(user, _)| user);
        let next_page = move |user: &u64| first_with_orders((user / USERS_PER_ORDER_PAGE + 1) * USERS_PER_ORDER_PAGE);
        let orders =
            std::iter::successors(first_with_orders(0), next_page).map(move |user| RecordKey::orders(&self.name, user));
        let facts = self.recorded_days(DayRange::ALL).flat_map(move |(day, marks)| {
            marks.facts.page_numbers().map(move |page| RecordKey::Facts(self.name.clone(), day, page))
        });
        [RecordKey::Activity(self.name.clone())]
            .into_iter()
            .chain(carried)
            .chain(zones)
            .chain(
                (self.change_numbers != ChangeNumbers::default()).then(|| RecordKey::ChangeNumbers(self.name.clone())),
            )
            .chain(orders)
            .chain(pages)
            .chain(tiles)
            .chain(facts)
    }
}

impl LedgerSnapshot {
    pub fn record_keys(&self) -> impl Iterator<Item = RecordKey> + '_ {
        let text_ids = (0..self.text_ids.chunks().len() as u32).map(RecordKey::TextIds);
        text_ids
            .chain((self.numeric_ids == NumericIds::Scattered).then_some(RecordKey::ScatteredIds))
            .chain(self.activities.iter().flat_map(|activity| activity.record_keys()))
            .chain(self.bitmaps.record_keys())
            .chain(self.former_ids.record_keys())
            .chain(self.access.record_keys())
    }

    /// `None` if the state has no such record.
    pub fn record(&self, key: &RecordKey) -> Option<Record> {
        let activity = |name| self.activities.0.get(name);
        Some(match key {
            RecordKey::TextIds(chunk) => Record::TextIds(self.text_ids.chunks().get(*chunk as usize)?.clone()),
            RecordKey::Activity(name) => Record::Activity(activity(name)?.settings.clone()),
            RecordKey::Carried(name) => Record::Carried { through: activity(name)?.carried.as_ref()?.through },
            RecordKey::Zones(name) => {
                Record::Zones(Some(&activity(name)?.zones).filter(|zones| **zones != Zones::default())?.clone())
            }
            RecordKey::ChangeNumbers(name) => Record::ChangeNumbers(
                Some(activity(name)?.change_numbers.clone()).filter(|numbers| *numbers != ChangeNumbers::default())?,
            ),
            RecordKey::Orders(name, page) => {
                let rest = activity(name)?.orders.starting_at(page * USERS_PER_ORDER_PAGE);
                let page = rest.take_while(|(user, _)| user / USERS_PER_ORDER_PAGE == *page);
                let orders: Vec<_> = page.map(|(user, order)| (user, *order)).collect();
                (!orders.is_empty()).then_some(Record::Orders(orders))?
            }
            RecordKey::Members(name, page) => {
                let rest = activity(name)?.roster.starting_at(page * MEMBERS_PER_PAGE);
                let page = rest.take_while(|(user, _)| user / MEMBERS_PER_PAGE == *page);
                let members: Vec<_> = page.map(|(user, member)| (user, member.clone())).collect();
                (!members.is_empty()).then_some(Record::Members(members))?
            }
            RecordKey::ActivityTile(name, set, tile) => Record::Tile(activity(name)?.set(set).tile(*tile)?.clone()),
            RecordKey::Facts(name, day, page) => Record::Facts(activity(name)?.facts(*day)?.page(*page)?),
            RecordKey::ScatteredIds => (self.numeric_ids == NumericIds::Scattered).then_some(Record::ScatteredIds)?,
            RecordKey::FormerIds(page) => {
                Record::FormerIds(Some(self.former_ids.page(*page)).filter(|pairs| !pairs.is_empty())?)
            }
            RecordKey::Issuer(name) => Record::Issuer(self.access.issuers.get(name)?.clone()),
            RecordKey::StoredKey(id) => Record::StoredKey(self.access.key(*id)?.clone()),
            RecordKey::Terminal(serial) => Record::Terminal(self.access.terminal(serial)?.clone()),
            RecordKey::RejectedLines(serial, page) => {
                Record::RejectedLines(self.access.rejected.0.get(&(serial.clone(), *page))?.clone())
            }
            RecordKey::SeenLines(key) => Record::SeenLines(self.access.seen.0.get(key)?.read().into_owned()),
            RecordKey::Bitmap(_) | RecordKey::BitmapTile(..) | RecordKey::SmallBitmaps(_) => {
                self.bitmaps.record(key)?
            }
            RecordKey::Mask { .. } => return None,
        })
    }
}

impl Ledger {
    /// Takes the records of a checkpoint, in any order. `None` if the record is not of its key's kind.
    pub fn load(&mut self, key: &RecordKey, record: Record) -> Option<()> {
        match (key, record) {
            (RecordKey::TextIds(number), Record::TextIds(chunk)) => self.dictionary.load_chunk(*number, chunk),
            (RecordKey::Activity(name), Record::Activity(settings)) => {
                self.activity_or_new(name).settings = settings;
                self.index_settings();
            }
            (RecordKey::Carried(name), Record::Carried { through }) => {
                self.activity_or_new(name).carried.get_or_insert_with(|| Totals::new(through)).through = through;
            }
            (RecordKey::Zones(name), Record::Zones(zones)) => self.activity_or_new(name).zones = zones,
            (RecordKey::ChangeNumbers(name), Record::ChangeNumbers(numbers)) => {
                self.activity_or_new(name).change_numbers = numbers
            }
            (RecordKey::Orders(name, _), Record::Orders(page)) => {
                let orders = &mut self.activity_or_new(name).orders;
                page.into_iter().for_each(|(user, order)| orders.insert(user, order));
            }
            (RecordKey::Members(name, _), Record::Members(members)) => {
                let roster = &mut self.activity_or_new(name).roster;
                members.into_iter().for_each(|(user, member)| _ = roster.set(user, Some(member)));
            }
            (RecordKey::ActivityTile(name, set, number), Record::Tile(tile)) => {
                self.activity_or_new(name).load_tile(set, *number, tile);
            }
            (RecordKey::Facts(name, day, number), Record::Facts(page)) => {
                self.activity_or_new(name).edit_facts(*day, |facts| facts.set_page(*number, page));
            }
            (RecordKey::ScatteredIds, Record::ScatteredIds) => self.dictionary.scatter_numeric_ids(),
            (RecordKey::FormerIds(_), Record::FormerIds(pairs)) => {
                pairs.into_iter().for_each(|(account, former)| self.former_ids.insert(account, former));
            }
            (RecordKey::Issuer(name), Record::Issuer(issuer)) => {
                _ = self.access_mut().issuers.insert(name.clone(), issuer)
            }
            (RecordKey::StoredKey(id), Record::StoredKey(key)) => self.access_mut().set_key(*id, Some(key)),
            (RecordKey::Terminal(serial), Record::Terminal(terminal)) => {
                self.access_mut().terminals.insert(serial.clone(), terminal);
            }
            (RecordKey::RejectedLines(serial, page), Record::RejectedLines(lines)) => {
                self.access_mut().rejected.0.insert((serial.clone(), *page), lines);
            }
            (RecordKey::SeenLines(key), Record::SeenLines(page)) => {
                self.access_mut().seen.0.insert(key.clone(), SharedPage::Warm(page));
            }
            (_, record) => self.bitmaps.load(key, record)?,
        }
        Some(())
    }

    /// Comes after the last record of the checkpoint of that batch.
    pub fn finish_loading(&mut self, batch: u64) {
        (self.last_freeing, self.changes.batch) = (batch, batch + 1);
        self.bitmaps.pack_small_ones(&mut self.changes);
        for name in Vec::from_iter(self.activities.0.keys().cloned()) {
            self.activity_or_new(&name).share_sets_of_uploads();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ledger::Name;

    #[test]
    fn settings_that_would_keep_no_day_do_not_fit() {
        for (keep_days, fits) in [(1, true), (0, false)] {
            let settings = Settings { keep_days: Some(keep_days), ..Settings::new(Default::default()) };
            assert_eq!(Record::Activity(settings.into()).is_valid_under(&RecordKey::Activity(Name::SIGN)), fits);
        }
    }

    #[test]
    fn a_record_past_the_last_user_does_not_fit() {
        let tile = Record::Tile(Bits::from_iter([0]).tile(0).unwrap().clone());
        for (user, fits) in [(LAST_NUMBER, true), (LAST_NUMBER + 1, false)] {
            assert_eq!(
                Record::TextIds(Arc::default()).is_valid_under(&RecordKey::TextIds(TextIds::chunk_of(user))),
                fits
            );
            assert_eq!(tile.is_valid_under(&RecordKey::BitmapTile((&Name::SIGN).into(), tile_of(user))), fits);
            let members = Record::Members(vec![(user, Member::default())]);
            assert_eq!(members.is_valid_under(&RecordKey::members(&Name::SIGN, user)), fits);
        }
    }
}
