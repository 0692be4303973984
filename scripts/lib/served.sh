#!/usr/bin/env bash
# What check-image and check-install share: they source this, and it asks the service at $url, with $key.

key=$(random_secret)
url=

# eventually COMMAND…: tries it for a minute.
eventually() {
    for _ in {1..300}; do
        "$@" &>/dev/null && return
        sleep 0.2
    done
    "$@"
}

# find_url LOG: for a service that listens on 127.0.0.1:0, and so picks its own port.
find_url() {
    local address='127\.0\.0\.1:[1-9][0-9]*'
    eventually grep -q "$address" "$1" || fail "the service did not start: $(cat "$1")"
    url=http://$(grep -o "$address" "$1" | sed -n 1p)
}

# call PATH [CURL_OPTION…]
call() { curl --silent --show-error --fail --location --compressed --noproxy '*' --max-time 30 "$url$1" "${@:2}"; }

# expect TEXT PATH [CURL_OPTION…]
expect() {
    local reply
    reply=$(call "${@:2}")
    [[ $reply == *"$1"* ]] || fail "$2 lacks $1: ${reply:0:300}"
}

# The pages, which need no key.
check_pages() {
    eventually call /readyz --output /dev/null
    expect '</html>' /
    expect swagger-ui /docs
    expect SwaggerUIBundle /docs/swagger-ui-bundle.js
    expect 'openapi: ' /openapi.yaml
}

# sign_in FIRST: whether it is the user's first of the day, true or false.
sign_in() { expect "\"first\":$1" /v1/activities/sign/users/42/sign-in -X POST -H "Authorization: Bearer $key"; }
