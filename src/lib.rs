mod bits;
mod engine;
mod ledger;
mod limits;
mod memory;
mod store;
