//! The commands that write several plain keys at once: MSET, COPY and RENAME.

use super::{
    command::{Answer, Copying, KeyError, SetOptions},
    draft::{Draft, Outcome},
};
use crate::ledger::{BitmapKey, Cost};

impl Draft<'_> {
    pub(super) fn check_is_plain(&self, key: &BitmapKey) -> Outcome<()> {
        self.base.views.find(key).map_or(Ok(()), |view| Err(KeyError::IsView(view.activity.clone()).into()))
    }

    pub(super) fn set_each(
        &mut self,
        keys: &[BitmapKey],
        values: &[Vec<u8>],
        only_if_missing: bool,
    ) -> Outcome<Answer> {
        for key in keys {
            self.check_is_plain(key)?;
            if only_if_missing && self.contents(key)?.is_some() {
                return Ok(false.into());
            }
        }
        for (key, value) in keys.iter().zip(values) {
            self.set_string(key, value, &SetOptions::default())?;
        }
        Ok(if only_if_missing { true.into() } else { Answer::OK })
    }

    /// A view can be copied to a plain key, and never renamed.
    pub(super) fn copy(&mut self, [source, target]: &[BitmapKey; 2], how: Copying) -> Outcome<Answer> {
        let (renames, replaces) = match how {
            Copying::Rename => (true, true),
            Copying::RenameIfFree => (true, false),
            Copying::Copy { replaces } => (false, replaces),
        };
        let answer = |is_done: bool| Ok(if how == Copying::Rename { Answer::OK } else { is_done.into() });
        [target].into_iter().chain(renames.then_some(source)).try_for_each(|key| self.check_is_plain(key))?;
        if source == target && !renames {
            return Err(KeyError::Invalid("source and destination objects are the same".into()).into());
        }
        let Some(contents) = self.contents(source)? else {
            return if renames { Err(KeyError::Invalid("no such key".into()).into()) } else { answer(false) };
        };
        if source == target || self.contents(target)?.is_some() && !replaces {
            return answer(false);
        }
        self.spend(Cost::of_set(&contents.bits))?;
        self.replace(target, contents.bits.warm(), contents.length_bytes(), contents.expires_at_millis())?;
        if renames {
            self.delete_plain(source)?;
        }
        answer(true)
    }
}
