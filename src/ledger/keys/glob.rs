//! Redis's globs, which work on bytes: `*`, `?`, `[a-c]`, `[^a]`, and a backslash before a byte that means itself.

/// Whether the class whose `[` has been taken off holds the byte, and the rest of the glob. A class may be left open.
fn match_class(glob: &[u8], byte: u8) -> (bool, &[u8]) {
    let (is_negated, mut rest) = glob.strip_prefix(b"^").map_or((false, glob), |rest| (true, rest));
    let mut is_listed = false;
    loop {
        let (low, high);
        (low, high, rest) = match rest {
            [] => return (is_listed != is_negated, rest),
            [b']', rest @ ..] => return (is_listed != is_negated, rest),
            [b'\\', only, rest @ ..] => (*only, *only, rest),
            [one, b'-', other, rest @ ..] => (*one.min(other), *one.max(other), rest),
            [only, rest @ ..] => (*only, *only, rest),
        };
        is_listed |= (low..=high).contains(&byte);
    }
}

/// The rest of the glob, if its start, which is no `*`, matches the byte.
fn match_one(glob: &[u8], byte: u8) -> Option<&[u8]> {
    let (fits, rest) = match glob {
        [] => return None,
        [b'?', rest @ ..] => (true, rest),
        [b'[', rest @ ..] => match_class(rest, byte),
        [b'\\', wanted, rest @ ..] | [wanted, rest @ ..] => (*wanted == byte, rest),
    };
    fits.then_some(rest)
}

/// Only the last `*` is ever tried again, so it takes no more steps than the product of the two lengths.
pub fn matches(mut glob: &[u8], mut key: &[u8]) -> bool {
    // In Redis no other glob matches the empty key, not even `**`.
    if key.is_empty() {
        return matches!(glob, b"" | b"*");
    }
    let mut after_star: Option<(&[u8], &[u8])> = None;
    while let Some((&byte, key_rest)) = key.split_first() {
        if let Some(rest) = glob.strip_prefix(b"*") {
            (glob, after_star) = (rest, Some((rest, key)));
        } else if let Some(rest) = match_one(glob, byte) {
            (glob, key) = (rest, key_rest);
        } else if let Some((rest, [_, later @ ..])) = after_star {
            (glob, key, after_star) = (rest, later, Some((rest, later)));
        } else {
            return false;
        }
    }
    glob.iter().all(|byte| *byte == b'*')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globs_match_as_in_redis() {
        for (glob, fitting, others) in [
            ("h?llo", "hello hallo", "hllo heello"),
            ("h*llo", "hllo heeello hllollo", "hell"),
            ("h[ae]llo", "hello hallo", "hillo"),
            ("h[^e]llo", "hallo", "hello hllo"),
            ("h[c-a]llo", "hallo hbllo", "hdllo"),
            (r"a\*[\]]", "a*]", "ab]"),
            ("*a*b**", "ab xaxxb abab", "ba"),
            ("a[bc", "ab ac", "a abc"),
        ] {
            assert!(fitting.split(' ').all(|key| matches(glob.as_bytes(), key.as_bytes())), "{glob}");
            assert!(!others.split(' ').any(|key| matches(glob.as_bytes(), key.as_bytes())), "{glob}");
        }
    }
}
