# `make` builds $(BUILD)/rdmaxref and installs nothing.

BUILD ?= build
CFLAGS ?= -O2 -g

# The newest LLVM that has libclang's headers. Only the headers are used at build time:
# the library is loaded when there is something to parse.
LLVM_DIR ?= $(patsubst %/include/clang-c/Index.h,%,\
	$(lastword $(sort $(wildcard /usr/lib/llvm-*/include/clang-c/Index.h))))

WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2 \
	-Wno-format-nonliteral -Wno-missing-field-initializers $(if $(WERROR),-Werror)
ALL_CPPFLAGS = -D_GNU_SOURCE -I. -I$(BUILD) -isystem $(LLVM_DIR)/include \
	-DLLVM_DIR='"$(LLVM_DIR)"' $(CPPFLAGS)
ALL_CFLAGS = -std=c11 -pthread $(WARNINGS) $(CFLAGS)

# Linked statically, because loading them would be a third of a query's time.
LIBS = -Wl,-Bstatic -lsqlite3 -lyaml -ljansson -lxxhash -lzstd -Wl,-Bdynamic -lm -ldl $(LDLIBS)

FOLDERS = base ir model db indexer analyzers lint query webui
LIBRARY_SOURCES = $(sort $(wildcard $(FOLDERS:=/*.c) $(FOLDERS:=/*/*.c)))
CLI_SOURCES = $(sort $(wildcard cli/*.c))
ASSETS = $(sort $(wildcard db/*.sql db/*/*.sql rules/*.yaml rules/*/*.yaml rules/*/*/*.yaml \
	webui/assets/*))
COMMANDS = $(patsubst cli/cmd_%.c,%,$(filter cli/cmd_%.c,$(CLI_SOURCES)))

LIBRARY_OBJECTS = $(LIBRARY_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/assets.o
CLI_OBJECTS = $(CLI_SOURCES:%.c=$(BUILD)/%.o)
UNIT_TESTS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))
UNIT_SUPPORT = $(patsubst %.c,$(BUILD)/%.o,$(filter-out %_test.c,$(wildcard tests/unit/*.c)))

.PHONY: all units clean FORCE
.SECONDARY:

all: $(BUILD)/rdmaxref

units: $(UNIT_TESTS)

$(BUILD)/rdmaxref: $(CLI_OBJECTS) $(BUILD)/librdmaxref.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/tests/unit/%_test: $(BUILD)/tests/unit/%_test.o $(UNIT_SUPPORT) $(BUILD)/librdmaxref.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) -lcmocka

$(BUILD)/librdmaxref.a: $(LIBRARY_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%.o: %.c | $(BUILD)/commands.def $(BUILD)/libclang.def
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/assets.o: $(BUILD)/assets.c $(ASSETS)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -c -o $@ $<

# Generated lists keep their date unless they change, so that nothing is rebuilt for them.
replace_if_changed = if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

$(BUILD)/assets.c: FORCE
	@mkdir -p $(@D)
	@scripts/embed $(ASSETS) >$@.new; $(replace_if_changed)

# cli/cmd_NAME.c defines `const struct command NAME_command`.
$(BUILD)/commands.def: FORCE
	@mkdir -p $(@D)
	@printf 'COMMAND(%s)\n' $(COMMANDS) >$@.new; $(replace_if_changed)

$(BUILD)/libclang.def: $(filter indexer/%,$(LIBRARY_SOURCES))
	@mkdir -p $(@D)
	@scripts/list-libclang $^ >$@.new; $(replace_if_changed)

clean:
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d)
