# Short names for the usual CMake commands. Each target sets up what it needs (scripts/setup.sh).
#
#   make build      the program and both libraries, in BUILD
#   make run        check a bundled scene
#   make test       all the tests, on every instruction set that this processor has
#   make test-arm   the tests of vector code on NEON, under emulation
#   make lint       format, static analysis, layering and exports; CHECKS="format floors" picks some
#   make bench      carom beside its peers; BENCH="--verbose koala" passes arguments
#   make clean
#
# OPTIONS passes more to CMake, which remembers them, as in OPTIONS=-DCAROM_SANITIZE=address,undefined.

BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CAROM_PEER_PREFIX ?= $(abspath $(BUILD))/peers

setup = @scripts/setup.sh
configure = cmake -S . --log-level=WARNING $(OPTIONS) -B
compile = cmake --build $(1) --parallel $(JOBS)
check = cd $(1) && ctest --parallel $(JOBS) --output-on-failure --no-tests=error

arm_libraries = $(abspath $(BUILD))/arm-libraries
for_arm = -DCMAKE_TOOLCHAIN_FILE=$(CURDIR)/cmake/aarch64.cmake \
          -DCAROM_ARM_LIBRARIES=$(arm_libraries) -DCAROM_PROGRAM=OFF -DCAROM_TESTS=ON

MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: build run test test-arm lint bench clean

build:
	$(setup) build
	$(configure) $(BUILD) -DCAROM_TESTS=OFF -DCAROM_BENCH=OFF
	$(call compile,$(BUILD))

# Status 1 means that a collision was found, which is an answer and not a failure.
run: build
	$(BUILD)/carom check examples/scenes/workcell.json --clearance 0.05 || [ $$? -eq 1 ]

test:
	$(setup) test
	$(configure) $(BUILD) -DCAROM_TESTS=ON -DCAROM_BENCH=OFF
	$(call compile,$(BUILD))
	$(call check,$(BUILD))

# Emulation is slow, so the long tests of code without vectors are left out.
test-arm:
	$(setup) arm $(arm_libraries)
	$(configure) $(BUILD)/arm $(for_arm)
	$(call compile,$(BUILD)/arm)
	$(call check,$(BUILD)/arm) --exclude-regex '\.plain|_hull|^fit_|_volumes'

lint: build
	$(setup) lint $(BUILD)/lint/python
	$(setup) arm $(arm_libraries)
	$(configure) $(BUILD)/lint/native -DCAROM_TESTS=ON -DCAROM_BENCH=ON
	$(configure) $(BUILD)/lint/arm $(for_arm)
	JOBS=$(JOBS) scripts/lint.sh $(BUILD) $(CHECKS)

bench:
	$(setup) bench $(CAROM_PEER_PREFIX)
	$(configure) $(BUILD) -DCAROM_BENCH=ON -DCAROM_PEER_PREFIX=$(CAROM_PEER_PREFIX)
	$(call compile,$(BUILD)) --target carom_bench
	$(BUILD)/bench/carom_bench $(BENCH)

clean:
	rm -rf $(BUILD)
