# make            build the libraries in target/dist
# make run        run the C example; PRICES="7 1 5" picks the prices
# make bench      run the benchmark
# make install    and make uninstall, with PREFIX, LIBDIR and DESTDIR
# make wheels     build the Python wheels of five platforms, and the source archive, in target/wheels
# make archives   build a ready archive for C users on each of those platforms, in target/archives
# make clean

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
CARGO ?= cargo
PRICES ?= 7 1 5 3 6 4

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml | head -n 1)
MAJOR := $(firstword $(subst ., ,$(VERSION)))
DIST := target/dist
COMPILE = $(CC) -std=c99 -Wall -Wextra -pedantic -Iinclude $(CPPFLAGS) $(CFLAGS)

ifeq ($(shell uname -s),Darwin)
LINK_NAME := libmax_profit.dylib
SONAME := libmax_profit.$(MAJOR).dylib
SHARED := libmax_profit.$(VERSION).dylib
NAME_FLAGS := -Wl,-install_name,@rpath/$(SONAME),-current_version,$(VERSION),-compatibility_version,$(MAJOR),-headerpad_max_install_names
ORIGIN := @loader_path
SEAL := cp
# Cargo.toml says why.
STRIP_FLAGS :=
else
LINK_NAME := libmax_profit.so
SONAME := $(LINK_NAME).$(MAJOR)
SHARED := $(LINK_NAME).$(VERSION)
NAME_FLAGS := -Wl,-soname,$(SONAME)
ORIGIN := $$ORIGIN
SEAL := CC="$(CC)" sh packaging/seal.sh
STRIP_FLAGS := -C strip=symbols
endif

LINK = -L$(DIST) $(LDFLAGS) -lmax_profit -Wl,-rpath,'$(ORIGIN)' $(LDLIBS)

.PHONY: all run bench wheels archives install uninstall clean FORCE
.DELETE_ON_ERROR:

all: $(DIST)/$(SHARED) $(DIST)/libmax_profit.a

# Only Cargo knows all that a build depends on, so it is always asked. The exception is a plain
# `make install` with no newer source, so that root needs no Cargo.
SOURCES := Makefile Cargo.toml Cargo.lock $(shell find src -type f)
ifneq ($(filter install,$(MAKECMDGOALS))$(CARGO_BUILD_TARGET),install)
SOURCES += FORCE
endif

# Cargo.toml says why a copy of it is built.
MANIFEST := target/make/Cargo.toml
$(MANIFEST): $(SOURCES)
	@mkdir -p $(@D) && cat Cargo.lock >$(@D)/Cargo.lock
	@lib="'''$$(pwd -P)/src/lib.rs'''" awk '{ sub(/"build.rs"/, "false") } \
		/^path = "src.lib.rs"/ { $$0 = "path = " ENVIRON["lib"] } 1; END { print "[workspace]" }' Cargo.toml >$@

# $(call build,CRATE_TYPE,PROFILE,RUSTC_FLAGS) writes Cargo's report to $@.
# $(call built,FILE) finds a file in the report $<, as its place depends on Cargo's settings.
build = $(CARGO) rustc --locked --manifest-path $(MANIFEST) --lib --crate-type $(1) --profile $(2) \
	--target-dir $(@D) --message-format=json-render-diagnostics -- --remap-path-prefix "$$(pwd -P)=." $(3) >$@
built = "$$(sed -n 's/.*"filenames":\["\([^"]*\/$(1)\)".*/\1/p' $<)"

# LDFLAGS are for the C compiler's linker. On this one target, Rust would use its own lld instead.
TARGET = $(or $(CARGO_BUILD_TARGET),$(shell $(CARGO) -vV | sed -n 's/^host: //p'))
LINKER_FLAGS = $(if $(strip $(LDFLAGS)),$(if $(filter x86_64-unknown-linux-gnu,$(TARGET)),-C linker-features=-lld))

# The SONAME is set here because from build.rs it would leak into dependents.
target/make/shared.json: $(SOURCES) | $(MANIFEST)
	$(call build,cdylib,shared,$(STRIP_FLAGS) $(LINKER_FLAGS) $(addprefix -C link-arg=,$(NAME_FLAGS) $(LDFLAGS)))

target/make/static.json: $(SOURCES) | $(MANIFEST)
	$(call build,staticlib,release,--print native-static-libs="$$(pwd -P)/$(@D)/native-libs")

$(DIST)/$(SHARED): target/make/shared.json
	@mkdir -p $(@D) && rm -f $@ && cp $(call built,$(LINK_NAME)) $@
	@ln -sf $(SHARED) $(DIST)/$(SONAME) && ln -sf $(SONAME) $(DIST)/$(LINK_NAME)

$(DIST)/libmax_profit.a: target/make/static.json
	@mkdir -p $(@D) && $(SEAL) $(call built,$(@F)) $@

$(DIST)/profit: examples/c/profit.c $(DIST)/$(SHARED)
	$(COMPILE) -O2 $< -o $@ $(LINK)

run: $(DIST)/profit
	$< $(PRICES)

$(DIST)/bench: $(wildcard bench/*.[ch]) $(DIST)/$(SHARED)
	$(COMPILE) -std=gnu99 -O3 -march=native -c bench/baselines.c -o $(DIST)/baselines.o
	$(COMPILE) -std=gnu99 -O3 -march=native -c bench/job_loops.c -o $(DIST)/job_loops.o
	$(COMPILE) -O2 $(addprefix bench/,bench.c calls.c harness.c jobs.c textbook.c) $(DIST)/baselines.o $(DIST)/job_loops.o -o $@ $(LINK) -lm

bench: $(DIST)/bench
	@$<

wheels archives: $(MANIFEST)
	sh packaging/$@.sh $(VERSION)

export PREFIX LIBDIR DESTDIR
install: all
install uninstall:
	sh packaging/install.sh $@ $(VERSION) $(SHARED) $(SONAME) $(LINK_NAME)

clean:
	rm -rf target
