#!/bin/sh
# Runs the two builds of released_program.cpp, and compares what their headers compiled into them.
# Usage: same_interface.sh WITH-RELEASED-HEADERS WITH-TODAYS-HEADERS
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$1" >"$work/released"
"$2" >"$work/today"
diff -u "$work/released" "$work/today"
