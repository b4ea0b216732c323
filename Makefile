# Short names for the usual CMake commands. Each target sets up what it needs (scripts/setup.sh)
# and nothing optional. `scripts/setup.sh optional` adds Draco and meshoptimizer, for compressed
# glTF, and Chromium and a locale, without which a few tests are skipped.
#
#   make build            the program and the libraries, in BUILD
#   make run              check a bundled scene, then bowl and write the replay to BUILD
#   make wheel            a manylinux wheel, in BUILD/wheel
#   make test             the library on each instruction set at hand, the program and the package
#   make test-all         all that CI runs (.ci/run), and the slow rest
#   make test-setup       only install what `make test` needs, as for the presets of CMake
#   make test-packaging   each way to install the library, the program and the package
#   make test-sanitized   all of `make test`, under ASan and UBSan
#   make test-threads     the threaded paths under ThreadSanitizer
#   make test-clang       the library and the program, built by Clang
#   make test-arm         the tests of vector code on NEON, under emulation
#   make test-windows     the DLL from MinGW, with the saved files and the examples under Wine
#   make fuzz             each reader and the constructors, under libFuzzer for FUZZ_SECONDS
#   make coverage         the lines of src/ that `make test` runs
#   make lint             format, static analysis, layering and exports; CHECKS="format" picks some
#   make bench            carom beside its peers; BENCH="--verbose koala" passes arguments
#   make bench-planning   a robot's configurations, edges and plans
#   make bench-python     the same for the package
#   make clean
#
# OPTIONS passes more to CMake, which remembers them, as in OPTIONS=-DCAROM_WERROR=ON.
# CTEST="-R sim_" picks among the tests of `test` and `test-sanitized`, and PYTEST="-k wheel" among
# those of `test-packaging`.

BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
VENV ?= $(abspath $(BUILD))/venv
FUZZ_SECONDS ?= 300
CAROM_PEER_PREFIX ?= $(abspath $(BUILD))/peers

setup = @scripts/setup.sh
configure = cmake -S . --log-level=WARNING $(OPTIONS) -B
compile = cmake --build $(1) --parallel $(JOBS)
check = cd $(1) && ctest --parallel $(JOBS) --output-on-failure --no-tests=error
with_python = -DCAROM_PYTHON=ON -DPython_EXECUTABLE=$(VENV)/bin/python
by_clang = -DCMAKE_C_COMPILER=clang -DCAROM_TESTS=ON -DPython_EXECUTABLE=$(VENV)/bin/python

arm_libraries = $(abspath $(BUILD))/arm-libraries
for_arm = -DCMAKE_TOOLCHAIN_FILE=$(CURDIR)/cmake/aarch64.cmake \
          -DCAROM_ARM_LIBRARIES=$(arm_libraries) -DCAROM_PROGRAM=OFF -DCAROM_TESTS=ON

wheels = $(abspath $(BUILD))/wheel

# Without NDEBUG, so assertions run too.
checked = -DCMAKE_BUILD_TYPE=RelWithDebInfo -DCMAKE_C_FLAGS_RELWITHDEBINFO='-O1 -g'

MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: build run wheel test test-all test-setup test-packaging test-sanitized test-threads \
        test-clang test-arm test-windows fuzz coverage lint bench bench-planning bench-python clean

build:
	$(setup) build
	$(configure) $(BUILD) -DCAROM_TESTS=OFF -DCAROM_BENCH=OFF -DCAROM_PYTHON=OFF
	$(call compile,$(BUILD))

# Status 1 means that a collision was found, which is an answer and not a failure.
run: build
	$(BUILD)/carom check examples/scenes/workcell.json --clearance 0.05 || [ $$? -eq 1 ]
	$(BUILD)/carom simulate examples/scenes/bowling.json -o $(BUILD)/bowling.html

