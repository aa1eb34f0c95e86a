# The archives and the Debian package. docs/releasing.md describes these targets.

.PHONY: dist-triple dist-build dist-licenses dist deb test-dist test-dist-protocol check-tag release-notes publish lint-workflows

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
HOST_OS = $(if $(SUFFIX),windows,$(if $(filter Darwin,$(shell uname -s)),macos,linux))
HOST_CPU = $(subst arm64,aarch64,$(shell uname -m))
SYSTEM ?= $(HOST_OS)-$(HOST_CPU)
DIST_OS = $(word 1,$(subst -, ,$(SYSTEM)))
DIST_CPU = $(word 2,$(subst -, ,$(SYSTEM)))
IS_WINDOWS = $(filter windows,$(DIST_OS))

TRIPLE_linux = $(DIST_CPU)-unknown-linux-gnu
TRIPLE_windows = $(DIST_CPU)-pc-windows-gnu
TRIPLE_macos = $(DIST_CPU)-apple-darwin
TRIPLE = $(or $(TRIPLE_$(DIST_OS)),$(error SYSTEM must start with linux-, windows- or macos-))

# Zig links against this old glibc on any host, and links the Windows runtime into the program.
GLIBC := 2.17
BUILD_linux = cargo zigbuild --target $(TRIPLE).$(GLIBC)
BUILD_windows = cargo zigbuild --target $(TRIPLE)
BUILD_macos = cargo build --target $(TRIPLE)

DIST := target/dist
NAME = rocada-$(VERSION)-$(SYSTEM)
ARCHIVE = $(NAME).$(if $(IS_WINDOWS),zip,tar.gz)
STAGING := target/staging
CRATE_LICENSES := $(STAGING)/crates.txt
PROGRAM = $(TARGET)/$(TRIPLE)/release/engine$(if $(IS_WINDOWS),.exe)
SHA256 = $(if $(shell command -v sha256sum || true),sha256sum,shasum -a 256)

# The tools are installed here when they are first needed, unless they are on the PATH already.
TOOLS := $(CURDIR)/target/tools
dist-build dist-licenses deb: export PATH := $(TOOLS)/bin:$(PATH)
install_crate = command -v $(1) >/dev/null || cargo install --locked --root "$(TOOLS)" $(1) $(2)

dist-triple:
	@echo $(TRIPLE)

dist-build:
ifneq ($(DIST_OS),macos)
	command -v cargo-zigbuild >/dev/null || { python3 -m venv "$(TOOLS)" && \
		"$(TOOLS)/bin/pip" install --quiet cargo-zigbuild==0.24.1 ziglang==0.17.1; }
endif
	$(BUILD_$(DIST_OS)) --release --locked

$(CRATE_LICENSES): Cargo.lock .release/about.toml .release/about.hbs
	$(call install_crate,cargo-about,--version 0.9.3 --features cli)
	mkdir -p $(@D)
	cargo fetch --locked
	cargo about generate --frozen --fail --config .release/about.toml --output-file $@ .release/about.hbs

dist-licenses: $(CRATE_LICENSES)
	rm -rf $(STAGING)/licenses
	cp -R .release/licenses $(STAGING)/licenses
	cp $(CRATE_LICENSES) $(STAGING)/licenses
	cp "$$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html" $(STAGING)/licenses/rust.html

dist: dist-build dist-licenses
	rm -rf $(STAGING)/$(NAME) $(DIST)/$(ARCHIVE)
	mkdir -p $(STAGING)/$(NAME) $(DIST)
	cp -R README.md LICENSE docs $(STAGING)/licenses $(STAGING)/$(NAME)
ifeq ($(DIST_OS),windows)
	cp "$(PROGRAM)" $(STAGING)/$(NAME)
	python3 -m zipfile --create $(DIST)/$(ARCHIVE) $(STAGING)/$(NAME)
else
	$(MAKE) install-files ENGINE="$(PROGRAM)" DESTDIR=$(STAGING)/$(NAME) PREFIX= PLUGIN_COMMAND=rocada
	tar -czf $(DIST)/$(ARCHIVE) -C $(STAGING) $(NAME)
endif
	cd $(DIST) && $(SHA256) $(ARCHIVE) >$(ARCHIVE).sha256

# Cargo.toml tells cargo-deb to pack this folder.
DEB_ROOT := $(STAGING)/deb
DEB = rocada_$(VERSION)_$(subst aarch64,arm64,$(subst x86_64,amd64,$(DIST_CPU))).deb

deb: dist-build dist-licenses
	$(call install_crate,cargo-deb,--version 3.8.0)
	rm -rf $(DEB_ROOT)
	mkdir -p $(DEB_ROOT)/usr/share/doc/rocada $(DIST)
	cp -R README.md docs $(STAGING)/licenses $(DEB_ROOT)/usr/share/doc/rocada
	$(MAKE) install-files ENGINE="$(PROGRAM)" DESTDIR=$(DEB_ROOT) PREFIX=/usr BINDIR=/usr/games \
		ZSH_COMPLETIONS=$(DEB_ROOT)/usr/share/zsh/vendor-completions
	cd $(DEB_ROOT)/usr/share/man/man6 && gzip -9n rocada.6 && rm engine.6 && ln -s rocada.6.gz engine.6.gz
	cargo deb --no-build --no-strip --target $(TRIPLE) --output $(DIST)/$(DEB)
	cd $(DIST) && $(SHA256) $(DEB) >$(DEB).sha256

# These two test the archive that `make dist` has left, and build nothing.
UNPACKED := $(STAGING)/unpacked
UNPACKED_PROGRAM = $(UNPACKED)/$(NAME)/$(if $(IS_WINDOWS),engine.exe,bin/engine)

test-dist:
	cd $(DIST) && $(SHA256) --check $(ARCHIVE).sha256
	rm -rf $(UNPACKED)
	mkdir -p $(UNPACKED)
	$(if $(IS_WINDOWS),python3 -m zipfile --extract $(DIST)/$(ARCHIVE),tar -xzf $(DIST)/$(ARCHIVE) -C) $(UNPACKED)
	bash tests/dist.sh $(RUNNER) "$(CURDIR)/$(UNPACKED_PROGRAM)"

test-dist-protocol: test-dist
	python3 tests/protocol/conformance.py -- $(RUNNER) $(UNPACKED_PROGRAM)

check-tag:
	@test "$(TAG)" = v$(VERSION) || { echo "the tag must be v$(VERSION), as in Cargo.toml"; exit 1; }
	@grep -qx '## $(VERSION)' docs/changelog.md || { echo "docs/changelog.md has no section $(VERSION)"; exit 1; }

release-notes:
	@awk '/^## / { is_wanted = ($$2 == "$(VERSION)"); next } is_wanted' docs/changelog.md

publish: check-tag
	$(MAKE) --silent release-notes | gh release create "$(TAG)" --verify-tag --title "Rocada $(VERSION)" --notes-file - $(DIST)/*

lint-workflows:
	actionlint
