# make               builds $(BUILD)/rdmaxref
# make packages      installs what building and indexing need
# make demo          shows the main commands on the sample trees
# make demo-kernel   does the same on Debian's Linux 6.12
# make test          runs the tests; TESTS=word runs those whose path holds the word
# make sanitize      runs them under AddressSanitizer and UndefinedBehaviorSanitizer
# make fuzz          runs each fuzzer for FUZZ_SECONDS
# make lint          runs the formatter and the static checkers
# make format        reformats the C sources
# make bench KERNEL=path [RDMA_CORE=path] [SMATCH=path]
# make install       takes PREFIX and DESTDIR, as does `make uninstall`
# make deb           builds $(BUILD)/rdmaxref_VERSION_ARCH.deb
#
# All but `make`, `make install` and `make format` first install the Debian packages that they miss.

BUILD ?= build
CFLAGS ?= -O2 -g
PREFIX ?= /usr/local
FUZZ_SECONDS ?= 60

# The newest LLVM that has libclang's headers. Only the headers are used at build time:
# the library is loaded when there is something to parse.
LLVM_DIR ?= $(patsubst %/include/clang-c/Index.h,%,\
	$(lastword $(wildcard /usr/include/clang-c/Index.h) \
	$(sort $(wildcard $(foreach version,1[7-9] [2-9][0-9],\
		/usr/lib/llvm-$(version)/include/clang-c/Index.h)))))
# Of the library's names, one that is there without the development package.
LIBCLANG ?= $(firstword $(wildcard $(foreach name,libclang-*.so.1 libclang.so.* libclang.so,\
	$(LLVM_DIR)/lib64/$(name) $(LLVM_DIR)/lib/$(name))))

WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2 \
	-Wno-format-nonliteral -Wno-missing-field-initializers $(if $(WERROR),-Werror)
ALL_CPPFLAGS = -D_GNU_SOURCE -I. -I$(BUILD) -isystem $(LLVM_DIR)/include \
	-DLLVM_DIR='"$(LLVM_DIR)"' -DLIBCLANG_PATH='"$(LIBCLANG)"' $(CPPFLAGS)
ALL_CFLAGS = -std=c11 -pthread $(WARNINGS) $(CFLAGS)

# Linked statically, because loading them would be a third of a query's time.
STATIC ?= yes
LINK_MODE = $(if $(filter yes,$(STATIC)),-Bstatic,-Bdynamic)
LIBS = -Wl,$(LINK_MODE) -lsqlite3 -lyaml -ljansson -lxxhash -lzstd -Wl,-Bdynamic -lm -ldl $(LDLIBS)

FOLDERS = base ir model db indexer analyzers lint query workspace webui lsp
LIBRARY_SOURCES = $(sort $(wildcard $(FOLDERS:=/*.c) $(FOLDERS:=/*/*.c)))
CLI_SOURCES = $(sort $(wildcard cli/*.c cli/*/*.c))
ASSETS = $(sort $(wildcard db/*.sql rules/*.yaml rules/*/*.yaml rules/*/*/*.yaml \
	webui/assets/*))
COMMANDS = $(sort $(patsubst cmd_%.c,%,$(filter cmd_%.c,$(notdir $(CLI_SOURCES)))))
GENERATED_LISTS = $(BUILD)/commands.def $(BUILD)/libclang.def $(BUILD)/fingerprint.h \
	$(BUILD)/derived_layout.h

LIBRARY_OBJECTS = $(LIBRARY_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/assets.o
CLI_OBJECTS = $(CLI_SOURCES:%.c=$(BUILD)/%.o)
UNIT_TESTS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))
UNIT_SUPPORT = $(patsubst %.c,$(BUILD)/%.o,$(filter-out %_test.c,$(wildcard tests/unit/*.c)))
FUZZERS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/*_fuzz.c))

# For a make that is started after packages were installed, and so finds them.
PARALLEL = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc))
# How many sources this make has begun to compile.
count_started = $(eval STARTED += x)$(words $(STARTED))
# Less pointer-overflow, with which clang 19 refuses NULL + 0, the end of an empty array. C2y allows it.
SANITIZERS = -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize=pointer-overflow
SANITIZED = BUILD=$(BUILD)/sanitize CC=clang-19 CFLAGS='-O1 -g1 -fno-omit-frame-pointer $(SANITIZERS)'

.PHONY: all units replays fuzzers packages demo demo-kernel test sanitize fuzz lint format bench install uninstall \
	deb clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/rdmaxref

units: $(UNIT_TESTS) replays

replays: $(FUZZERS:_fuzz=_replay)

fuzzers: all $(FUZZERS)

packages:
	@scripts/install-packages build samples trees

demo:
	@scripts/install-packages build samples
	@$(MAKE) -s $(PARALLEL) all PROGRESS=yes
	@scripts/demo samples $(BUILD)

demo-kernel:
	@scripts/install-packages build trees kernel
	@$(MAKE) -s $(PARALLEL) all PROGRESS=yes
	@scripts/demo kernel $(BUILD)

test:
	@scripts/install-packages build samples trees test
	@$(MAKE) -s $(PARALLEL) all units
	@BUILD=$(BUILD) tests/run $(TESTS)

sanitize:
	@scripts/install-packages sanitize
	@$(MAKE) -s test $(SANITIZED)

fuzz:
	@scripts/install-packages build test sanitize
	@$(MAKE) -s $(PARALLEL) fuzzers $(SANITIZED)
	@tests/fuzz/run $(BUILD)/sanitize $(FUZZ_SECONDS)

lint:
	@scripts/install-packages build test lint
	@$(MAKE) -s $(BUILD)/compile_flags.txt
	@.ci/lint $(BUILD)

format:
	clang-format-19 -i $(wildcard $(foreach folder,$(FOLDERS) cli tests/unit tests/fuzz,\
		$(folder)/*.[ch] $(folder)/*/*.[ch]))

