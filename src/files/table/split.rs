//! Splits text into rows and cells.
//!
//! The `csv` crate can't serve here: it does not split at runs of spaces or count lines as an editor does, and it
//! lets a stray quote swallow the rows that follow without a word.

use memchr::{memchr, memchr3};

use super::row::Row;
use crate::files::stamp;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Delimiter {
    /// An ASCII character.
    Byte(u8),
    /// Runs of spaces. `08:30 PM` stays one cell.
    Spaces,
    /// As `Spaces`, and a time stays with the date before it.
    SpacesOutsideStamps,
    /// Runs of two spaces or more, so that a cell may hold single ones.
    WideSpaces,
}

/// Reads the row that `text` starts with, and moves `line` past it. Returns how many bytes the row took.
#[inline]
pub fn split_row(text: &str, delimiter: Delimiter, line: &mut u64, row: &mut Row) -> usize {
    row.restart(*line);
    let bytes = text.as_bytes();
    // Files that were joined end to end have a BOM at the start of each.
    let mut at = if text.starts_with('\u{FEFF}') { '\u{FEFF}'.len_utf8() } else { 0 };
    loop {
        at += leading_spaces(&bytes[at..]);
        let quoted = if bytes.get(at) == Some(&b'"') { push_quoted(&text[at..], delimiter, line, row) } else { None };
        at += quoted.unwrap_or_else(|| push_unquoted(&text[at..], delimiter, row));
        let line_end_bytes = match bytes[at..] {
            [] => 0,
            [b'\r', b'\n', ..] => 2,
            [b'\r' | b'\n', ..] => 1,
            _ => {
                at += 1;
                continue;
            }
        };
        *line += 1;
        return at + line_end_bytes;
    }
}

fn leading_spaces(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|&&byte| byte == b' ').count()
}

/// Adds the unquoted cell that `text` starts with, and returns how many bytes it took.
#[inline]
fn push_unquoted(text: &str, delimiter: Delimiter, row: &mut Row) -> usize {
    let Delimiter::Byte(byte) = delimiter else { return push_word(text, delimiter, row) };
    let end = memchr3(byte, b'\n', b'\r', text.as_bytes()).unwrap_or(text.len());
    row.push(&text[..end]);
    end
}

/// As `push_unquoted`, for cells that spaces separate. A word that continues a date or a time joins the last cell.
fn push_word(text: &str, delimiter: Delimiter, row: &mut Row) -> usize {
    let bytes = text.as_bytes();
    let ends_cell = |&at: &usize| match bytes[at] {
        b' ' => delimiter != Delimiter::WideSpaces || bytes.get(at + 1) == Some(&b' '),
        byte => matches!(byte, b'\t' | b'\n' | b'\r'),
    };
    let end = (0..bytes.len()).find(ends_cell).unwrap_or(bytes.len());
    let (word, before) = (&text[..end], row.cell(row.len().saturating_sub(1)));
    let joins_date = delimiter == Delimiter::SpacesOutsideStamps && stamp::is_clock(word) && stamp::is_date(before);
    if joins_date || (before.contains(':') && stamp::ends_a_time(word)) {
        row.extend_last(word);
    } else if !word.is_empty() {
        row.push(word);
    }
    end
}

/// Adds the quoted cell that `text` starts with, and returns how many bytes it took.
/// Returns `None` and adds nothing if the opening quote does not enclose a whole cell.
fn push_quoted(text: &str, delimiter: Delimiter, line: &mut u64, row: &mut Row) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut after = 1;
    loop {
        let Some(distance) = memchr(b'"', &bytes[after..]) else {
            row.has_open_quote = true;
            return None;
        };
        after += distance + 1;
        if bytes.get(after) != Some(&b'"') {
            break;
        }
        after += 1;
    }
    let inside = &text[1..after - 1];
    let breaks = inside.bytes().filter(|byte| matches!(byte, b'\r' | b'\n')).count();
    let is_padding =
        |byte: &&u8| matches!(delimiter, Delimiter::Byte(used) if used != **byte) && b" \t\0".contains(byte);
    let end = after + bytes[after..].iter().take_while(is_padding).count();
    let ends_cell = match (bytes.get(end), delimiter) {
        (None | Some(b'\r' | b'\n'), _) => true,
        (Some(&next), Delimiter::Byte(byte)) => next == byte,
        (Some(next), _) => matches!(next, b' ' | b'\t'),
    };
    if !ends_cell {
        // `"East" gate` is plain text, but if the next quote is on a later line, this one was never closed.
        row.has_open_quote |= breaks > 0;
        return None;
    }
    if breaks > 0 {
        *line += (breaks - inside.matches("\r\n").count()) as u64;
    }
    if inside.contains('"') {
        row.push(&inside.replace("\"\"", "\""))
    } else {
        row.push(inside)
    }
    Some(end)
}