# auditwheel copies Draco and meshoptimizer into the wheel, so their licences must go in too.
wheel:
	$(setup) wheel $(VENV)
	rm -rf $(wheels)
	mkdir -p $(wheels)/licenses
	cp /usr/share/doc/libdraco-dev/copyright $(wheels)/licenses/draco
	cp /usr/share/doc/libmeshoptimizer-dev/copyright $(wheels)/licenses/meshoptimizer
	cp /usr/share/common-licenses/Apache-2.0 $(wheels)/licenses
	$(VENV)/bin/python -m build --wheel --outdir $(wheels)/plain \
	    -Ccmake.define.CAROM_LICENSES=$(wheels)/licenses
	PATH="$(VENV)/bin:$$PATH" auditwheel repair --wheel-dir $(wheels) $(wheels)/plain/*.whl

test-setup:
	$(setup) test $(VENV)

test: test-setup
	$(configure) $(BUILD) -DCAROM_TESTS=ON -DCAROM_BENCH=OFF $(with_python)
	$(call compile,$(BUILD))
	$(call check,$(BUILD)) $(CTEST)

test-all:
	BUILD=$(BUILD) .ci/run --all

test-packaging:
	$(setup) packaging $(VENV)
	PATH="$$PATH:$(abspath $(BUILD))/free-threaded/bin" \
	    $(VENV)/bin/python -B -m pytest -q -p no:cacheprovider tests/packaging $(PYTEST)

test-sanitized:
	$(MAKE) test BUILD=$(BUILD)/sanitized VENV=$(VENV) \
	    OPTIONS="$(OPTIONS) $(checked) -DCAROM_SANITIZE=address,undefined"

test-threads:
	$(setup) c-tests
	$(configure) $(BUILD)/threads $(checked) -DCAROM_SANITIZE=thread -DCAROM_PROGRAM=OFF -DCAROM_TESTS=ON
	$(call compile,$(BUILD)/threads) --target test_threads_races test_base_context
	$(call check,$(BUILD)/threads) --tests-regex '^threads_|^base_context'

test-clang:
	$(setup) clang $(VENV)
	$(configure) $(BUILD)/clang $(by_clang)
	$(call compile,$(BUILD)/clang)
	$(call check,$(BUILD)/clang)

# Emulation is slow, so the long tests of code without vectors are left out.
test-arm:
	$(setup) arm $(arm_libraries)
	$(configure) $(BUILD)/arm $(for_arm)
	$(call compile,$(BUILD)/arm)
	$(call check,$(BUILD)/arm) --exclude-regex '\.plain|_hull|^fit_boxes|_volumes|_polygons|^starve|^threads'

test-windows: export WINEPREFIX = $(abspath $(BUILD))/windows/wine
test-windows: export WINEDEBUG = -all
test-windows:
	$(setup) windows
	$(configure) $(BUILD)/windows -DCMAKE_TOOLCHAIN_FILE=$(CURDIR)/cmake/mingw.cmake \
	    -DCAROM_PROGRAM=OFF -DCAROM_TESTS=ON
	$(call compile,$(BUILD)/windows)
	wineboot --init >/dev/null 2>&1
	$(call check,$(BUILD)/windows)

fuzz:
	$(setup) fuzz $(VENV)
	$(configure) $(BUILD)/fuzz $(by_clang) $(checked) -DCAROM_FUZZ=ON \
	    -DCAROM_FUZZ_SECONDS=$(FUZZ_SECONDS) -DCAROM_SANITIZE=address,undefined,fuzzer-no-link
	$(call compile,$(BUILD)/fuzz) --target fuzz

coverage:
	$(setup) coverage $(VENV)
	$(MAKE) test BUILD=$(BUILD)/coverage VENV=$(VENV) OPTIONS="$(OPTIONS) -DCMAKE_BUILD_TYPE=RelWithDebInfo \
	    -DCMAKE_C_FLAGS_RELWITHDEBINFO='-O1 --coverage'"
	$(VENV)/bin/gcovr $(BUILD)/coverage/src --filter src/ --merge-lines --fail-under-line 90 \
	    --merge-mode-functions merge-use-line-min --gcov-ignore-parse-errors all

lint: build
	$(setup) lint $(VENV)
	$(setup) arm $(arm_libraries)
	$(configure) $(BUILD)/lint/native -DCAROM_TESTS=ON -DCAROM_BENCH=ON $(with_python)
	$(configure) $(BUILD)/lint/arm $(for_arm)
	JOBS=$(JOBS) VENV=$(VENV) scripts/lint.sh $(BUILD) $(CHECKS)

bench:
	$(setup) bench $(CAROM_PEER_PREFIX)
	$(configure) $(BUILD) -DCAROM_BENCH=ON -DCAROM_PEER_PREFIX=$(CAROM_PEER_PREFIX)
	$(call compile,$(BUILD)) --target carom_bench
	$(BUILD)/bench/carom_bench $(BENCH)

bench-planning:
	$(setup) build
	$(configure) $(BUILD) -DCAROM_BENCH=ON -DCAROM_PEER_PREFIX=$(CAROM_PEER_PREFIX)
	$(call compile,$(BUILD)) --target carom_bench_planning
	$(BUILD)/bench/carom_bench_planning

bench-python:
	$(setup) bench-python $(VENV)
	$(configure) $(BUILD) $(with_python)
	$(call compile,$(BUILD)) --target carom_python
	PYTHONPATH=$(BUILD)/python:examples $(VENV)/bin/python -B bench/python.py $(BENCH)

clean:
	rm -rf $(BUILD)
