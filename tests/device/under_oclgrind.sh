#!/bin/sh
# Usage: under_oclgrind.sh [OCLGRIND OPTION]... PROGRAM [ARGUMENT]...
# Runs on a simulated device with small limits. Oclgrind exits with 0 whatever it finds, so its log decides.
set -eu
log=$(mktemp)
trap 'rm -f "$log"' EXIT
status=0
oclgrind --data-races --check-api --max-wgsize 64 --local-mem-size 16384 --log "$log" "$@" || status=$?
if [ -s "$log" ]; then
    head -n 100 "$log"
    exit 1
fi
exit "$status"
