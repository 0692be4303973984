//! What clients insist on when they connect. Those that `real_clients` does not run are replayed here.

use super::{connection::Reply, *};

#[test]
fn lettuce_gets_all_seven_fields_and_springs_health_check_its_version() {
    let app = serve(&KEYS);
    let mut port = connect(&app);
    let Reply::Map(fields) = port.run("HELLO 3 AUTH default secret-w SETNAME shop") else { panic!("not a map") };
    let id = port.run("CLIENT ID");
    assert!(matches!(id, Reply::Integer(_)));
    assert_eq!(
        Reply::Map(fields).to_string(),
        format!(
            "{{'server' 'redis' 'version' '8.2.0' 'proto' 3 'id' {id} 'mode' 'standalone' 'role' 'master' 'modules' []}}"
        )
    );
    port.expect(
        "CLIENT SETINFO lib-name Lettuce => OK
         CLIENT SETINFO lib-ver 6.5.5.RELEASE/cb02888 => OK
         CLIENT GETNAME => 'shop'
         SELECT 0 => OK
         SELECT 1 => ERR DB index is out of range
         SETBIT k 0 1 => 0",
    );
    assert!(port.run("INFO server").to_string().contains("\r\nredis_version:8."));
    assert_eq!(port.run("GET none"), Reply::Nil(b'_'));
}

#[test]
fn a_client_of_resp2_authenticates_and_sees_that_loading_is_over() {
    let app = serve(&KEYS);
    let mut port = connect(&app);
    port.expect("AUTH default secret-r => OK\nPING => PONG\nCONFIG GET databases => ['databases' '1']");
    for command in ["INFO", "INFO all", "INFO PERSISTENCE"] {
        assert!(port.run(command).text().contains("\r\nloading:0\r\n"), "{command}");
    }
    assert_eq!(port.run("GET none"), Reply::Nil(b'$'));
    let bytes = Vec::from_iter(0..=255);
    assert_eq!(port.run_bytes(&[b"ECHO", &bytes]).bytes(), bytes);
    port.send("QUIT\r\nPING\r\n");
    assert_eq!(port.rest(), "+OK\r\n");
}

#[test]
fn the_time_is_seconds_and_microseconds_as_two_strings() {
    let app = serve(&[]);
    app.set_clock("2025-03-12T10:00:01.25Z");
    connect(&app).expect("TIME => ['1741773601' '250000']");
}
