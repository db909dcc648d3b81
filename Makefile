# libskel. `make help` lists the targets; `make info` shows the configuration.

BUILD    ?= build
PREFIX   ?= /usr/local
LIBDIR   ?= $(PREFIX)/lib
MPI      ?= 1
SANITIZE ?=
WERROR   ?= 0
CFLAGS   ?= -g1

# CUDA needs only the toolkit's headers to build. Its libraries are opened at run time.
CUDA_HOME ?= $(or $(patsubst %/bin/nvcc,%,$(realpath $(shell command -v nvcc))),/usr/local/cuda)
CUDA_HEADERS := $(wildcard $(CUDA_HOME)/include/cuda.h $(CUDA_HOME)/include/nvrtc.h)
CUDA      ?= $(if $(word 2,$(CUDA_HEADERS)),1,0)
CUDA_CFLAGS := $(if $(filter 1,$(CUDA)),-idirafter $(CUDA_HOME)/include -DSKEL_CUDA_HOME='"$(CUDA_HOME)"')

# Everything that asks pkg-config is expanded late, so that `make setup all` works.
MPI_PACKAGE ?= ompi-c
MPI_CFLAGS  ?= $(if $(filter 1,$(MPI)),$(call package_cflags,$(MPI_PACKAGE)) $(MPI_QUIRKS))
MPI_LIBS    ?= $(if $(filter 1,$(MPI)),$(call package_libs,$(MPI_PACKAGE)))
MPIRUN      ?= mpirun --oversubscribe
package_cflags = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(1)))
package_libs   = $(shell pkg-config --libs $(1))

# gcc takes MPICH's MPI_STATUSES_IGNORE for an array that is too small.
MPI_QUIRKS = $(if $(filter mpich,$(MPI_PACKAGE)),-Wno-unknown-warning-option -Wno-stringop-overflow)

# The targets here start only this project's own programs, often in a container as root.
export OMPI_ALLOW_RUN_AS_ROOT := 1
export OMPI_ALLOW_RUN_AS_ROOT_CONFIRM := 1

VERSION := $(shell sed -n 's/.*define SKEL_VERSION "\(.*\)"/\1/p' skel/include/skel/runtime.h)
SONAME  := libskel.so.$(basename $(VERSION))

# What skel.pc hands to every program: vectorised loops with the same bits on every machine.
PROGRAM_FLAGS := -O3 -ffp-contract=off -fno-math-errno -fno-trapping-math
WARNINGS      := -Wall -Wextra -Wconversion $(if $(filter 1,$(WERROR)),-Werror)
SANITIZERS    := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
SOURCE_FLAGS  := -std=gnu11 -D_GNU_SOURCE -I. -Iskel/include
COMPILE        = $(CC) $(SOURCE_FLAGS) $(PROGRAM_FLAGS) $(WARNINGS) $(SANITIZERS) $(CPPFLAGS) \
                 $(CFLAGS) -MMD -MP
LINK           = $(CC) $(SANITIZERS) $(LDFLAGS)
PRIVATE_LIBS   = -fopenmp $(MPI_LIBS) -lm -ldl

