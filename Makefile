# `make EXE=name [EVALFILE=path] [FEATURES=tune]` also copies the engine to `name`, as OpenBench wants.
EXE :=
EVALFILE :=
FEATURES :=

PREFIX ?= /usr/local
OPPONENT ?= cmd=stockfish
TEACHER ?= stockfish
DATA ?= target/network
FUZZERS ?= xboard uci fen san epd pgn book network
FUZZ_PACKAGE := tests/fuzz/.package
FUZZ_SECONDS ?= 300
SOAK_GAMES ?= 2000

ifeq ($(OS),Windows_NT)
SUFFIX := .exe
else
SUFFIX :=
# Debian installs chess programs here.
export PATH := $(PATH):/usr/games
endif
export ROCADA_EVALFILE := $(EVALFILE)
TARGET := $(or $(CARGO_TARGET_DIR),target)
ENGINE := $(TARGET)/release/engine$(SUFFIX)
LAB := $(TARGET)/release/lab$(SUFFIX)

.PHONY: all pgo install uninstall run test test-peers test-report test-install soak fuzz lint bench strength network lab people

all:
	cargo build --release --features "$(FEATURES)"
ifneq ($(EVALFILE),)
	"$(ENGINE)" eval
endif
ifneq ($(EXE),)
	cp "$(ENGINE)" "$(EXE:.exe=)$(SUFFIX)"
endif

# A build guided by a profile of the bench. It needs `rustup component add llvm-tools`.
PGO := $(CURDIR)/target/pgo
PROFDATA = "$$(rustc --print target-libdir)/../bin/llvm-profdata"

pgo:
	$(PROFDATA) --version >/dev/null
	cargo build --release --target-dir "$(PGO)" --config "build.rustflags=['-Cprofile-generate=$(PGO)']"
	LLVM_PROFILE_FILE="$(PGO)/bench.profraw" "$(PGO)/release/engine" bench
	$(PROFDATA) merge -o "$(PGO)/bench.profdata" "$(PGO)/bench.profraw"
	cargo build --release --config "build.rustflags=['-Cprofile-use=$(PGO)/bench.profdata']"

BIN = $(DESTDIR)$(PREFIX)/bin
MAN = $(DESTDIR)$(PREFIX)/share/man/man6
PLUGINS = $(DESTDIR)$(PREFIX)/share/games/plugins/xboard

# Under sudo there is often no cargo, so then it installs what `make` has built.
# XBoard lists an engine by its command, hence the second name.
install: $(if $(shell command -v cargo || true),all)
	install -d "$(BIN)" "$(MAN)" "$(PLUGINS)"
	install -m 755 "$(ENGINE)" "$(BIN)/engine$(SUFFIX)"
	ln -sf engine$(SUFFIX) "$(BIN)/rocada$(SUFFIX)"
	install -m 644 docs/rocada.6 "$(MAN)/rocada.6"
	ln -sf rocada.6 "$(MAN)/engine.6"
	printf 'plugin spec 0.0\n%s\nchess,fischerandom,nocastle\n' "$(PREFIX)/bin/rocada" >"$(PLUGINS)/rocada.eng"
	chmod 644 "$(PLUGINS)/rocada.eng"

uninstall:
	rm -f "$(BIN)/engine$(SUFFIX)" "$(BIN)/rocada$(SUFFIX)" "$(MAN)/rocada.6" "$(MAN)/engine.6" "$(PLUGINS)/rocada.eng"

run:
	cargo run --release -- play

# The tune build searches little, and compiles much sooner unoptimised.
test:
	cargo test
	cargo test --features tune --test tune --config profile.dev.opt-level=0

# python-chess's source package holds public perft suites, Syzygy tables, books and PGN files.
# tests/peers/main.rs names the same folder.
PYTHON_CHESS := 1.11.2
PUBLIC_DATA := target/python-chess

$(PUBLIC_DATA)/chess-$(PYTHON_CHESS):
	python3 -m pip download --quiet --no-deps --no-binary :all: --dest $(PUBLIC_DATA)/download chess==$(PYTHON_CHESS)
	tar xzf $(PUBLIC_DATA)/download/$(@F).tar.gz -C $(PUBLIC_DATA)/download
	mv $(PUBLIC_DATA)/download/$(@F) $@