bench:
	@scripts/install-packages build trees bench
	@$(MAKE) -s $(PARALLEL) all
	@bench/run --program $(BUILD)/rdmaxref $(if $(RDMA_CORE),--rdma-core '$(RDMA_CORE)') \
		$(if $(SMATCH),--smatch '$(SMATCH)') $(BENCH_FLAGS) '$(KERNEL)'

TARGET = $(DESTDIR)$(PREFIX)

install: $(BUILD)/rdmaxref $(BUILD)/rdmaxref.1
	install -D -m 755 $(BUILD)/rdmaxref '$(TARGET)/bin/rdmaxref'
	install -m 755 packaging/rdmaxref-slurm '$(TARGET)/bin'
	install -D -m 644 $(BUILD)/rdmaxref.1 '$(TARGET)/share/man/man1/rdmaxref.1'
	install -D -m 644 packaging/rdmaxref.bash '$(TARGET)/share/bash-completion/completions/rdmaxref'
	@for file in LICENSE $(wildcard README.md) $$(find docs -type f); do \
		install -D -m 644 "$$file" '$(TARGET)/share/doc/rdmaxref/'"$$file" || exit; done

uninstall:
	rm -rf '$(TARGET)/bin/rdmaxref' '$(TARGET)/bin/rdmaxref-slurm' '$(TARGET)/share/man/man1/rdmaxref.1' \
		'$(TARGET)/share/bash-completion/completions/rdmaxref' '$(TARGET)/share/doc/rdmaxref'

deb:
	@scripts/install-packages build deb
	@rm -rf $(BUILD)/deb
	@$(MAKE) -s $(PARALLEL) pack

.PHONY: pack
pack:
	@$(MAKE) -s install PREFIX=/usr DESTDIR=$(BUILD)/deb
	@packaging/make-deb $(BUILD)/deb $(patsubst /usr/lib/llvm-%,%,$(LLVM_DIR)) $(BUILD)

$(BUILD)/rdmaxref.1: $(BUILD)/rdmaxref packaging/make-manual packaging/rdmaxref.1.in
	packaging/make-manual $< >$@

# For clang-tidy and clangd.
$(BUILD)/compile_flags.txt: FORCE | $(GENERATED_LISTS)
	@printf '%s\n' $(ALL_CPPFLAGS) -std=c11 >$@

$(BUILD)/rdmaxref: $(CLI_OBJECTS) $(BUILD)/librdmaxref.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/tests/unit/%_test: $(BUILD)/tests/unit/%_test.o $(UNIT_SUPPORT) $(BUILD)/librdmaxref.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) -lcmocka

$(BUILD)/tests/fuzz/%_fuzz: $(BUILD)/tests/fuzz/%_fuzz.o $(BUILD)/librdmaxref.a
	$(CC) $(ALL_CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/tests/fuzz/%_replay: $(BUILD)/tests/fuzz/%_fuzz.o $(BUILD)/tests/fuzz/replay.o \
		$(BUILD)/librdmaxref.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/librdmaxref.a: $(LIBRARY_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%.o: %.c | $(GENERATED_LISTS)
	@mkdir -p $(@D)
	$(if $(PROGRESS),@echo "[$(call count_started)/$(words $(LIBRARY_SOURCES) $(CLI_SOURCES))] $<")
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/assets.o: $(BUILD)/assets.c $(ASSETS)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -c -o $@ $<

# Generated lists keep their date unless they change, so that nothing is rebuilt for them.
replace_if_changed = if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

$(BUILD)/assets.c: FORCE
	@mkdir -p $(@D)
	@scripts/embed $(ASSETS) >$@.new; $(replace_if_changed)

# cli/GROUP/cmd_NAME.c defines `const struct command NAME_command`.
$(BUILD)/commands.def: FORCE
	@mkdir -p $(@D)
	@printf 'COMMAND(%s)\n' $(COMMANDS) >$@.new; $(replace_if_changed)

# What one build of the indexer has cached is of no use to another.
$(BUILD)/fingerprint.h: rules/cxx.yaml rules/trees.yaml db/keys.c db/file_pack.c \
	$(filter-out indexer/discover/%,$(sort $(wildcard $(foreach folder,base ir indexer indexer/*,\
	$(folder)/*.[ch]) db/*.h)))
	@mkdir -p $(@D)
	@echo "#define INDEXER_FINGERPRINT $$(cat $^ | cksum | cut -d' ' -f1)" >$@

# The sources that lay out what is derived, or fill it: see db/derived.h.
$(BUILD)/derived_layout.h: db/schema_flow.sql db/schema_views.sql \
		$(sort $(wildcard $(foreach folder,db analyzers,$(folder)/*.[ch] $(folder)/*/*.[ch])))
	@mkdir -p $(@D)
	@echo "#define DERIVED_LAYOUT $$(cat $^ | cksum | cut -d' ' -f1)" >$@

$(BUILD)/libclang.def: $(filter indexer/%,$(LIBRARY_SOURCES))
	$(if $(LLVM_DIR),,$(error libclang 17 or later was not found. `make demo` installs it on \
		Debian (libclang-22-dev); elsewhere set LLVM_DIR to the folder that holds include/clang-c))
	@mkdir -p $(@D)
	@scripts/list-libclang $^ >$@.new; $(replace_if_changed)

clean:
	rm -rf $(BUILD)

-include $(wildcard $(patsubst %.o,%.d,$(LIBRARY_OBJECTS) $(CLI_OBJECTS)) $(BUILD)/tests/*/*.d)
