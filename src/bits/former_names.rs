//! The names that public methods had in release 0.1.0, kept so that programs written against it still compile.

use std::ops::ControlFlow;

use super::{Block, Counts};

impl Block<'_> {
    #[deprecated(note = "renamed to `is_known_empty`")]
    pub fn is_void(&self) -> bool {
        self.is_known_empty()
    }

    #[deprecated(note = "renamed to `optimized`")]
    pub fn settled(self) -> Self {
        self.optimized()
    }

    #[deprecated(note = "renamed to `into_owned`")]
    pub fn detached(self) -> Block<'static> {
        self.into_owned()
    }
}

impl Counts {
    #[deprecated(note = "renamed to `visit_descending`")]
    pub fn descend(&self, least: u32, within: Block, visit: impl FnMut(u32, &Block) -> ControlFlow<()>) {
        self.visit_descending(least, within, visit);
    }
}
