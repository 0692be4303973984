//! Steps through a cell, without allocating.

/// The text that is yet to be read.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a str);

impl<'a> Cursor<'a> {
    /// Runs `read`, and leaves the cursor where it was if that fails.
    #[inline]
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.find(|c| !wanted(c)).unwrap_or(self.0.len()));
        taken
    }

    /// Skips white space, and any of the characters in `marks`.
    pub fn skip(&mut self, marks: &str) {
        self.take_while(|c| c.is_whitespace() || marks.contains(c));
    }

    /// Skips the first of `words` that the text starts with, ignoring ASCII case. Returns false if there is none.
    pub fn eat(&mut self, words: &[&str]) -> bool {
        let starts_with = |word: &&&str| self.0.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        words.iter().find(starts_with).map(|word| self.0 = &self.0[word.len()..]).is_some()
    }

    /// Reads a number, if its count of digits is one of `lengths`.
    pub fn number(&mut self, lengths: &[usize]) -> Option<u32> {
        let (digits, rest) = self.0.split_at(self.0.bytes().take_while(u8::is_ascii_digit).count());
        lengths.contains(&digits.len()).then(|| self.0 = rest).and_then(|()| value_of(digits.as_bytes()))
    }
}

#[inline]
pub fn value_of(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0, |value, digit| digit.is_ascii_digit().then(|| value * 10 + u32::from(digit - b'0')))
}