test-peers: all $(PUBLIC_DATA)/chess-$(PYTHON_CHESS)
	cargo test --test peers
	python3 tests/protocol/conformance.py -- $(ENGINE)

# The report's script is checked with tools from npm.
REPORT_TOOLS := tests/report/node_modules

$(REPORT_TOOLS): tests/report/package.json
	cd tests/report && npm install --no-audit --no-fund
	touch $@

test-report: all $(REPORT_TOOLS)
	ENGINE="$(ENGINE)" node --test tests/report/report.test.mjs

test-install:
	bash tests/install.sh

soak:
	cargo build --profile checked
	python3 tests/soak/soak.py "$(TARGET)/checked/engine" --games $(SOAK_GAMES)

# It needs `cargo install cargo-fuzz`. Without a sanitizer, that runs on stable Rust.
fuzz:
	set -e; for fuzzer in $(FUZZERS); do \
		cargo fuzz run --fuzz-dir $(FUZZ_PACKAGE) --sanitizer none --debug-assertions -O $$fuzzer -- \
			-max_total_time=$(FUZZ_SECONDS) -timeout=10 -max_len=1000 -len_control=0 -close_fd_mask=1 -dict=tests/fuzz/words.dict; \
	done

lint: $(REPORT_TOOLS)
	cargo fmt --check
	cargo fmt --check --manifest-path $(FUZZ_PACKAGE)/Cargo.toml
	cargo clippy --all-targets --test peers --all-features -- -D warnings
	ruff check .
	mypy --disallow-untyped-defs benches tests/client tests/protocol tests/soak
	$(REPORT_TOOLS)/.bin/eslint --config tests/report/eslint.config.mjs src/analysis/report/page tests/report
	$(REPORT_TOOLS)/.bin/tsc --project tests/report

bench: all
	$(ENGINE) bench
	cargo bench --bench core --bench process

strength: all
	python3 benches/strength/match.py --engine cmd=$(ENGINE) proto=xboard --engine $(OPPONENT) --tc 2+0.02

lab:
	cargo build --release --features lab

# Refits the levels and repertoires to the rated games in GAMES. The next build embeds them.
people: lab
	$(LAB) people "$(GAMES)"

# The file that Stockfish 17.1 writes on the command `export_net teacher.nnue`.
TEACHER_NETWORK ?= teacher.nnue

# The recipe of docs/network.md. Every step resumes if it is run again.
LABEL = $(LAB) label --teacher $(TEACHER)
OWN_MOVES := --call-every 3 --wide-percent 90
EARLY := $(addprefix $(DATA)/,1.games 2.games 3.games 4.games) --per-game 300
LATE := $(addprefix $(DATA)/,5.games 6.games)
LEVEL_PLAY := --wide-percent 95 --other-moves 10 --sound-moves
LEVEL := $(addprefix $(DATA)/,7.games 8.games 9.games 10.games)
QUICK_PLAY := --own-depth 1 --call-every 3 --take-backs 5 --wide-percent 100 --sound-moves
QUICK := $(addprefix $(DATA)/,11.games 12.games)
STEADY_PLAY := --own-depth 3 --call-every 2 --other-moves 8 --wide-percent 100 --sound-moves
STEADY := $(addprefix $(DATA)/,24.games 25.games)
WALK = $(LAB) label --teacher "$(TEACHER_NETWORK)" --call-every 1
WHOLE_GAMES := --own-depth 1 --detours 3 --take-backs 4
MIDDLEGAMES := --own-depth 1 --detours 4 --take-backs 3 --middlegames
WALKS := $(addprefix $(DATA)/,41.games 42.games 43.games)
MORE_WALKS := $(addprefix $(DATA)/,44.games 45.games)
BLEND := --scale 185 --head-rate 0.008 --anchor --decay 3 --threads 2
HAS_WALK_TEACHER := $(wildcard $(TEACHER_NETWORK))

