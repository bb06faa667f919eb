# make            build the libraries in target/dist
# make run        run the C example; PRICES="7 1 5" picks the prices, PRICES= reads standard input
# make bench      run the benchmark
# make install    and make uninstall, with PREFIX, LIBDIR and DESTDIR
# make clean

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
CARGO ?= cargo
PRICES ?= 7 1 5 3 6 4

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml | head -n 1)
MAJOR := $(firstword $(subst ., ,$(VERSION)))
DIST := target/dist
COMPILE = $(CC) -std=c99 -Wall -Wextra -pedantic -Iinclude $(CFLAGS)

ifeq ($(shell uname -s),Darwin)
LINK_NAME := libmax_profit.dylib
SONAME := libmax_profit.$(MAJOR).dylib
SHARED := libmax_profit.$(VERSION).dylib
NAME_FLAGS := -Wl,-install_name,@rpath/$(SONAME),-current_version,$(VERSION),-compatibility_version,$(MAJOR),-headerpad_max_install_names
AFTER_INSTALL = install_name_tool -id "$(LIBDIR)/$(SONAME)" "$(DESTDIR)$(LIBDIR)/$(SHARED)"
AFTER_UNINSTALL =
ORIGIN := @loader_path
else
LINK_NAME := libmax_profit.so
SONAME := $(LINK_NAME).$(MAJOR)
SHARED := $(LINK_NAME).$(VERSION)
NAME_FLAGS := -Wl,-soname,$(SONAME)
AFTER_INSTALL = if [ -z "$(DESTDIR)" ] && [ "$$(id -u)" = 0 ]; then PATH="$$PATH:/sbin" ldconfig || true; fi
AFTER_UNINSTALL = $(AFTER_INSTALL)
ORIGIN := $$ORIGIN
endif

SOURCES := Makefile Cargo.toml Cargo.lock build.rs $(shell find src -type f)
LINK := -L$(DIST) -lmax_profit -Wl,-rpath,'$(ORIGIN)'

.PHONY: all run bench install uninstall clean
.DELETE_ON_ERROR:

all: $(DIST)/$(SHARED) $(DIST)/libmax_profit.a

# Cargo runs only when a source is newer than what it built, so that root needs no Cargo
# to install. The SONAME is set here because from build.rs it would leak into dependents.
# LTO is for the shared library alone: two Rust archives built with it cannot be linked together.
$(DIST)/$(SHARED): $(SOURCES) include/max_profit.h
	CARGO_PROFILE_RELEASE_LTO=true $(CARGO) rustc --release --lib --crate-type cdylib --target-dir target/make \
		-- -C strip=symbols -C link-arg=$(NAME_FLAGS)
	mkdir -p $(DIST)
	rm -f $@
	cp target/make/release/$(LINK_NAME) $@
	ln -sf $(SHARED) $(DIST)/$(SONAME)
	ln -sf $(SONAME) $(DIST)/$(LINK_NAME)

$(DIST)/libmax_profit.a: $(DIST)/$(SHARED)
	$(CARGO) rustc --release --lib --crate-type staticlib --target-dir target/make \
		-- --print native-static-libs=target/make/native-libs
	cp target/make/release/libmax_profit.a $@

# The build brings a deleted header back.
include/max_profit.h:

$(DIST)/profit: examples/c/profit.c $(DIST)/$(SHARED)
	$(COMPILE) -O2 $< -o $@ $(LINK)

run: $(DIST)/profit
	$< $(PRICES)

$(DIST)/bench: $(wildcard bench/*.[ch]) $(DIST)/$(SHARED)
	$(COMPILE) -std=gnu99 -O3 -march=native -c bench/baselines.c -o $(DIST)/baselines.o
	$(COMPILE) -O2 bench/bench.c bench/calls.c bench/harness.c bench/textbook.c $(DIST)/baselines.o -o $@ $(LINK) -lm

bench: $(DIST)/bench
	@$<

# The C compiler adds its own run time, and libgcc_s has no static form.
PRIVATE_LIBS = $(filter-out -lgcc_s -lc,$(shell cat target/make/native-libs))
CMAKE_DIR = $(LIBDIR)/cmake/max_profit

# $(call fill,FILE,DIRECTORY) installs packaging/FILE.in with its @NAMES@ filled in.
define fill
sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@VERSION@|$(VERSION)|' \
	-e 's|@MAJOR@|$(MAJOR)|' -e 's|@SHARED@|$(SHARED)|' -e 's|@PRIVATE_LIBS@|$(PRIVATE_LIBS)|' \
	packaging/$(1).in > "$(DESTDIR)$(2)/$(1)"
chmod 644 "$(DESTDIR)$(2)/$(1)"
endef

install: all
	@for dir in "$(PREFIX)" "$(LIBDIR)"; do case "$$dir" in /*|"") ;; \
		*) echo "PREFIX and LIBDIR must be absolute paths, not $$dir" >&2; exit 1;; esac; done
	umask 022 && mkdir -p "$(DESTDIR)$(PREFIX)/include" "$(DESTDIR)$(LIBDIR)/pkgconfig" "$(DESTDIR)$(CMAKE_DIR)"
	install -m 644 include/max_profit.h "$(DESTDIR)$(PREFIX)/include"
	install -m 644 $(DIST)/libmax_profit.a "$(DESTDIR)$(LIBDIR)"
	install -m 755 $(DIST)/$(SHARED) "$(DESTDIR)$(LIBDIR)"
	ln -sf $(SHARED) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/$(LINK_NAME)"
	$(call fill,max_profit.pc,$(LIBDIR)/pkgconfig)
	$(call fill,max_profit-config.cmake,$(CMAKE_DIR))
	$(call fill,max_profit-config-version.cmake,$(CMAKE_DIR))
	$(AFTER_INSTALL)

uninstall:
	rm -f "$(DESTDIR)$(PREFIX)/include/max_profit.h"
	for file in libmax_profit.a $(SHARED) $(SONAME) $(LINK_NAME) pkgconfig/max_profit.pc; do \
		rm -f "$(DESTDIR)$(LIBDIR)/$$file" || exit; done
	rm -rf "$(DESTDIR)$(CMAKE_DIR)"
	$(AFTER_UNINSTALL)

clean:
	rm -rf target
