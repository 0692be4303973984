//! What the rows above a grid say: its month, and what its symbols mean.

use chrono::{Datelike, NaiveDate};

use crate::files::{
    DateOrder,
    import::{
        status::Meaning,
        words::{self, Kind},
    },
    stamp,
    table::Row,
};

/// A title is looked through this far.
const TITLE_BYTES: usize = 400;

/// The runs of digits and of letters in a text, each with where it starts.
fn runs(text: &str) -> Vec<(usize, &str)> {
    let class = |c: char| (c.is_ascii_digit(), c.is_alphabetic());
    let chars: Vec<(usize, char)> = text.char_indices().collect();
    let groups =
        chars.chunk_by(|one, other| class(one.1) == class(other.1)).filter(|group| group[0].1.is_alphanumeric());
    groups.map(|group| (group[0].0, &text[group[0].0..][..group.iter().map(|(_, c)| c.len_utf8()).sum()])).collect()
}

fn year_in(run: &str) -> Option<i32> {
    run.parse().ok().filter(|year| run.len() == 4 && (1970..2200).contains(year))
}

/// The whole dates within a text. Each takes three runs, and up to three more for units such as `年`.
fn dates_in(text: &str) -> Vec<stamp::Date> {
    let (runs, mut dates, mut index) = (runs(text), Vec::new(), 0);
    while index < runs.len() {
        let up_to = |count: usize| {
            runs.get(index + count - 1).map(|(start, run)| (count, &text[runs[index].0..start + run.len()]))
        };
        let with_unit = || {
            runs.get(index + 5)
                .and_then(|(start, run)| Some((6, &text[runs[index].0..start + run.chars().next()?.len_utf8()])))
        };
        let candidates = [up_to(3), up_to(4), with_unit(), up_to(1)].into_iter().flatten();
        let found = candidates
            .filter(|(_, part)| stamp::is_date(part))
            .find_map(|(count, part)| Some((count, stamp::parse_stamp(part).filter(|stamp| !stamp.has_clock())?)));
        dates.extend(found.map(|(_, stamp)| stamp.date));
        index += found.map_or(1, |(count, _)| count);
    }
    dates
}

/// What the titles say of the period.
#[derive(Debug, Default)]
pub(super) struct Period {
    /// The first day of a range of dates.
    pub first_day: Option<NaiveDate>,
    years: Vec<i32>,
    months: Vec<u32>,
}

fn only<T: Copy + PartialEq>(values: &[T]) -> Option<T> {
    values.first().copied().filter(|first| values.iter().all(|value| value == first))
}

impl Period {
    /// `titles` are the texts of the rows above the days, and the name of the sheet.
    pub fn of(titles: impl Iterator<Item = String>, order: Option<DateOrder>) -> Period {
        let mut period = Period::default();
        for title in titles {
            let title = before_made_at(&title[..title.floor_char_boundary(TITLE_BYTES)]);
            match &dates_in(title)[..] {
                [] => period.add_names(title),
                dates => period.add_dates(dates, order),
            }
        }
        period
    }

    fn add_dates(&mut self, dates: &[stamp::Date], order: Option<DateOrder>) {
        let orders = order.map_or(vec![DateOrder::Dmy, DateOrder::Mdy], |order| vec![order]);
        let readings = orders
            .into_iter()
            .filter_map(|order| dates.iter().map(|date| date.in_order(order)).collect::<Option<Vec<_>>>());
        let firsts: Vec<NaiveDate> = readings.filter(|dates| dates.is_sorted()).map(|dates| dates[0]).collect();
        self.first_day = self.first_day.or(only(&firsts).filter(|_| dates.len() > 1));
        self.years.extend(firsts.iter().map(NaiveDate::year));
        self.months.extend(firsts.iter().map(NaiveDate::month));
    }

    /// Reads `March 2025`, `2025-03`, `03/2025`, `2025年3月` and `Mar-25`, or a month or a year alone.
    fn add_names(&mut self, title: &str) {
        let runs = runs(title);
        for (index, (start, run)) in runs.iter().copied().enumerate() {
            let [before, next] =
                [index.wrapping_sub(1), index + 1].map(|index| runs.get(index).copied().unwrap_or_default());
            let is_joined = |(start, run): (usize, &str), (next_start, _): (usize, &str)| {
                title.get(start + run.len()..next_start).is_some_and(|mark| ["-", "/", "."].contains(&mark))
            };
            let is_beside_year = year_in(before.1).is_some() && is_joined(before, (start, run))
                || year_in(next.1).is_some() && is_joined((start, run), next);
            let is_numbered_month = is_beside_year || next.1.starts_with(['月', '월']) || Kind::MonthLabel.is(before.1);
            self.years.extend(year_in(run));
            self.months.extend(
                words::month_number(run)
                    .or(run.parse().ok().filter(|month| is_numbered_month && (1..=12).contains(month))),
            );
            if run.len() == 2 && words::month_number(before.1).is_some() && is_joined(before, (start, run)) {
                self.years.extend(run.parse::<i32>().map(|year| 2000 + year));
            }
        }
    }

    /// `None` unless the titles name exactly one.
    pub fn year(&self) -> Option<i32> {
        self.first_day.map(|day| day.year()).or(only(&self.years))
    }

    /// The first day of the month. `None` unless the titles name exactly one.
    pub fn month(&self) -> Option<NaiveDate> {
        NaiveDate::from_ymd_opt(self.year()?, self.first_day.map(|day| day.month()).or(only(&self.months))?, 1)
    }
}

/// Cuts off the part of a title that says when the report was made.
fn before_made_at(title: &str) -> &str {
    let runs = runs(title);
    let starts_it = |index: &usize| {
        let ((start, run), next) = (runs[*index], runs.get(index + 1));
        let with_next = next.map_or(run, |(next_start, next)| &title[start..next_start + next.len()]);
        Kind::MadeAt.is_in(run) || Kind::MadeAt.is(with_next)
    };
    (0..runs.len()).find(starts_it).map_or(title, |index| &title[..runs[index].0])
}

/// Symbols and their meanings, from cells such as `L = Late`, or from a symbol with its meaning in the next cell.
pub(super) fn legend(titles: &[Row]) -> Vec<(String, Meaning)> {
    let mut legend = Vec::new();
    for row in titles {
        let parts = row.cells().flat_map(|cell| cell.split([',', ';', '|', '\n', '，', '；']));
        let pairs = parts.filter_map(|part| part.split_once(['=', ':', '：', '-', '–']));
        let in_last_part = pairs.map(|(symbol, meaning)| {
            (symbol.rsplit([' ', ':']).find(|word| !word.is_empty()).unwrap_or_default(), meaning.trim())
        });
        for (symbol, words) in in_last_part.chain(row.cells().zip(row.cells().skip(1))) {
            let meaning = if Kind::DayOff.is(words) { Meaning::Away } else { Meaning::of_words(words) };
            let is_symbol = (1..=3).contains(&symbol.chars().count())
                && !Meaning::of_words(symbol).is_known()
                && !Kind::DayOff.is(symbol);
            if is_symbol && meaning.is_known() && !words.contains(['=', ':']) {
                legend.push((symbol.to_string(), meaning));
            }
        }
    }
    legend
}
