//! A durable sign-in and attendance service on bitmaps.
//!
//! daybit is used through HTTP and its command line. This library serves its own binary, benchmarks and fuzzers.
//! It is not meant for other programs, and any release may change it.

#[macro_use]
mod ledger;

mod access;
mod bits;
mod cli;
mod cold;
mod engine;
mod files;
#[cfg(any(fuzzing, test))]
pub mod fuzzing;
mod http;

mod limits;
mod listen;
mod memory;
mod outgoing;
mod reports;
mod resp;
mod store;
mod webhooks;
mod workspaces;

#[doc(hidden)]
pub use bits::{Bits, Block, Counts};
#[doc(hidden)]
pub use cli::{main, serve_in_process};
#[doc(hidden)]
pub use memory::Allocator;
