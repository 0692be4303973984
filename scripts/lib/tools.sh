#!/usr/bin/env bash
# Finds the tools that scripts/test needs, and installs those that are missing.

has() { command -v "$1" >/dev/null; }

apt_install() {
    local as_root=()
    has apt-get || fail "install $* (as Debian names it), and run this again"
    if [ "$(id -u)" -ne 0 ]; then
        has sudo || fail "as root, run: apt-get install $*"
        as_root=(sudo)
    fi
    say "installing with apt-get: $*"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$@"
}

# need COMMAND PACKAGE…
need() { has "$1" || apt_install "${@:2}"; }

need_rust() {
    has cargo || fail "install Rust, and run this again"
    # SQLite, CRoaring and OpenSSL are built from source.
    need cc build-essential
    need make make
    perl -MFindBin -e 1 2>/dev/null || apt_install perl
}

# need_cargo SUBCOMMAND COMPONENT
need_cargo() {
    need_rust
    cargo "$1" --version &>/dev/null && return
    has rustup || fail "install $2, and run this again"
    say "installing with rustup: $2"
    rustup component add "$2"
}

# Puts Python's checkers on the PATH, with the libraries whose types they read.
need_python() {
    local venv=$PWD/target/test/venv lists=(scripts/requirements.txt {scripts,tests}/*/requirements.txt) wanted
    wanted=$(grep -hv '^#' "${lists[@]}")
    if [ "$wanted" != "$(cat "$venv/installed.txt" 2>/dev/null)" ]; then
        python3 -c 'import ensurepip' 2>/dev/null || apt_install python3 python3-venv
        say "installing into target/test/venv: ${wanted//$'\n'/ }"
        python3 -m venv "$venv"
        "$venv/bin/pip" install --quiet --disable-pip-version-check "${lists[@]/#/--requirement=}"
        echo "$wanted" >"$venv/installed.txt"
    fi
    PATH=$venv/bin:$PATH
}

# bitmapist needs an older redis-py than the one in target/test/venv, so it gets a folder of its own.
need_bitmapist() {
    local folder=$PWD/target/test/bitmapist list=tests/redis_clients/bitmapist.txt
    need_python
    cmp -s "$list" "$folder/installed.txt" && return
    say "installing into target/test/bitmapist: what $list lists"
    rm -rf "$folder"
    pip install --quiet --disable-pip-version-check --no-warn-conflicts --target "$folder" --requirement "$list"
    cp "$list" "$folder/installed.txt"
}

# Puts the tools in package.json on the PATH.
need_node() {
    need npm nodejs npm
    if ! cmp -s package-lock.json node_modules/installed.json; then
        say "installing into node_modules: what package.json lists"
        npm ci --no-audit --no-fund
        cp package-lock.json node_modules/installed.json
    fi
    PATH=$PWD/node_modules/.bin:$PATH
}

# Debian keeps PostgreSQL's server programs off the PATH.
need_postgres() {
    has initdb && return
    compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || apt_install postgresql
    PATH=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1):$PATH
}

has_redis_8() {
    has redis-server && [[ $(redis-server --version) =~ v=([0-9]+)\.([0-9]+) ]] &&
        ((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] >= 802))
}

# Puts redis-server, redis-cli and redis-benchmark of 8.2 or later on the PATH. Debian's are older.
need_redis_8() {
    local folder=$PWD/target/test/redis package=redis-server=8.8.0
    has_redis_8 && return
    if [ ! -x "$folder/bin/redis-server" ]; then
        has micromamba || fail "put Redis 8.2 or later on the PATH, or micromamba to fetch one, and run this again"
        say "installing with micromamba into target/test/redis: $package"
        micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$package" >&2
    fi
    # Only these, since the folder also holds an openssl of its own.
    mkdir -p "$folder/programs"
    ln -sf ../bin/redis-{server,cli,benchmark} "$folder/programs/"
    PATH=$folder/programs:$PATH
}

# Puts a Caddy on the PATH that changes the ETag of what it compresses. Debian's 2.6 does not.
need_caddy() {
    local package=caddy=2.11.2
    has caddy && [[ $(caddy version) =~ ^v?([0-9]+)\.([0-9]+) ]] &&
        ((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] >= 211)) && return
    from_conda_forge caddy "$package" "Caddy 2.11 or later"
}

# Puts go and gofmt of 1.24 or later on the PATH. Debian's are older.
need_go() {
    local package=go-nocgo=1.26.3
    has go && [[ $(go version) =~ go([0-9]+)\.([0-9]+) ]] &&
        ((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] >= 124)) && return
    from_conda_forge go "$package" "Go 1.24 or later"
}

need_client_generator() {
    need_python
    need java default-jre-headless
}

# Names what the generated Java client needs in CLASSPATH.
need_java_libraries() {
    local jars=/usr/share/java generator
    need_client_generator
    need javac default-jdk-headless
    [ -e "$jars/httpclient5.jar" ] || apt_install libhttpclient5-java
    [ -e "$jars/jakarta-annotation-api.jar" ] || apt_install libjakarta-annotation-api-java
    # Debian's Jackson lacks the module for java.time. The generator's own jar has all of it, and SLF4J.
    generator=$(compgen -G "$PWD/target/test/venv/lib/python*/site-packages/openapi_generator_cli/*.jar")
    export CLASSPATH=$generator:$jars/httpclient5.jar:$jars/httpcore5.jar:$jars/httpcore5-h2.jar:$jars/jakarta-annotation-api.jar
}

# from_conda_forge PROGRAM PACKAGE DESCRIPTION: installs it once into target/test, and puts it on the PATH.
from_conda_forge() {
    local folder=$PWD/target/test/$1
    if [ ! -x "$folder/bin/$1" ]; then
        has micromamba || fail "put $3 on the PATH, or micromamba to fetch it, and run this again"
        say "installing with micromamba into target/test/$1: $2"
        micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$2" >&2
    fi
    PATH=$folder/bin:$PATH
}
