//! Keeps text as text in a CSV that a spreadsheet opens, and reads it back.

use std::borrow::Cow;

const ESCAPED_STARTS: [char; 6] = ['=', '+', '-', '@', '\'', '\u{FEFF}'];

/// Puts `'` before text that a spreadsheet would run as a formula, or that import would take for something else:
/// a rounded number, a BOM, or bytes that did not decode.
pub fn escape(text: &str) -> Cow<'_, str> {
    if needs_escape(text) { format!("'{text}").into() } else { text.into() }
}

/// The reverse of `escape`.
pub fn unescape(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_escape(text)).unwrap_or(cell)
}

/// True if the cell was escaped because it holds U+FFFD. The character is then part of the text, and does not stand for
/// bytes that failed to decode.
pub(super) fn has_escaped_replacement_character(cell: &str) -> bool {
    cell.strip_prefix('\'')
        .is_some_and(|text| !text.starts_with(ESCAPED_STARTS) && text.contains(char::REPLACEMENT_CHARACTER))
}

fn needs_escape(text: &str) -> bool {
    text.starts_with(ESCAPED_STARTS) || is_rounded_number(text) || text.contains(char::REPLACEMENT_CHARACTER)
}

/// True for `3.14159E+17`, `3,14159E+17` and `1E+16`: what a spreadsheet leaves of a long id. `1E16` may be hex.
pub(super) fn is_rounded_number(text: &str) -> bool {
    match text.as_bytes() {
        [b'0'..=b'9', b'E' | b'e', b'+', ..] => is_digits(&text[3..]),
        [b'0'..=b'9', b'.' | b',', ..] => text[2..].split_once(['E', 'e']).is_some_and(|(fraction, power)| {
            is_digits(fraction) && is_digits(power.strip_prefix('+').unwrap_or(power))
        }),
        _ => false,
    }
}

#[inline]
pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_and_rounded_numbers_are_escaped_and_come_back() {
        for text in ["=1+1", "+49", "-1", "@ana", "'", "'=1+1", "'ana", "3.14159E+17", "1,5e+20", "1E+16"] {
            assert_eq!(escape(text), format!("'{text}"));
            assert_eq!(unescape(&escape(text)), text);
        }
    }

    #[test]
    fn other_text_is_left_alone() {
        for text in ["ana", "007", "1E16", "1.5", "a=b", "o'neil", "张三"] {
            assert_eq!((&*escape(text), unescape(text)), (text, text));
        }
        assert_eq!(unescape("'t Hart"), "'t Hart");
    }
}
