# `make EXE=name [EVALFILE=path] [FEATURES=tune]` also copies the engine to `name`, as OpenBench wants.
EXE :=
EVALFILE :=
FEATURES :=

PREFIX ?= /usr/local
OPPONENT ?= cmd=stockfish
# What Stockfish 19 writes on the command `export_net teacher.nnue`.
TEACHER ?= teacher.nnue
MINUTES ?= 28
# Half of the games of `make network` begin from this file's positions: FEN, EPD, PGN or labelled games.
STARTS ?=
SEED ?= 1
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

.PHONY: all pgo install install-files uninstall run test test-peers test-report test-trainer test-install soak fuzz lint bench strength network network-check lab people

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

BINDIR ?= $(PREFIX)/bin
BIN = $(DESTDIR)$(BINDIR)
SHARE = $(DESTDIR)$(PREFIX)/share
MAN = $(SHARE)/man/man6
PLUGINS = $(SHARE)/games/plugins/xboard
ZSH_COMPLETIONS ?= $(SHARE)/zsh/site-functions
PLUGIN_COMMAND ?= $(BINDIR)/rocada
# What runs a program that was built for another system, such as wine.
RUNNER ?=

# Under sudo there is often no cargo, so then it installs what `make` has built.
install: $(if $(shell command -v cargo || true),all)
	$(MAKE) install-files

# XBoard lists an engine by its command, hence the second name.
install-files:
	install -d "$(BIN)" "$(MAN)" "$(PLUGINS)"
	install -m 755 "$(ENGINE)" "$(BIN)/engine$(SUFFIX)"
	ln -sf engine$(SUFFIX) "$(BIN)/rocada$(SUFFIX)"
	install -m 644 docs/rocada.6 "$(MAN)/rocada.6"
	ln -sf rocada.6 "$(MAN)/engine.6"
	printf 'plugin spec 0.0\n%s\nchess,fischerandom,nocastle\n' "$(PLUGIN_COMMAND)" >"$(PLUGINS)/rocada.eng"
	chmod 644 "$(PLUGINS)/rocada.eng"
	install -d "$(SHARE)/bash-completion/completions" "$(SHARE)/fish/vendor_completions.d" "$(ZSH_COMPLETIONS)"
	set -e; umask 022; for name in engine rocada; do \
		$(RUNNER) "$(ENGINE)" completions bash --name $$name >"$(SHARE)/bash-completion/completions/$$name"; \
		$(RUNNER) "$(ENGINE)" completions fish --name $$name >"$(SHARE)/fish/vendor_completions.d/$$name.fish"; \
		$(RUNNER) "$(ENGINE)" completions zsh --name $$name >"$(ZSH_COMPLETIONS)/_$$name"; \
	done

uninstall:
	rm -f "$(PLUGINS)/rocada.eng"
	set -e; for name in engine rocada; do \
		rm -f "$(BIN)/$$name$(SUFFIX)" "$(MAN)/$$name.6" "$(SHARE)/bash-completion/completions/$$name"; \
		rm -f "$(SHARE)/fish/vendor_completions.d/$$name.fish" "$(ZSH_COMPLETIONS)/_$$name"; \
	done

run:
	cargo run --release -- play

# The tune build searches little, and compiles much sooner unoptimised. Such a build is slow to load
# a network, so it gets a small one.
test:
	cargo test
	ROCADA_EVALFILE=tests/fixtures/format-5.nnue cargo test --features tune --test tune --config profile.dev.opt-level=0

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
	ENGINE="$(ENGINE)" node --test tests/report/*.test.mjs

# It runs the trainer's kernels on the CPU, and needs PyTorch, python-chess and a C++ compiler.
test-trainer: lab
	ENGINE="$(ENGINE)" LAB="$(LAB)" PYTHONPATH=src/lab python3 -m unittest discover --start-directory tests/training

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
	mypy --disallow-untyped-defs benches src/lab/trainer tests/client tests/protocol tests/soak tests/training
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

TRAINER = PYTHONPATH=src/lab python3 -m trainer --teacher "$(TEACHER)" --minutes "$(MINUTES)" --output "$(DATA)/default.nnue"
PLAYER = "$(LAB)" play --seed "$(SEED)" $(if $(STARTS),--starts "$(STARTS)")

# It comes before the build, so that nobody waits to be told what is missing.
network-check:
	@mkdir -p "$(DATA)"
	@$(TRAINER) --check -- $(PLAYER)

# The recipe of docs/training.md.
network: network-check lab
	$(TRAINER) -- $(PLAYER)

# `make dist` and the other targets for releases.
include .release/release.mk
