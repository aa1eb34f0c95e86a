ENGINE := target/release/engine
LAB := target/release/lab
# Public test data and the protocol cases, for test-peers.
SHARED ?= ../shared
OPPONENT ?= cmd=stockfish
TEACHER ?= stockfish
DATA ?= target/network

# Debian installs chess programs here.
export PATH := $(PATH):/usr/games

.PHONY: all run test test-peers lint bench strength network lab

all:
	cargo build --release

run:
	cargo run --release -- play

test:
	cargo test

test-peers: all
	ROCADA_SHARED=$(SHARED) cargo test --test peers
	python3 $(SHARED)/protocol/conformance.py -- $(ENGINE)

lint:
	cargo fmt --check
	cargo clippy --all-targets --all-features -- -D warnings
	ruff check .
	mypy --disallow-untyped-defs benches

bench: all
	$(ENGINE) bench
	cargo bench --bench core --bench process

strength: all
	python3 benches/strength/match.py --engine cmd=$(ENGINE) proto=xboard --engine $(OPPONENT) --tc 2+0.02
