//! What a grid says that its own symbols mean.

use crate::files::{
    import::{status::Meaning, words::Kind},
    table::Row,
};

pub(super) type Legend = Vec<(String, Meaning)>;

fn entry((symbol, words): (&str, &str)) -> Option<(String, Meaning)> {
    let has_the_shape = (1..=3).contains(&symbol.chars().count())
        && words.starts_with(char::is_alphabetic)
        && !words.contains(['=', ':']);
    let meaning_of = |text| if Kind::DayOff.is(text) { Meaning::Away } else { Meaning::of_words(text) };
    let meaning = (has_the_shape && !meaning_of(symbol).is_known()).then(|| meaning_of(words))?;
    meaning.is_known().then(|| (symbol.to_string(), meaning))
}

/// From cells such as `L = Late` or `Key: L - Late, A - Absent`.
pub(super) fn within_cells(row: &Row) -> Legend {
    let parts = row.cells().flat_map(|cell| cell.split([',', ';', '|', '\n', '，', '；']));
    let pairs = parts.filter_map(|part| part.rsplit_once(['=', ':', '：', '-', '–']));
    let pairs = pairs
        .filter_map(|(before, words)| Some((before.rsplit([' ', ':']).find(|word| !word.is_empty())?, words.trim())));
    pairs.filter_map(entry).collect()
}

/// Titles may also have a symbol with its meaning in the next cell. Below the header, that would be a row of data.
/// Such a pair outweighs what only looks like a legend inside a text, such as the name of a team.
pub(super) fn in_titles(rows: &[Row]) -> Legend {
    let pairs: Legend = rows.iter().flat_map(|row| row.cells().zip(row.cells().skip(1))).filter_map(entry).collect();
    let in_texts =
        rows.iter().flat_map(within_cells).filter(|(symbol, _)| pairs.iter().all(|(known, _)| known != symbol));
    in_texts.chain(pairs.iter().cloned()).collect()
}
