# make           the daemon, the command line and the client library, under build/
# make install   those and the manual, under PREFIX; also uninstall. See docs/install.md.
# make demo      a small game; LEVEL=FILE.obj for another level
# make test      the suites and the conformance cases, with assertions, under build/test/
# make bench     the benchmarks
# make fuzz      each fuzz target for ten minutes; FUZZERS="NAME..." for some
# make soak      clients, reloads and checkpoints for twenty minutes, or MINUTES=N
# make dist      a tarball of the last commit
# make deb       a Debian package; also wheel and nupkg, for Python and C#. All go to build/packages/.
# Only demo, test, bench, fuzz, soak, deb and wheel install missing packages.

BUILD ?= build
CFLAGS ?= -O2 -g
CXXFLAGS ?= $(CFLAGS)
# Flags for every compile and link, such as -fsanitize=address or -Werror.
EXTRA ?=
# Any value turns on the assertions of core/base/invariant.h. A build with a sanitizer has them by default.
ASSERTIONS ?= $(findstring -fsanitize,$(EXTRA))
OBJCOPY ?= objcopy
JOBS ?= $(shell nproc)
# The system's own, since Debian's Python packages are for that one.
PYTHON ?= /usr/bin/python3

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
UNITDIR ?= $(PREFIX)/lib/systemd/system

VERSION := $(shell sed -n 's/.*define COPSE_RELEASE "\(.*\)"/\1/p' core/base/version.h)
# It changes only with a release that breaks the ABI.
SONAME = libcopse.so.0

# No fused multiply-add: results must not depend on the CPU.
COMMON = -I. -I$(BUILD)/gen -D_GNU_SOURCE -fPIC -fvisibility=hidden -pthread -ffp-contract=off -fno-math-errno \
         -Wall -Wextra -Wconversion -Wshadow $(if $(ASSERTIONS),-DCOPSE_ASSERTIONS) $(CPPFLAGS) $(EXTRA)
ALL_CFLAGS = -std=c11 $(COMMON) -Wstrict-prototypes -Wmissing-prototypes $(CFLAGS)
ALL_CXXFLAGS = -std=c++17 $(COMMON) -isystem /usr/include/recastnavigation -fno-exceptions -fno-rtti $(CXXFLAGS)
LINK = $(CC) $(CFLAGS) $(EXTRA) -pthread -Wl,--as-needed $(LDFLAGS)

CLIENT_LIBS = -lzmq -ljansson -lm
SHARED_LIBS = $(CLIENT_LIBS) -lyaml -lxxhash -lRecast -lDetour -lstdc++
DAEMON_LIBS = $(SHARED_LIBS) -lsqlite3 -lsystemd -lzstd -lpq
CLI_LIBS = $(SHARED_LIBS) -lncursesw -lmicrohttpd
TEST_LIBS = $(DAEMON_LIBS) $(CLI_LIBS) -lDetourCrowd -lcunit

sources = $(sort $(shell find $(1) -name '*.c' -o -name '*.cpp' 2>/dev/null))
every_object = $(patsubst %,$(BUILD)/obj/%.o,$(call sources,$(1)))
objects = $(filter-out %/main.c.o,$(call every_object,$(1)))
archives = $(patsubst %,$(BUILD)/obj/%.a,$(1))

