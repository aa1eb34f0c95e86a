#!/usr/bin/env bash
# Checks a released program. The arguments are the command that runs it, with an absolute path.
set -euo pipefail
pinned=$(sed -n 's/^const BENCH_NODES: u64 = \(.*\);/\1/p' "$(dirname "$0")/product/openbench.rs")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$@" --version
counted=$("$@" bench | tail -1 | cut -d' ' -f1)
test "$counted" = "$pinned" || { echo "the bench counts $counted nodes, not $pinned"; exit 1; }
printf 'new\nsd 4\ngo\n' | "$@" | grep '^move '
printf 'uci\ngo depth 4\n' | "$@" | grep '^bestmove '
echo start | "$@" play --white engine --black engine --level club --option Seed=1 --db games.db | grep '^Game over'
# The second run replaces the file.
for _ in 1 2; do "$@" annotate --stored --db games.db --nodes 500 -o games.pgn; done
grep -m1 'accuracy of White' games.pgn
echo "the program plays, and its bench counts $counted nodes"
