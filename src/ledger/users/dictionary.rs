//! Gives every id that is not its own bit offset a dense number from 2^32 up. Numbers are never reused.

use std::{
    hash::BuildHasher,
    sync::{Arc, OnceLock},
};

use compact_str::ToCompactString;
use hashbrown::{DefaultHashBuilder, HashTable};

use super::numeric_ids::NumericIds;
use crate::{bits::Bits, ledger::UserId};

pub const FIRST_TEXT_NUMBER: u64 = 1 << 32;
/// The tables hold four-byte indices.
pub(in crate::ledger) const LAST_NUMBER: u64 = FIRST_TEXT_NUMBER + u32::MAX as u64;
const CHUNK_IDS: usize = 4096;
/// Tables grow one at a time, so no insertion rehashes more than a small part of the ids.
const TABLES: usize = 256;

/// Up to `CHUNK_IDS` ids, end to end. An erased id is empty.
#[derive(Clone, Debug, Default)]

pub struct TextIdChunk {
    text: String,
    ends: Vec<u32>,
}

impl TextIdChunk {
    pub const CAPACITY: usize = CHUNK_IDS;

    /// `None` unless the ids of these lengths, in bytes, lie within `text`.
    pub fn from_lengths(lengths: &[u8], text: String) -> Option<TextIdChunk> {
        let ends = lengths.iter().take(CHUNK_IDS).scan(0, |end, &length| {
            *end += u32::from(length);
            Some(*end)
        });
        let chunk = TextIdChunk { ends: ends.collect(), text };
        (chunk.iter().count() == lengths.len()).then_some(chunk)
    }

    fn get(&self, index: usize) -> Option<&str> {
        let start = index.checked_sub(1).map_or(Some(&0), |before| self.ends.get(before))?;
        self.text.get(*start as usize..*self.ends.get(index)? as usize)
    }

    /// With that many more for each id. Blank chunks share their memory.
    pub(in crate::ledger) fn bytes(&self, for_each_id: u64) -> u64 {
        if self.text.is_empty() { 0 } else { self.text.len() as u64 + for_each_id * self.ends.len() as u64 }
    }

    fn push(&mut self, id: &str) {
        self.text.push_str(id);
        self.ends.push(self.text.len() as u32);
        if self.ends.len() == CHUNK_IDS {
            self.text.shrink_to_fit();
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.ends.len()).filter_map(|index| self.get(index))
    }
}

/// Full chunks that have no id left share their memory.
fn shared_if_blank(chunk: Arc<TextIdChunk>) -> Arc<TextIdChunk> {
    static BLANK: OnceLock<Arc<TextIdChunk>> = OnceLock::new();
    if chunk.text.is_empty() && chunk.ends.len() == CHUNK_IDS { BLANK.get_or_init(|| chunk).clone() } else { chunk }
}

/// From numbers to ids. Cloning is O(1).
#[derive(Clone, Debug, Default)]
pub struct TextIds {
    chunks: Arc<Vec<Arc<TextIdChunk>>>,
}

impl TextIds {
    pub(in crate::ledger) fn from_chunks(chunks: Vec<Arc<TextIdChunk>>) -> TextIds {
        TextIds { chunks: Arc::new(chunks) }
    }

    fn text(&self, index: usize) -> &str {
        self.chunks.get(index / CHUNK_IDS).and_then(|chunk| chunk.get(index % CHUNK_IDS)).unwrap_or_default()
    }

    fn len(&self) -> usize {
        self.chunks.last().map_or(0, |last| (self.chunks.len() - 1) * CHUNK_IDS + last.ends.len())
    }

    /// The number that the next new id will get.
    pub fn next_number(&self) -> u64 {
        FIRST_TEXT_NUMBER + self.len() as u64
    }

    pub fn id(&self, number: u64) -> UserId {
        match u32::try_from(number) {
            Ok(numeric) => UserId::Numeric(numeric),
            Err(_) => UserId::from_stored(self.text((number - FIRST_TEXT_NUMBER) as usize)),
        }
    }

