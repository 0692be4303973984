//! A replica checks its clock against PostgreSQL's.

use super::servers::Server;
use crate::{
    prelude::*,
    wrong_clock::{run_on_the_real_clock, what_is_left, with_old_data},
};

/// Puts a function of the same name before PostgreSQL's own, so that its clock seems to be off. No leap is on record.
fn shift_the_servers_clock(postgres: &Server, seconds: i32) {
    postgres.sql(&format!(
        "CREATE OR REPLACE FUNCTION public.clock_timestamp() RETURNS timestamptz \
         LANGUAGE sql AS $$ SELECT pg_catalog.clock_timestamp() + interval '{seconds} seconds' $$; \
         ALTER ROLE CURRENT_USER SET search_path = public, pg_catalog; \
         UPDATE clock SET trusted_at = extract(epoch FROM now())"
    ));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_replica_over_a_minute_from_the_servers_clock_warns_and_destroys_nothing() {
    let postgres = Server::postgres();
    let database = with_old_data(Database::at(&postgres.url())).database;
    for seconds in [90, -90] {
        shift_the_servers_clock(&postgres, seconds);
        let app = TestApp::start(database.clone(), None, &[]);
        app.log_line(&["WARN", "over a minute from PostgreSQL's"]);
        app.log_line(&["daily job done"]);
        assert!((61.0..=91.0).contains(&app.metric("daybit_clock_skew_seconds")));
        drop(app);
        assert_eq!(what_is_left(&database), (true, true));
    }
    shift_the_servers_clock(&postgres, 30);
    run_on_the_real_clock(&database, true);
    assert_eq!(what_is_left(&database), (false, false));
}
