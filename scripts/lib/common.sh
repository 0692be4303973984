#!/usr/bin/env bash
# What every script that checks something uses. The files of this folder are sourced from the repository's root.

say() { echo "== $*" >&2; }

fail() {
    echo "$0: $*" >&2
    exit 1
}

random_secret() { od -An -N16 -tx1 /dev/urandom | tr -d ' '; }