ifeq ($(MPI),1)
LEFT_OUT := dist/launch_alone.c
else
LEFT_OUT := %_mpi.c
endif
CUDA_SOURCES    := $(filter-out cuda/absent.c,$(wildcard cuda/*.c))
LIBRARY_SOURCES := $(filter-out $(LEFT_OUT),$(wildcard skel/*.c dist/*.c omp/*.c)) \
                   $(if $(filter 1,$(CUDA)),$(CUDA_SOURCES),cuda/absent.c)
LIBRARY_OBJECTS := $(LIBRARY_SOURCES:%.c=$(BUILD)/obj/%.o)
STATIC_LIBRARY  := $(BUILD)/libskel.a
SHARED_LIBRARY  := $(BUILD)/$(SONAME)

.PHONY: all library setup help info install uninstall dist test-dist lint format clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:

all: library demos ## build the library and the demos (the default)
library: $(STATIC_LIBRARY) $(SHARED_LIBRARY) ## build the library alone

# Objects depend on this file, which changes when the compiler or the flags do.
CONFIGURATION := $(BUILD)/configuration
$(CONFIGURATION): FORCE | $(filter setup,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	@echo '$(COMPILE) $(LDFLAGS) MPI=$(MPI) $(MPI_LIBS) CUDA=$(CUDA) $(CUDA_HOME)' >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

# OBJECT_FLAGS is set per folder or file.
$(BUILD)/obj/%.o: %.c $(CONFIGURATION)
	@mkdir -p $(@D)
	$(COMPILE) $(OBJECT_FLAGS) -c $< -o $@

$(LIBRARY_OBJECTS): OBJECT_FLAGS = -fPIC -fvisibility=hidden \
    $(if $(filter omp/%,$<),-fopenmp) $(if $(filter %_mpi.c,$<),$(MPI_CFLAGS)) \
    $(if $(filter cuda/%,$<),$(CUDA_CFLAGS))
$(BUILD)/obj/cuda/embedded.o: $(wildcard cuda/kernels/*) dist/border.h dist/order.h dist/splat_pass.h \
    dist/rearrange_jobs.h $(addprefix skel/include/skel/,half.h math.h random.h splat_box.h)

$(STATIC_LIBRARY): $(LIBRARY_OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

$(SHARED_LIBRARY): $(LIBRARY_OBJECTS)
	$(LINK) -shared -Wl,-soname,$(SONAME) $^ $(PRIVATE_LIBS) -o $@

-include demos/demos.mk tests/tests.mk bench/bench.mk
-include tests/cluster/cluster.mk tests/fuzz/fuzz.mk tests/numpy/numpy.mk
ifeq ($(CUDA),1)
include tests/simulator/simulator.mk
endif
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

setup: ## install the packages that building and testing need
	@MPI=$(MPI) GOALS='$(MAKECMDGOALS)' .ci/setup

HEADERS := $(filter-out $(if $(filter 1,$(MPI)),,%/skel_mpi.h),\
               $(wildcard skel/include/*.h skel/include/skel/*.h))

# $(call fill_in,FILE,SPACE) writes LIBDIR/FILE from its template, with SPACE for a path's spaces.
absolute = $(subst $() ,$(2),$(shell realpath -ms '$(1)'))
fill_in  = sed -e 's|@PREFIX@|$(call absolute,$(PREFIX),$(2))|' -e 's|@VERSION@|$(VERSION)|' \
               -e 's|@LIBDIR@|$(call absolute,$(LIBDIR),$(2))|' -e 's|@SONAME@|$(SONAME)|' \
               -e 's|@PROGRAM_FLAGS@|$(PROGRAM_FLAGS)|' -e 's|@PRIVATE_LIBS@|$(PRIVATE_LIBS)|' \
               skel/$(notdir $(1)).in | install -D -m 644 /dev/stdin '$(DESTDIR)$(LIBDIR)/$(1)'

install: library ## install under PREFIX, staged in DESTDIR if given
	install -d '$(DESTDIR)$(PREFIX)/include/skel' '$(DESTDIR)$(LIBDIR)'
	for header in $(HEADERS:skel/%=%); do \
	    install -m 644 skel/$$header '$(DESTDIR)$(PREFIX)'/$$header || exit; done
	install -m 644 $(STATIC_LIBRARY) $(SHARED_LIBRARY) '$(DESTDIR)$(LIBDIR)'
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libskel.so'
	$(call fill_in,pkgconfig/skel.pc,\\ )
	$(call fill_in,cmake/skel/skel-config.cmake, )
	$(call fill_in,cmake/skel/skel-config-version.cmake, )

uninstall: ## remove what install put there
	rm -rf $(foreach name,skel skel.h skel_mpi.h,'$(DESTDIR)$(PREFIX)/include/$(name)') \
	    '$(DESTDIR)$(LIBDIR)/cmake/skel'
	rm -f $(foreach name,libskel.a libskel.so $(SONAME) pkgconfig/skel.pc,'$(DESTDIR)$(LIBDIR)/$(name)')

dist: ## pack the latest commit as BUILD/libskel-VERSION.tar.gz
	@test -e .git || { echo 'make dist needs a git checkout' >&2; exit 1; }
	@git diff --quiet HEAD || echo 'make dist: changes that are not committed are left out' >&2
	@mkdir -p $(BUILD)
	git archive --prefix=libskel-$(VERSION)/ --output=$(BUILD)/libskel-$(VERSION).tar.gz HEAD

test-dist: ## install from the archive and from a clone, and use both from outside
	@$(TEST_ENVIRONMENT) MAKE='$(MAKE)' tests/scripts/dist.sh

CODE_FILES = $(shell find skel dist omp cuda demos tests bench docs/examples -type f \
                 \( -name '*.[ch]' -o -name '*.cpp' -o -name '*.cu' -o -name '*.cuh' \) 2>/dev/null)
TIDY_FLAGS = $(SOURCE_FLAGS) -fopenmp $(MPI_CFLAGS) $(CUDA_CFLAGS)

lint: lint-format $(addprefix lint/,$(filter %.c %.cpp,$(CODE_FILES))) ## check format and clang-tidy
lint-format: FORCE | $(filter setup,$(MAKECMDGOALS))
	clang-format --dry-run --Werror $(CODE_FILES)
lint/%: FORCE | $(filter setup,$(MAKECMDGOALS))
	@echo clang-tidy $*
	@clang-tidy --quiet $* -- $(TIDY_FLAGS) $(TIDY_EXTRA) 2>&1 | \
	    { ! grep -v 'warnings\? generated\.$$'; }

format: ## reformat all code
	clang-format -i $(CODE_FILES)

info: ## show compilers, flags and what is switched on
	@echo 'version        $(VERSION)'
	@echo "compiler       $$($(CC) --version | head -n 1)"
	@echo 'program flags  $(PROGRAM_FLAGS)'
	@echo 'build flags    $(WARNINGS) $(SANITIZERS) $(CPPFLAGS) $(CFLAGS)'
	@echo 'MPI            $(if $(filter 1,$(MPI)),on: $(MPI_LIBS); started by $(MPIRUN),off: MPI=$(MPI))'
	@echo 'CUDA           $(if $(filter 1,$(CUDA)),on: headers in $(CUDA_HOME)/include,off: $(if $(word 2,$(CUDA_HEADERS)),CUDA=$(CUDA),no cuda.h and nvrtc.h in $(CUDA_HOME)/include; set CUDA_HOME))'
	@echo 'build folder   $(BUILD)'
	@echo 'prefix         $(PREFIX)'

help: ## show this list
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 16
	@echo 'Settings: CC, CFLAGS, BUILD, MPI=0, MPI_PACKAGE, MPIRUN, PREFIX, LIBDIR, DESTDIR,'
	@echo '          CUDA=0, CUDA_HOME, SANITIZE=address,undefined, WERROR=1'

clean: ## remove the build folder
	rm -rf $(BUILD)