    /// The ids that were given a number, in the order of their numbers.
    pub fn ids(&self) -> impl Iterator<Item = UserId> + '_ {
        (FIRST_TEXT_NUMBER..self.next_number()).map(|number| self.id(number))
    }

    /// The numbers whose ids have not been erased or freed.
    pub(in crate::ledger) fn numbers_with_ids(&self) -> Bits {
        let mut numbers = Bits::default();
        for (place, chunk) in self.chunks.iter().enumerate().filter(|(_, chunk)| !chunk.text.is_empty()) {
            let ids = (FIRST_TEXT_NUMBER + (place * CHUNK_IDS) as u64..).zip(chunk.iter());
            numbers.add_all(&ids.filter(|(_, id)| !id.is_empty()).map(|(number, _)| number).collect());
        }
        numbers
    }

    /// The numbers whose ids are in `earlier`, a snapshot of these, and have been erased since.
    pub(in crate::ledger) fn erased_since<'a>(&'a self, earlier: &'a TextIds) -> impl Iterator<Item = u64> + 'a {
        let pairs = self.chunks.iter().zip(earlier.chunks.iter()).enumerate();
        pairs.filter(|(_, (now, then))| !Arc::ptr_eq(now, then)).flat_map(|(chunk, (now, then))| {
            let slots = now.iter().zip(then.iter()).enumerate().filter(|(_, (now, then))| now != then);
            slots.map(move |(slot, _)| FIRST_TEXT_NUMBER + (chunk * CHUNK_IDS + slot) as u64)
        })
    }

    /// The same with these users' ids blank. `known` is an earlier snapshot, and what this made of it.
    pub(in crate::ledger) fn without(&self, users: &Bits, known: Option<[&TextIds; 2]>) -> TextIds {
        let mut chunks = self.chunks.to_vec();
        for index in self.chunks_with(users).into_iter().map(|chunk| chunk as usize) {
            let is_same = |earlier: &Arc<_>| Arc::ptr_eq(earlier, &self.chunks[index]);
            chunks[index] = match known {
                Some([before, after]) if before.chunks.get(index).is_some_and(is_same) => after.chunks[index].clone(),
                _ => {
                    let mut blanked = TextIdChunk::default();
                    for (number, id) in (FIRST_TEXT_NUMBER + (index * CHUNK_IDS) as u64..).zip(chunks[index].iter()) {
                        blanked.push(if users.contains(number) { "" } else { id });
                    }
                    shared_if_blank(Arc::new(blanked))
                }
            };
        }
        TextIds::from_chunks(chunks)
    }

    /// Those of the users who have an id here, or have had one.
    fn among(&self, users: &Bits) -> impl Iterator<Item = u64> {
        let numbers = FIRST_TEXT_NUMBER..self.next_number();
        users.iter().filter(move |user| numbers.contains(user))
    }

    fn chunks_with(&self, users: &Bits) -> Vec<u32> {
        let mut chunks = Vec::from_iter(self.among(users).map(TextIds::chunk_of));
        chunks.dedup();
        chunks
    }

    pub(in crate::ledger) fn chunks(&self) -> &[Arc<TextIdChunk>] {
        &self.chunks
    }

    pub(in crate::ledger) fn chunk_of(number: u64) -> u32 {
        ((number - FIRST_TEXT_NUMBER) / CHUNK_IDS as u64) as u32
    }
}

/// `TextIds` and the way back: tables of four-byte indices, which compare against the text in the chunks.
pub struct Dictionary {
    numeric_ids: NumericIds,
    text_ids: TextIds,
    tables: Vec<HashTable<u32>>,
    hasher: DefaultHashBuilder,
}

impl Default for Dictionary {
    fn default() -> Dictionary {
        Dictionary::new(NumericIds::Dense)
    }
}

impl Dictionary {
    pub fn new(numeric_ids: NumericIds) -> Dictionary {
        let tables = vec![HashTable::new(); TABLES];
        Dictionary { numeric_ids, text_ids: TextIds::default(), tables, hasher: Default::default() }
    }

    pub fn numeric_ids(&self) -> NumericIds {
        self.numeric_ids
    }

    pub(in crate::ledger) fn scatter_numeric_ids(&mut self) {
        self.numeric_ids = NumericIds::Scattered;
    }

    pub fn text_ids(&self) -> &TextIds {
        &self.text_ids
    }

    /// The table's own indexing uses the lowest and the highest bits of the hash, so the table is chosen by others.
    ///
    /// Squaring gives the first table twice the share of the last. With equal shares all would double at about the
    /// same time, and be half empty together.
    fn locate(&self, text: &str) -> (usize, u64) {
        let hash = self.hasher.hash_one(text);
        // Both are fixed-point numbers, the first with 16 bits after the point, and the second with 32.
        let from_one_to_two = (1 << 16) + (hash >> 32 & 0xFFFF);
        let from_zero_to_one = (from_one_to_two.pow(2) - (1 << 32)) / 3;
        (((from_zero_to_one * TABLES as u64) >> 32) as usize, hash)
    }

