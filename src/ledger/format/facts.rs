//! The facts of days. There are so many of them that they have no tags: `punches/page.rs` has their layout.

use std::sync::Arc;

use super::value::{Result, Value, read_bytes, read_numbers, valid, value, write_bytes, write_numbers};
use crate::ledger::punches::{
    change_numbers::ChangeNo,
    facts::DayFacts,
    old_times::OldTimes,
    page::FactsPage,
    pages::{FactsPages, PageNo},
    times::{DaySecond, Hours},
};

value!(FactsPage {
    write(page, out) {
        let (origins, records) = page.to_stored();
        write_bytes(&postcard::to_stdvec(&origins).map_err(std::io::Error::other)?, out)?;
        write_bytes(&records, out)
    };
    read(input) {
        let origins = read_bytes(input, |origins| postcard::from_bytes(origins).ok())?;
        valid(FactsPage::from_stored((origins, read_bytes(input, |records| Some(records.to_vec()))?)))
    };
    blank FactsPage::default();
});

value!(FactsPages {
    write(pages, out) Vec::from_iter(pages.pages()).write(out);
    read(input) Vec::<(PageNo, Arc<FactsPage>)>::read(input).map(FactsPages::from_iter);
    blank FactsPages::default(), if pages.is_empty();
});

// One user's are a page that has nobody else.
value!(DayFacts {
    write(facts, out) FactsPage::from_iter([(0, facts.clone())]).write(out);
    read(input) valid(FactsPage::read(input)?.get(0));
    blank DayFacts::default();
});

value!(OldTimes {
    write(times, out) write_numbers(times, out);
    read(input) read_numbers(input);
    blank {
        let (at, hours) = (DaySecond::from_bits(0), Hours::default());
        OldTimes { earliest: at, latest: at, arrival: None, hours, first_is_corrected: false, last_is_corrected: false }
    };
});

value!(ChangeNo {
    write(change, out) change.0.write(out);
    read(input) u32::read(input).map(ChangeNo);
    blank ChangeNo::NONE, if *change == ChangeNo::NONE;
});
