//! Remembers what was worked out for a text, since a file repeats few texts and the tables of words are slow to search.

use hashbrown::HashMap;

use crate::limits;

/// Further texts are worked out each time.
const REMEMBERED_TEXTS: usize = 4_096;

pub(super) struct Memo<T> {
    work_out: fn(&str) -> T,
    known: HashMap<String, T>,
}

impl<T: Copy> Memo<T> {
    pub fn new(work_out: fn(&str) -> T) -> Memo<T> {
        Memo { work_out, known: HashMap::new() }
    }

    pub fn of(&mut self, text: &str) -> T {
        self.known.get(text).copied().unwrap_or_else(|| {
            let value = (self.work_out)(text);
            if self.known.len() < REMEMBERED_TEXTS && text.len() <= limits::ECHOED_CELL_CHARS {
                self.known.insert(text.into(), value);
            }
            value
        })
    }
}
