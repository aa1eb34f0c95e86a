#!/usr/bin/env bash
# Installs the committed tree in each documented way, and plays with the result.
set -euo pipefail
source=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# The builds share their compiled dependencies.
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$source/target}"
cd "$scratch"

plays() { (cd / && printf 'new\nsd 4\ngo\n' | "$1") | grep '^move '; }
bench_nodes() { "$1" bench --depth 10 "${@:2}" | tail -1 | cut -d' ' -f1; }

# Runs a command word for word as docs/guis.md gives it, with this repository as the URL.
documented() {
  grep -qF "\`$1\`" "$source/docs/guis.md" || { echo "docs/guis.md does not give: $1"; exit 1; }
  bash -c "${1/URL/\"\$0\"}" "file://$source"
}

git clone --quiet "$source" clone
make -C clone install DESTDIR="$scratch/stage" PREFIX=/opt/chess
plays "$scratch/stage/opt/chess/bin/rocada"
grep -x /opt/chess/bin/rocada stage/opt/chess/share/games/plugins/xboard/rocada.eng
test -f stage/opt/chess/share/man/man6/engine.6
cp stage/opt/chess/bin/engine default
make -C clone uninstall DESTDIR="$scratch/stage" PREFIX=/opt/chess
test -z "$(find stage ! -type d)"

CARGO_INSTALL_ROOT="$scratch/from-git" documented 'cargo install --locked --git URL'
plays "$scratch/from-git/bin/engine"

# An earlier version may have left its package.
rm -f "$CARGO_TARGET_DIR"/package/rocada-*.crate
(cd clone && cargo package --no-verify)
tar xf "$CARGO_TARGET_DIR"/package/rocada-*.crate
(cd rocada-* && CARGO_INSTALL_ROOT="$scratch/from-archive" documented 'cargo install --locked --path .')
plays "$scratch/from-archive/bin/engine"

# OpenBench builds an archive without .git.
rm -rf clone/.git
make -C clone -j EXE=Rocada-0A1B
test "$(bench_nodes clone/Rocada-0A1B)" = "$(bench_nodes ./default)"
network="$source/tests/fixtures/format-4.nnue"
make -C clone -j EXE=Rocada-2C3D EVALFILE="$network"
test "$(bench_nodes clone/Rocada-2C3D)" = "$(bench_nodes ./default --option EvalFile="$network")"
test "$(bench_nodes clone/Rocada-2C3D)" != "$(bench_nodes ./default)"
echo "every install plays"
