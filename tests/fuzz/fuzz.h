/* What the fuzzers share. Each aborts where Weft breaks a promise, so libFuzzer keeps the input. */
#ifndef WEFT_TESTS_FUZZ_H
#define WEFT_TESTS_FUZZ_H

#include <weft/weft.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_stop(#condition))
_Noreturn void fuzz_stop(const char *reason);

/* A CPU with no compiler, so that kernels are generated, and run as tapes. */
weft_context *fuzz_context(void);
/* The latest failure must blame the input or its size, and say why. */
void fuzz_require_refusal(void);

/* Plans and explains a program, and runs it if that is cheap. */
void fuzz_program(const char *program, const weft_argument *inputs, size_t count);
/* A tensor of small numbers of both signs, which the caller releases. */
weft_tensor *fuzz_tensor(weft_type type, int rank, const int64_t *shape);

/* The path of a file in memory that holds the data, until the next call. */
const char *fuzz_file(const uint8_t *data, size_t size);

#endif
