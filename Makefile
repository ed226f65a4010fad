# The everyday commands, in front of CMake. docs/development.md describes each.

BUILD ?= build
VENV ?= .venv
JOBS ?= $(shell nproc)
DEVICE ?= cpu
SAMPLE ?= 1
FUZZERS ?= language einsum npy gauge cache header
FUZZ_SECONDS ?= 300
DPCPP ?= .dpcpp
MAKEFLAGS += --no-print-directory

export VIRTUAL_ENV = $(abspath $(VENV))
PYTHON = $(VENV)/bin/python
WITH_PYTHON = -DWEFT_PYTHON=ON -DPython_EXECUTABLE="$(abspath $(PYTHON))"
SETUP = scripts/setup.sh "$(VENV)"

# $(call build,FOLDER,OPTIONS,BUILD_OPTIONS)
define build
@command -v cmake >/dev/null || { echo "CMake is missing: 'make setup' installs it." >&2; exit 1; }
@cmake -S . -B $(1) --log-level=NOTICE $(2) $(CMAKE_FLAGS)
@cmake --build $(1) --parallel $(JOBS) $(3)
endef

# Tests keep their kernels out of the user's cache, and their idle threads off the cores.
TESTING = WEFT_CACHE_DIR="$(abspath $(BUILD))/kernel-cache" OMP_WAIT_POLICY=passive
PYTEST = $(PYTHON) -m pytest -q --numprocesses $(JOBS) $(PYTEST_FLAGS)
# A sampled run keeps the point functions' tests that differ most between devices.
POINT_TESTS = tests/command/test_point_functions.py tests/command/test_point_sources.py \
    $(if $(filter 1,$(SAMPLE)),,-k "directly or any_size or real_points or as_pointers or the_file or sixteen or habits_of_c")

# $(call ctest,FOLDER,OPTIONS). CTest does not show what a passing program skipped.
define ctest
$(TESTING) ctest --test-dir $(1) --output-on-failure --no-tests=error --parallel $(JOBS) $(2)
@sed -n '/^skipped: /p' $(1)/Testing/Temporary/LastTest.log | sort -u
endef

.PHONY: all setup demo test test-install sanitize sanitize-threads fuzz compile-cuda test-emulated test-opencl sycl test-sycl lint bench clean
.NOTPARALLEL:

all:
	$(call build,$(BUILD))

setup:
	@$(SETUP) build test install opencl lint eigen
	@echo "Everything is installed."

demo:
	@$(SETUP) build
	$(call build,$(BUILD))
	@$(BUILD)/examples/demo

test:
	@$(SETUP) build test
	$(call build,$(BUILD),-DWEFT_TESTS=ON $(WITH_PYTHON))
	$(call ctest,$(BUILD))
	$(TESTING) WEFT_BUILD=$(BUILD) $(PYTEST)

# One at a time, so that each build finds the first one's objects in the compiler's cache.
test-install:
	@$(SETUP) build test install
	$(PYTHON) -m pytest -q $(PYTEST_FLAGS) tests/install

# Python is not built with the sanitizer, so its runtime must be loaded first, with the C++ library
# whose exceptions it intercepts, and Python's own leaks ignored. A report ends the process, so
# pytest must not be holding it back. OpenCL drivers leak or refuse the sanitizer, so the loader is
# sent to a folder that names none.
sanitize: export OCL_ICD_VENDORS = $(abspath $(BUILD))-sanitize
sanitize:
	@$(SETUP) build test
	$(call build,$(BUILD)-sanitize,-DWEFT_TESTS=ON -DWEFT_SANITIZE=ON $(WITH_PYTHON))
	$(call ctest,$(BUILD)-sanitize)
	$(TESTING) WEFT_BUILD=$(BUILD)-sanitize ASAN_OPTIONS=detect_leaks=0 \
	    LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) libstdc++.so.6" $(PYTEST) --capture=sys