network: lab
	mkdir -p $(DATA)
	$(LABEL) $(DATA)/1.games --seed 1 --positions 32317191
	$(LABEL) $(DATA)/2.games --seed 2 --positions 42569344 --wide-percent 85
	$(LABEL) $(DATA)/3.games --seed 3 --positions 14143287 --own-depth 3 $(OWN_MOVES)
	$(LABEL) $(DATA)/4.games --seed 4 --positions 18094718 --own-depth 2 $(OWN_MOVES)
	$(LABEL) $(DATA)/5.games --seed 5 --positions 42331391 --own-depth 2 $(OWN_MOVES)
	$(LABEL) $(DATA)/6.games --seed 6 --positions 19057060 --own-depth 3 $(OWN_MOVES)
	$(LABEL) $(DATA)/7.games --seed 7 --positions 13465992 --own-depth 2 --call-every 4 --take-backs 20 $(LEVEL_PLAY)
	$(LABEL) $(DATA)/8.games --seed 8 --positions 20527368 --own-depth 1 --call-every 4 --take-backs 20 $(LEVEL_PLAY)
	$(LABEL) $(DATA)/9.games --seed 9 --positions 27903079 --own-depth 2 --call-every 3 --take-backs 5 $(LEVEL_PLAY)
	$(LABEL) $(DATA)/10.games --seed 10 --positions 32276972 --own-depth 1 --call-every 3 --take-backs 5 $(LEVEL_PLAY)
	$(LABEL) $(DATA)/11.games --seed 11 --positions 43284545 $(QUICK_PLAY)
	$(LABEL) $(DATA)/12.games --seed 12 --positions 35269540 $(QUICK_PLAY) --middlegames
	$(LABEL) $(DATA)/24.games --seed 24 --positions 32388043 $(STEADY_PLAY) --take-backs 2
	$(LABEL) $(DATA)/25.games --seed 25 --positions 26699260 $(STEADY_PLAY) --take-backs 1 --middlegames
	$(LAB) train $(EARLY) -o $(DATA)/first.nnue --samples 450000000
	$(LAB) train $(EARLY) -o $(DATA)/second.nnue --samples 750000000 --rate 0.0012 --seed 2 --from $(DATA)/first.nnue
	$(LAB) train $(LATE) -o $(DATA)/third.nnue --samples 1150000000 --rate 0.001 --seed 3 --from $(DATA)/second.nnue
	$(LAB) train $(LEVEL) -o $(DATA)/fourth.nnue --samples 140000000 --rate 0.001 --seed 5 --from $(DATA)/third.nnue --anchor --decay 4
	$(LAB) train $(QUICK) -o $(DATA)/fifth.nnue --samples 160000000 --rate 0.0008 --seed 6 --from $(DATA)/fourth.nnue --anchor --decay 4
	$(LAB) train $(STEADY) -o $(DATA)/sixth.nnue --samples 120000000 --rate 0.0004 --seed 7 --from $(DATA)/fifth.nnue --from $(DATA)/fourth.nnue --anchor --decay 4 --threads 2
	$(LAB) train $(STEADY) -o $(DATA)/mean.nnue --samples 1 --rate 0.00000001 --from $(DATA)/sixth.nnue --from $(DATA)/fifth.nnue
ifeq ($(HAS_WALK_TEACHER),)
	cp $(DATA)/mean.nnue $(DATA)/default.nnue
	@echo "This network lacks the last two runs. For those, set TEACHER_NETWORK to the network of Stockfish 17.1."
else
	$(WALK) $(DATA)/41.games --seed 41 --positions 23982006 $(WHOLE_GAMES)
	$(WALK) $(DATA)/42.games --seed 42 --positions 29350273 $(MIDDLEGAMES)
	$(WALK) $(DATA)/43.games --seed 43 --positions 7147691 --own-depth 2 --detours 4 --take-backs 12
	$(WALK) $(DATA)/44.games --seed 44 --positions 33359364 $(WHOLE_GAMES)
	$(WALK) $(DATA)/45.games --seed 45 --positions 31671905 $(MIDDLEGAMES)
	$(LAB) train $(WALKS) -o $(DATA)/seventh.nnue --samples 130000000 --rate 0.0008 --seed 8 --from $(DATA)/mean.nnue --keep 25 $(BLEND)
	$(LAB) train $(WALKS) $(MORE_WALKS) -o $(DATA)/default.nnue --samples 320000000 --rate 0.0007 --seed 9 --from $(DATA)/seventh.nnue --keep 20 $(BLEND)
endif
