//! A value that is read as a whole, and lies in memory or in a file.

use std::{
    borrow::Cow,
    sync::{Arc, Weak},
};

use super::item::{Contents, Fingerprint, Item};

pub trait Page: Clone + Send + Sync + 'static {
    /// In one part. Equal values give equal bytes.
    fn contents(&self) -> Contents;

    /// The bytes are known to be what `contents` gave.
    fn from_contents(bytes: &[u8]) -> Self;

    /// The `count` of its contents.
    fn count(&self) -> usize;

    /// About what it takes in memory.
    fn bytes(&self) -> u64;
}

/// It is copied on write.
#[derive(Clone, Debug)]
pub enum SharedPage<T> {
    Warm(Arc<T>),
    /// With the page in memory that it has taken the place of.
    Cold(Arc<(Arc<Item>, Weak<T>)>),
}

/// Pages are equal if they are the same page, which is all that telling what was written since a snapshot needs.
impl<T> PartialEq for SharedPage<T> {
    fn eq(&self, other: &SharedPage<T>) -> bool {
        use SharedPage::{Cold, Warm};
        match (self, other) {
            (Warm(one), Warm(other)) => Arc::ptr_eq(one, other),
            (Cold(one), Cold(other)) => Arc::ptr_eq(one, other),
            (Warm(warm), Cold(cold)) | (Cold(cold), Warm(warm)) => cold.1.as_ptr() == Arc::as_ptr(warm),
        }
    }
}

impl<T: Default> Default for SharedPage<T> {
    fn default() -> SharedPage<T> {
        SharedPage::Warm(Arc::default())
    }
}

impl<T: Page> SharedPage<T> {
    /// `item` has the contents of the page that it `replaces`, if there is one.
    pub fn cold(item: Arc<Item>, replaces: Option<&SharedPage<T>>) -> SharedPage<T> {
        let replaces = if let Some(SharedPage::Warm(page)) = replaces { Arc::downgrade(page) } else { Weak::new() };
        SharedPage::Cold(Arc::new((item, replaces)))
    }

    #[inline]
    pub fn read(&self) -> Cow<'_, Arc<T>> {
        match self {
            SharedPage::Warm(page) => Cow::Borrowed(page),
            SharedPage::Cold(cold) => Cow::Owned(cold.0.decoded(T::from_contents)),
        }
    }

    pub fn edit(&mut self) -> &mut T {
        if let SharedPage::Cold(_) = self {
            *self = SharedPage::Warm(self.read().into_owned());
        }
        let SharedPage::Warm(page) = self else { unreachable!("it was just read") };
        Arc::make_mut(page)
    }

    /// This and the next two read no file.
    pub fn count(&self) -> usize {
        match self {
            SharedPage::Warm(page) => page.count(),
            SharedPage::Cold(cold) => cold.0.count() as usize,
        }
    }

    pub fn bytes_in_memory(&self) -> u64 {
        if let SharedPage::Warm(page) = self { page.bytes() } else { 0 }
    }

    pub fn fingerprint(&self) -> Fingerprint {
        match self {
            SharedPage::Warm(page) => page.contents().fingerprint(),
            SharedPage::Cold(cold) => cold.0.fingerprint(),
        }
    }
}