# gcc's OpenMP hides its synchronisation from ThreadSanitizer, and LLVM's reports it.
sanitize-threads: export OCL_ICD_VENDORS = $(abspath $(BUILD))-threads
sanitize-threads: export TSAN_OPTIONS = ignore_noninstrumented_modules=1 die_after_fork=0
sanitize-threads:
	@$(SETUP) build test clang
	$(call build,$(BUILD)-threads,-DCMAKE_C_COMPILER=clang -DWEFT_TESTS=ON -DWEFT_SANITIZE_THREADS=ON,--target threaded_tests)
	$(call ctest,$(BUILD)-threads,--label-regex threads)

fuzz:
	@$(SETUP) build test clang
	$(call build,$(BUILD)-fuzz,-DCMAKE_C_COMPILER=clang -DWEFT_SANITIZE=ON -DWEFT_FUZZ=ON,--target fuzzers)
	@$(PYTHON) -m tests.fuzz.seeds "$(BUILD)-fuzz/corpus"
	@scripts/fuzz.sh "$(BUILD)-fuzz" $(FUZZ_SECONDS) $(FUZZERS)

compile-cuda:
	@$(SETUP) build test
	$(call build,$(BUILD))
	$(TESTING) WEFT_BUILD=$(BUILD) $(PYTEST) tests/oracle --target sm_90

test-emulated:
	@$(SETUP) build test
	$(call build,$(BUILD),-DWEFT_TESTS=ON)
	@scripts/emulate.sh "$(BUILD)"

test-opencl:
	@$(SETUP) build test opencl
	$(call build,$(BUILD),-DWEFT_TESTS=ON)
	$(call ctest,$(BUILD),--build-config opencl --tests-regex '^opencl_')
	$(TESTING) WEFT_BUILD=$(BUILD) WEFT_DEVICE=opencl $(PYTEST) $(POINT_TESTS)
	$(TESTING) WEFT_BUILD=$(BUILD) $(PYTEST) tests/oracle --device opencl --against-cpu \
	    --sample $(SAMPLE)

sycl:
	@$(MAKE) test-sycl SAMPLE=30

test-sycl:
	@$(SETUP) build test sycl
	@scripts/dpcpp.sh "$(DPCPP)"
	$(call build,$(BUILD),-DWEFT_TESTS=ON $(WITH_PYTHON) -DWEFT_DPCPP="$(abspath $(DPCPP))")
	$(call ctest,$(BUILD),--build-config sycl --tests-regex '^sycl_')
	$(TESTING) WEFT_BUILD=$(BUILD) $(PYTEST) tests/sycl tests/interface/test_frozen.py -k sycl
	$(TESTING) WEFT_BUILD=$(BUILD) WEFT_DEVICE=sycl $(PYTEST) $(POINT_TESTS)
	$(TESTING) WEFT_BUILD=$(BUILD) $(PYTEST) tests/oracle --device sycl --against-cpu \
	    --sample $(SAMPLE)
	$(TESTING) WEFT_BUILD=$(BUILD) $(PYTEST) tests/oracle --device sycl:native --sample $(SAMPLE)

lint:
	@$(SETUP) build test opencl lint
	$(call build,$(BUILD),-DWEFT_TESTS=ON -DWEFT_WERROR=ON)
	@scripts/lint.sh "$(BUILD)" "$(VENV)"

bench:
	@$(SETUP) build $(if $(filter cpu,$(DEVICE)),eigen) peers-$(subst :,-,$(DEVICE))
	$(call build,$(BUILD),$(if $(filter cpu,$(DEVICE)),-DWEFT_BENCH_EIGEN=ON))
	@$(PYTHON) -m bench --build $(BUILD) --device $(DEVICE) $(BENCH_FLAGS) $(WORKLOADS)

clean:
	rm -rf "$(BUILD)" "$(BUILD)-sanitize" "$(BUILD)-threads" "$(BUILD)-fuzz" "$(BUILD)-arm64"
