//! Tests of the service through its ports and commands: a file per topic, on the harness in `app`, `client` and `database`.
//!
//! They run on SQLite. With a server's URL in `DAYBIT_TEST_POSTGRES`, each test gets a database of its own there.

mod app;
mod client;
mod database;
mod in_process;
mod office;
mod redis;
mod small_disk;
mod story;
mod user_data;
mod wire;

mod access;
mod activities;
mod audit;
mod backup;
mod bitmaps;
mod bulk;
mod causes;
mod check_in;
mod classic;
mod clock;
mod cold_days;
mod corrections;
mod counting;
mod cross_site;
mod daily_job;
mod dashboard;
mod default_zone;
mod description;
mod dry_runs;
mod durability;
mod erasure;
mod erasures;
mod everything;
mod export;
mod formats;
mod from_redis;
mod guides;
mod help;
mod holidays;
mod import;
mod import_command;
mod import_doubts;
mod import_reply;
mod interruptions;
mod keep_alive;
mod keep_days;
mod large_requests;
mod late_marks;
mod limits;
mod local_days;
mod logs;
mod make_ups;
mod memory;
mod metrics;
mod overload;
mod own_files;
mod passwords;
mod problems;
mod production;
mod proxies;
mod raw_days;
mod redis_port;
mod replicas;
mod rewards;
mod roster;
mod same_as_redis;
mod scattered_ids;
mod sets;
mod sheet;
mod signing;
mod start_up;
mod stats;
mod stored_keys;
mod streaks;
mod terminals;
mod timeouts;
mod tokens;
mod webhooks;
mod workplace;
mod workplace_files;
mod workspaces;
mod wrapped_uploads;
mod wrong_clock;
mod zone_rules;

/// The service's bounds on a library's buffers rely on it.
#[global_allocator]
static ALLOCATOR: daybit::Allocator = daybit::Allocator;

/// What every topic uses.
mod prelude {
    pub use serde_json::{Value, json};

    pub use crate::{
        app::{TestApp, daybit, failure_line, in_parallel},
        client::Fields,
        database::Database,
        story::{MON_TO_FRI, days},
    };

    pub const MIB: usize = 1 << 20;
}