SUITES = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/test_*.c tests/*/*/test_*.c))
EXAMPLES = $(patsubst examples/%/,$(BUILD)/examples/%,$(dir $(wildcard examples/*/main.c examples/*/main.cpp)))
BENCHMARKS = $(patsubst tests/bench/%/main.c,$(BUILD)/bench/%,$(wildcard tests/bench/*/main.c))
PROGRAMS = $(BUILD)/bin/copse $(BUILD)/bin/copsed
CLIENT = $(BUILD)/lib/libcopse.a
EVERY_ARCHIVE = $(call archives,tests/support cli daemon libclient schema nav core)

.PHONY: always generated install uninstall dist deb wheel nupkg all examples everything demo test bench fuzz soak clean print-cflags print-cxxflags
# Only these are named. If every file were secondary, deleting a header would not recompile what included it.
.SECONDARY: $(call every_object,tests examples) $(EVERY_ARCHIVE)
.SECONDEXPANSION:
.DELETE_ON_ERROR:

all: $(PROGRAMS) $(CLIENT) $(BUILD)/lib/libcopse.so
examples: $(EXAMPLES)
# The benchmark of sight needs Embree, which only `make bench` installs.
everything: all examples $(SUITES) $(filter-out %/sight,$(BENCHMARKS)) $(BUILD)/tests/system/soak/soak $(BUILD)/compat/game

demo:
	@scripts/packages build
	@$(MAKE) -s -j$(JOBS) all $(BUILD)/examples/hunt
	@examples/hunt/run $(BUILD) $(LEVEL)

# A folder of its own, so that `make install` after `make test` finds a build without assertions.
# It optimises less, unless CFLAGS is given: compiling is about a third of `make test` from a clean clone.
TEST_BUILD = BUILD=$(BUILD)/test ASSERTIONS=1 $(if $(filter file,$(origin CFLAGS)),CFLAGS='-O1 -g1')
test:
	@scripts/packages test
	@$(MAKE) -s -j$(JOBS) everything $(TEST_BUILD)
	@COPSE_EXPECT_ASSERTIONS=1 scripts/run-suites $(BUILD)/test $(SUITES:$(BUILD)/%=$(BUILD)/test/%)

bench:
	@scripts/packages bench
	@$(MAKE) -s -j$(JOBS) all $(BUILD)/examples/hunt $(BENCHMARKS)
	@scripts/run-benchmarks $(BUILD) $(BENCHMARKS)

install: all
install uninstall:
	@DESTDIR='$(DESTDIR)' PREFIX='$(PREFIX)' BINDIR='$(BINDIR)' LIBDIR='$(LIBDIR)' INCLUDEDIR='$(INCLUDEDIR)' \
	    DATADIR='$(DATADIR)' UNITDIR='$(UNITDIR)' VERSION=$(VERSION) SONAME=$(SONAME) scripts/install $@ $(BUILD)

dist:
	@test -e .git || { echo "make dist needs a git checkout" >&2; exit 1; }
	@mkdir -p $(BUILD)
	git archive --prefix=copse-$(VERSION)/ -o $(BUILD)/copse-$(VERSION).tar.gz HEAD

# The library knows where the daemon is installed, so it is built for the package's folders.
DEB_FOLDERS = PREFIX=/usr LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH) UNITDIR=/lib/systemd/system
deb:
	@scripts/packages deb
	@rm -rf $(BUILD)/deb
	@$(MAKE) -s -j$(JOBS) install $(DEB_FOLDERS) DESTDIR='$(abspath $(BUILD))/deb/debian/copse' >/dev/null
	@scripts/deb $(BUILD)/deb $(VERSION) $(BUILD)/packages

# From a copy, since setuptools writes beside the source.
wheel:
	@scripts/packages wheel
	@rm -rf $(BUILD)/wheel && mkdir -p $(BUILD) && cp -RL bindings/python $(BUILD)/wheel
	@$(PYTHON) -m build --wheel --no-isolation --outdir $(BUILD)/packages $(BUILD)/wheel >$(BUILD)/wheel/log 2>&1 || \
	    { cat $(BUILD)/wheel/log; exit 1; }
	@ls $(BUILD)/packages/*.whl

nupkg:
	@scripts/dotnet pack bindings/csharp -v quiet --artifacts-path $(BUILD)/nupkg -o $(BUILD)/packages $(DOTNET_FLAGS)
	@ls $(BUILD)/packages/*.nupkg

FUZZERS = $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_OPTIONS = -max_total_time=600
fuzz:
	@scripts/packages fuzz
	@$(MAKE) -s -j$(JOBS) $(FUZZERS:%=$(BUILD)/fuzz/fuzz/%) BUILD=$(BUILD)/fuzz CC=clang CXX=clang++ CFLAGS='-O1 -g1' \
	    EXTRA='-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
	@printf '%s\n' $(FUZZERS) | xargs -P $(JOBS) -I {} scripts/fuzz $(BUILD)/fuzz/fuzz/{} $(FUZZ_OPTIONS)

MINUTES = 20
soak:
	@scripts/packages test
	@$(MAKE) -s -j$(JOBS) all $(BUILD)/test/tests/system/soak/soak $(TEST_BUILD)
	@PATH="$(abspath $(BUILD))/test/bin:$$PATH" $(BUILD)/test/tests/system/soak/soak $(MINUTES)

clean:
	rm -rf $(BUILD)

print-cflags:
	@echo $(ALL_CFLAGS) -Ilibclient
print-cxxflags:
	@echo $(ALL_CXXFLAGS) -Ilibclient -fexceptions

# Rewritten only when assertions are turned on or off, so that objects of the two kinds never meet in one folder.
ASSERTION_FLAG = $(findstring -DCOPSE_ASSERTIONS,$(ALL_CFLAGS))
$(BUILD)/gen/assertion_flag: always
	@mkdir -p $(@D)
	@echo '$(ASSERTION_FLAG)' | cmp -s - $@ || echo '$(ASSERTION_FLAG)' > $@

$(BUILD)/obj/%.c.o: %.c $(BUILD)/gen/assertion_flag
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/obj/%.cpp.o: %.cpp $(BUILD)/gen/assertion_flag
	@mkdir -p $(@D)
	$(CXX) $(ALL_CXXFLAGS) -MMD -MP -c $< -o $@

# Games include <copse.h>, as they do once it is installed.
$(BUILD)/obj/examples/%.o $(BUILD)/obj/tests/%.o: ALL_CFLAGS += -Ilibclient
$(BUILD)/obj/examples/%.o: ALL_CXXFLAGS += -Ilibclient -fexceptions

# Files that the assembler embeds with .incbin, which -MMD does not see.
$(call objects,schema/sql): $(wildcard schema/sql/*.sql schema/sql/fleet/*.sql)
$(call objects,cli/view): $(wildcard cli/view/assets/*)

generated: $(patsubst %,$(BUILD)/gen/%.inc,command_groups node_behaviours installed_daemon)

# Each cli/cmd/NAME.c defines NAME_commands.
$(BUILD)/obj/cli/main.c.o: $(BUILD)/gen/command_groups.inc
$(BUILD)/gen/command_groups.inc: $(wildcard cli/cmd)
	@mkdir -p $(@D)
	echo '$(patsubst cli/cmd/%.c,GROUP(%_commands),$(sort $(wildcard cli/cmd/*.c)))' > $@

# Each core/run/nodes/ROLEs/NAME.c defines NAME_ROLE. The list is rewritten only when it changes.
COMMA = ,
BEHAVIOURS = $(foreach role,composite task decorator service,\
                 $(patsubst %.c,BEHAVIOUR(%$(COMMA)$(role)),$(notdir $(sort $(wildcard core/run/nodes/$(role)s/*.c)))))
$(BUILD)/obj/core/run/program/behaviour.c.o: $(BUILD)/gen/node_behaviours.inc
$(BUILD)/gen/node_behaviours.inc: always
	@mkdir -p $(@D)
	@echo '$(BEHAVIOURS)' | cmp -s - $@ || echo '$(BEHAVIOURS)' > $@

# Rewritten only when BINDIR changes.
$(BUILD)/obj/libclient/private_daemon.c.o: $(BUILD)/gen/installed_daemon.inc
$(BUILD)/gen/installed_daemon.inc: always
	@mkdir -p $(@D)
	@echo '"$(BINDIR)/copsed"' | cmp -s - $@ || echo '"$(BINDIR)/copsed"' > $@

$(BUILD)/obj/%.a: $$(call objects,$$*)
	@mkdir -p $(@D)
	rm -f $@ && $(AR) qcs $@ $^

# One object in which only copse_* stays global, so that no inner name can clash with a game's.
$(BUILD)/obj/libcopse.o: $(call objects,libclient) $(call archives,schema/wire core/base)
	$(LD) -r $^ -o $@
	$(OBJCOPY) --wildcard --keep-global-symbol='copse_*' $@

$(CLIENT): $(BUILD)/obj/libcopse.o
	@mkdir -p $(@D)
	rm -f $@ && $(AR) qcs $@ $^

# With nodelete it stays loaded after dlclose, because the thread of a name lookup may outlive its client.
$(BUILD)/lib/$(SONAME): $(BUILD)/obj/libcopse.o
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-z,nodelete -Wl,-soname,$(SONAME) $^ $(CLIENT_LIBS) -o $@

$(BUILD)/lib/libcopse.so: $(BUILD)/lib/$(SONAME)
	ln -sf $(SONAME) $@

$(BUILD)/bin/copsed: $(BUILD)/obj/daemon/main.c.o $(call archives,daemon schema nav core)
	@mkdir -p $(@D)
	$(LINK) $^ $(DAEMON_LIBS) -o $@

$(BUILD)/bin/copse: $(BUILD)/obj/cli/main.c.o $(call archives,cli libclient schema nav core)
	@mkdir -p $(@D)
	$(LINK) $^ $(CLI_LIBS) -o $@

$(BUILD)/examples/%: $$(call every_object,examples/$$*) $(CLIENT)
	@mkdir -p $(@D)
	$(LINK) $^ $(CLIENT_LIBS) -lstdc++ -o $@

$(BUILD)/compat/game: $(call every_object,tests/compat/game) $(CLIENT)
	@mkdir -p $(@D)
	$(LINK) $^ $(CLIENT_LIBS) -o $@

$(BUILD)/bench/sight: TEST_LIBS += -lembree3
$(BUILD)/bench/%: $(BUILD)/obj/tests/bench/%/main.c.o $$(call objects,tests/bench/$$*) $(EVERY_ARCHIVE)
	@mkdir -p $(@D)
	$(LINK) $^ $(TEST_LIBS) -o $@

# Needs the compiler and flags that `make fuzz` gives.
$(BUILD)/fuzz/%: $(BUILD)/obj/tests/fuzz/%.c.o $(call objects,tests/support/inner_daemon.c tests/support/sample_world.c) \
                 $(call archives,cli daemon libclient schema nav core)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer -fsanitize-link-c++-runtime $^ $(DAEMON_LIBS) $(CLI_LIBS) -o $@

# Suites can make these fail: see tests/support/allocation.h.
ALLOCATORS = malloc calloc realloc reallocarray aligned_alloc strdup strndup
# A suite's folder may hold helpers beside its test_*.c files.
helpers = $(filter-out $(BUILD)/obj/$(1)/test_%,$(call objects,$(1)))
$(BUILD)/tests/%: $(BUILD)/obj/tests/%.c.o $$(call helpers,tests/$$(*D)) $(EVERY_ARCHIVE)
	@mkdir -p $(@D)
	$(LINK) -Wl,-u,__wrap_malloc $(ALLOCATORS:%=-Wl,--wrap=%) $^ $(TEST_LIBS) -o $@

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
