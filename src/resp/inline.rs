//! An inline request: a line of words as one types them, with the quotes and escapes that Redis takes.

fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == b'\x0b'
}

/// The byte that the text starts with, or that its escape stands for, and the text that is left.
fn quoted_byte(text: &[u8], quote: u8) -> Option<(u8, &[u8])> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16).map(|digit| digit as u8);
    Some(match (quote, text) {
        (b'"', [b'\\', b'x', high, low, rest @ ..]) if digit(high).and(digit(low)).is_some() => {
            (digit(high)? * 16 + digit(low)?, rest)
        }
        (b'"', [b'\\', b'n', rest @ ..]) => (b'\n', rest),
        (b'"', [b'\\', b'r', rest @ ..]) => (b'\r', rest),
        (b'"', [b'\\', b't', rest @ ..]) => (b'\t', rest),
        (b'"', [b'\\', b'b', rest @ ..]) => (0x08, rest),
        (b'"', [b'\\', b'a', rest @ ..]) => (0x07, rest),
        (b'"', [b'\\', byte, rest @ ..]) | (_, [b'\\', byte @ b'\'', rest @ ..] | [byte, rest @ ..]) => (*byte, rest),
        (_, []) => return None,
    })
}

/// The word that the text starts with, and the text that is left. A quote may open anywhere in a word, and ends it.
fn first_word(text: &[u8]) -> Option<(Vec<u8>, &[u8])> {
    let plain_end = text.iter().position(|byte| is_space(*byte) || b"\"'".contains(byte)).unwrap_or(text.len());
    let mut word = text[..plain_end].to_vec();
    let [quote @ (b'"' | b'\''), inside @ ..] = &text[plain_end..] else { return Some((word, &text[plain_end..])) };
    let mut rest = inside;
    while rest.first() != Some(quote) {
        let (byte, later) = quoted_byte(rest, *quote)?;
        word.push(byte);
        rest = later;
    }
    rest.get(1).is_none_or(|byte| is_space(*byte)).then(|| (word, &rest[1..]))
}

/// `None` if a quote is not closed, or is not followed by a space.
pub fn split(mut line: &[u8]) -> Option<Vec<Vec<u8>>> {
    let mut words = Vec::new();
    while let Some(start) = line.iter().position(|byte| !is_space(*byte)) {
        let (word, rest) = first_word(&line[start..])?;
        words.push(word);
        line = rest;
    }
    Some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_keep_spaces_and_double_quotes_take_escapes() {
        let words = split(br#" set  k"a b" "\x41\n\"\q" 'it\'s\n' "" "#).unwrap();
        assert_eq!(words, [&b"set"[..], b"ka b", b"A\n\"q", b"it's\\n", b""]);
        assert_eq!([split(b"'a"), split(b"\"a\"b"), split(b"\"a\\\"")], [None, None, None]);
    }
}
