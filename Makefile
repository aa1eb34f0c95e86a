ENGINE := target/release/engine
LAB := target/release/lab
# Public test data and the protocol cases, for test-peers.
SHARED ?= ../shared
OPPONENT ?= cmd=stockfish
TEACHER ?= stockfish
DATA ?= target/network

# Debian installs chess programs here.
export PATH := $(PATH):/usr/games

.PHONY: all pgo run test test-peers lint bench strength network lab

all:
	cargo build --release

# A build guided by a profile of the bench. It needs `rustup component add llvm-tools`.
PGO := $(CURDIR)/target/pgo
PROFDATA = "$$(rustc --print target-libdir)/../bin/llvm-profdata"

pgo:
	$(PROFDATA) --version >/dev/null
	cargo build --release --target-dir "$(PGO)" --config "build.rustflags=['-Cprofile-generate=$(PGO)']"
	LLVM_PROFILE_FILE="$(PGO)/bench.profraw" "$(PGO)/release/engine" bench
	$(PROFDATA) merge -o "$(PGO)/bench.profdata" "$(PGO)/bench.profraw"
	cargo build --release --config "build.rustflags=['-Cprofile-use=$(PGO)/bench.profdata']"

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

lab:
	cargo build --release --features lab

# The recipe of docs/network.md. Every step resumes if it is run again.
LABEL = $(LAB) label --teacher $(TEACHER)
OWN_MOVES := --call-every 3 --wide-percent 90
EARLY := $(addprefix $(DATA)/,1.games 2.games 3.games 4.games) --per-game 300
LATE := $(addprefix $(DATA)/,5.games 6.games)

network: lab
	mkdir -p $(DATA)
	$(LABEL) $(DATA)/1.games --seed 1 --positions 32317191
	$(LABEL) $(DATA)/2.games --seed 2 --positions 42569344 --wide-percent 85
	$(LABEL) $(DATA)/3.games --seed 3 --positions 14143287 --own-depth 3 $(OWN_MOVES)
	$(LABEL) $(DATA)/4.games --seed 4 --positions 18094718 --own-depth 2 $(OWN_MOVES)
	$(LABEL) $(DATA)/5.games --seed 5 --positions 42331391 --own-depth 2 $(OWN_MOVES)
	$(LABEL) $(DATA)/6.games --seed 6 --positions 19057060 --own-depth 3 $(OWN_MOVES)
	$(LAB) train $(EARLY) -o $(DATA)/first.nnue --samples 450000000
	$(LAB) train $(EARLY) -o $(DATA)/second.nnue --samples 750000000 --rate 0.0012 --seed 2 --from $(DATA)/first.nnue
	$(LAB) train $(LATE) -o $(DATA)/default.nnue --samples 1150000000 --rate 0.001 --seed 3 --from $(DATA)/second.nnue