    pub fn number(&self, id: &UserId) -> Option<u64> {
        match (id, self.numeric_ids) {
            (UserId::Numeric(number), NumericIds::Dense) => Some(u64::from(*number)),
            (UserId::Numeric(number), NumericIds::Scattered) => self.find(&number.to_compact_string()),
            (UserId::Text(text), _) => self.find(text),
        }
    }

    fn find(&self, text: &str) -> Option<u64> {
        let (table, hash) = self.locate(text);
        let index = self.tables[table].find(hash, |&index| self.text_ids.text(index as usize) == text)?;
        Some(FIRST_TEXT_NUMBER + u64::from(*index))
    }

    /// The id's number. An id that is new is added, and gets `TextIds::next_number`.
    pub fn intern(&mut self, id: &UserId) -> u64 {
        if let Some(number) = self.number(id) {
            return number;
        }
        let (text, index) = (&id.to_compact_string(), self.text_ids.len());
        let chunks = Arc::make_mut(&mut self.text_ids.chunks);
        chunks.resize_with(index / CHUNK_IDS + 1, Arc::default);
        Arc::make_mut(&mut chunks[index / CHUNK_IDS]).push(text);
        self.add_to_table(index, text);
        FIRST_TEXT_NUMBER + index as u64
    }

    fn add_to_table(&mut self, index: usize, text: &str) {
        let (table, hash) = self.locate(text);
        let rehash = |&index: &u32| self.hasher.hash_one(self.text_ids.text(index as usize));
        self.tables[table].insert_unique(hash, index as u32, rehash);
    }

    /// Gives the chunks that it has changed. `known` is as for `TextIds::without`.
    pub(in crate::ledger) fn erase(&mut self, users: &Bits, known: Option<[&TextIds; 2]>) -> Vec<u32> {
        for index in self.text_ids.among(users).map(|number| (number - FIRST_TEXT_NUMBER) as usize) {
            let (table, hash) = self.locate(self.text_ids.text(index));
            if let Ok(entry) = self.tables[table].find_entry(hash, |&other| other as usize == index) {
                entry.remove();
            }
        }
        self.text_ids = self.text_ids.without(users, known);
        self.text_ids.chunks_with(users)
    }

    /// Only a few at a time, since each is hashed anew.
    pub(in crate::ledger) fn shrink_some_tables(&mut self) {
        const MOST: usize = 2;
        // Removed entries lower `capacity`, so the size in bytes tells better how empty a table is.
        let is_mostly_empty = |table: &&mut HashTable<u32>| table.allocation_size() > 256 + 16 * table.len();
        for table in self.tables.iter_mut().filter(is_mostly_empty).take(MOST) {
            table.shrink_to_fit(|&index| self.hasher.hash_one(self.text_ids.text(index as usize)));
        }
    }

    pub(in crate::ledger) fn load_chunk(&mut self, number: u32, chunk: Arc<TextIdChunk>) {
        let chunks = Arc::make_mut(&mut self.text_ids.chunks);
        chunks.resize_with(chunks.len().max(number as usize + 1), Arc::default);
        chunks[number as usize] = shared_if_blank(chunk.clone());
        for (slot, id) in chunk.iter().enumerate().filter(|(_, id)| !id.is_empty()) {
            self.add_to_table(number as usize * CHUNK_IDS + slot, id);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ledger::{Record, format};

    #[test]
    fn numbers_are_dense_survive_storage_and_are_not_reused_after_erasure() {
        let id = |n: usize| UserId::Text(format!("用户-{n}").into());
        let mut dictionary = Dictionary::default();
        for n in 0..2 * CHUNK_IDS + 5 {
            assert_eq!(dictionary.intern(&id(n)), FIRST_TEXT_NUMBER + n as u64);
        }
        let snapshot = dictionary.text_ids().clone();
        assert_eq!(dictionary.erase(&Bits::from_iter([7, FIRST_TEXT_NUMBER + 4_100]), None), [1]);
        assert_eq!(snapshot.id(FIRST_TEXT_NUMBER + 4_100), id(4_100));

        let mut loaded = Dictionary::default();
        for (number, chunk) in dictionary.text_ids().chunks().iter().enumerate().rev() {
            let stored = format::decode(&format::encode(&Record::TextIds(chunk.clone())));
            let Ok(Record::TextIds(chunk)) = stored else { panic!("the chunk is unreadable") };
            loaded.load_chunk(number as u32, chunk);
        }
        assert_eq!(loaded.number(&id(4_100)), None);
        assert_eq!(loaded.number(&id(4_101)), Some(FIRST_TEXT_NUMBER + 4_101));
        assert_eq!(loaded.intern(&id(4_100)), snapshot.next_number());
    }
}
