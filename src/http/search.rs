//! The parameter `q`, which finds a name as people type it.

use compact_str::ToCompactString;
use unicode_normalization::UnicodeNormalization;

use crate::{
    ledger::{Refusal, TextIds, workplace::member::Member},
    limits,
};

/// Without case or accents. It goes through both cases, so that `ß` finds `SS`, and a Greek final sigma the other one.
fn plain(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_uppercase();
    }
    // The marks of other scripts are parts of their letters.
    let letters = text.nfkd().filter(|letter| !('\u{300}'..='\u{36f}').contains(letter)).nfc();
    let without_stroke = |letter| match letter {
        'Ø' => 'O',
        'Ł' => 'L',
        'Đ' => 'D',
        '’' => '\'',
        other => other,
    };
    String::from_iter(letters).to_lowercase().to_uppercase().chars().map(without_stroke).collect()
}

pub struct Search {
    words: Vec<String>,
}

impl Search {
    pub fn new(text: Option<String>) -> Result<Search, Refusal> {
        let text = text.as_deref().unwrap_or_default().trim();
        check_limit!(search_too_long at "q" => "characters in `q`", text.chars().count(), limits::SEARCH_CHARS)?;
        Ok(Search { words: plain(text).replace(", ", " ").split_whitespace().map(String::from).collect() })
    }

    pub fn finds_all(&self) -> bool {
        self.words.is_empty()
    }

    /// True if each word is in one of the texts.
    pub fn finds(&self, texts: &[Option<&str>]) -> bool {
        let texts = Vec::from_iter(texts.iter().flatten().map(|text| plain(text)));
        self.words.iter().all(|word| texts.iter().any(|text| text.contains(word)))
    }

    pub fn finds_member(&self, number: u64, member: &Member, text_ids: &TextIds) -> bool {
        self.finds_all() || self.finds(&[member.name.as_deref(), Some(&text_ids.id(number).to_compact_string())])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(typed: &str, name: &str) -> bool {
        Search::new(Some(typed.into())).unwrap().finds(&[Some(name)])
    }

    #[test]
    fn a_name_is_found_whatever_its_case_accents_and_order() {
        for (typed, name) in [
            ("Muller", "Jörg Müller"),
            ("müller", "Mu\u{308}ller"),
            ("Schmidt Anna", "Anna Schmidt"),
            ("schmidt, anna", "Anna Schmidt"),
            ("strauss", "Strauß"),
            ("soren walesa", "Søren Wałęsa"),
            ("dang", "Đặng"),
            ("o'neil", "O’Neil"),
            ("ilker", "İlker"),
            ("１２", "a12"),
            ("伟", "张伟"),
        ] {
            assert!(finds(typed, name), "{typed} in {name}");
        }
    }

    #[test]
    fn every_word_counts_and_letters_of_other_scripts_stay_apart() {
        for (typed, name) in [("Anna Meier", "Anna Schmidt"), ("か", "が"), ("하", "한"), (",", "Anna")] {
            assert!(!finds(typed, name), "{typed} in {name}");
        }
    }
}
