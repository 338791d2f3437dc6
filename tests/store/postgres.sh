#!/bin/sh
# A throw-away PostgreSQL server, reached through a socket in its own folder.
#
#   postgres.sh start DIR [SETTING...]   makes it if need be, starts it and prints its URL
#   postgres.sh stop DIR [MODE]          MODE is pg_ctl's: fast, or immediate for a crash
#   postgres.sh run COMMAND...           runs COMMAND with the URL in HEXTURN_TEST_POSTGRES
set -eu

# Debian keeps the server's programs off the PATH.
for folder in /usr/lib/postgresql/*/bin; do PATH=$folder:$PATH; done

# PostgreSQL refuses to run as root.
as_owner() {
    if [ "$(id -u)" -eq 0 ]; then
        (cd / && setpriv --reuid postgres --regid postgres --clear-groups "$@")
    else
        "$@"
    fi
}

start() {
    dir=$1
    shift
    if [ ! -d "$dir/data" ]; then
        [ "$(id -u)" -ne 0 ] || chown postgres "$dir"
        as_owner initdb -D "$dir/data" -A trust -U test -E UTF8 --no-locale -N >/dev/null
    fi
    settings="-k $dir -p 5432 -c listen_addresses="
    for setting in "$@"; do settings="$settings -c $setting"; done
    as_owner pg_ctl -D "$dir/data" -l "$dir/log" -o "$settings" -w -t 300 start >/dev/null ||
        { cat "$dir/log" >&2 && false; }
    echo "postgresql://test@/postgres?host=$dir&port=5432"
}

stop() {
    if [ -f "$1/data/postmaster.pid" ]; then
        as_owner pg_ctl -D "$1/data" -m "${2:-fast}" -w -t 300 stop >/dev/null
    fi
}

run() {
    home=$(mktemp -d)
    trap 'stop "$home" immediate; rm -rf "$home"' EXIT
    trap 'exit 1' INT TERM HUP
    url=$(start "$home" fsync=off)
    HEXTURN_TEST_POSTGRES=$url "$@"
}

case ${1-} in
start | stop | run) "$@" ;;
*) sed -n '2,6s/^# \{0,1\}//p' "$0" >&2 && exit 2 ;;
esac
