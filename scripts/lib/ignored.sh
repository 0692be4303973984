#!/usr/bin/env bash
# Gives each ignored Rust test to a step of scripts/test, by the reason in its `#[ignore = "…"]`.

# step_for REASON: prints the step that provides what the test needs.
step_for() {
    case ${1#needs } in
    "bash"*) echo guides ;;
    "a small disk") echo disk ;;
    Caddy) echo proxy ;;
    root) echo accounts ;;
    redis-server*) echo redis ;;
    "Redis 8") echo redis_port ;;
    redis-cli | *"'s clients") echo redis_clients ;;
    DAYBIT_TEST_POSTGRES) echo postgres ;;
    PostgreSQL* | HAProxy) echo replicas ;;
    *) return 1 ;;
    esac
}

# list_tests OPTION…: the names of the tests that these options of the test harness select.
list_tests() { cargo test --locked --quiet --tests -- --list "$@" | sed -n 's/: test$//p'; }

# Prints "STEP NAME" for each ignored test, and fails if one belongs to no step.
ignored_tests() {
    local names report name reason owner
    names=$(list_tests --ignored)
    [ -n "$names" ] || fail "no test is ignored"
    # A list has no reasons, but a run that skips these tests prints them.
    report=$(xargs cargo test --locked --quiet --tests -- --exact --format pretty --color never <<<"$names")
    for name in $names; do
        reason=$(sed -n "s/^test $name \.\.\. ignored, //p" <<<"$report")
        owner=$(step_for "$reason") || fail "no step runs $name, which \"$reason\": see scripts/lib/ignored.sh"
        echo "$owner $name"
    done
}

# run_ignored STEP [OPTION…]: runs that step's tests, and fails if it has none.
run_ignored() {
    local names
    names=$(ignored_tests | sed -n "s/^$1 //p")
    [ -n "$names" ] || fail "the step $1 selects no test"
    xargs cargo test --locked --tests -- --ignored --exact "${@:2}" <<<"$names"
}
