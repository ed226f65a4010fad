/* Fuzzes programs, from their text to their run. */
#include <stdlib.h>
#include <string.h>
#include <weft/lattice.h>

#include "fuzz.h"

#define SHAPE(...)                                                                                 \
    RANK(__VA_ARGS__), (const int64_t[])                                                           \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }
#define RANK(...) (int)(sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t))

static const weft_field *field_of(weft_tensor *tensor)
{
    weft_field *field = weft_field_from_tensor(fuzz_context(), tensor, 2);
    weft_tensor_release(tensor);
    REQUIRE(field);
    return field;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static weft_argument inputs[10];
    if (!inputs->name) {
        inputs[0] = WEFT_IN("x", fuzz_tensor(WEFT_F32, SHAPE(2, 3)));
        inputs[1] = WEFT_IN("v", fuzz_tensor(WEFT_F64, SHAPE(4)));
        inputs[2] = WEFT_IN("n", fuzz_tensor(WEFT_I8, SHAPE(2, 3)));
        inputs[3] = WEFT_IN("b", fuzz_tensor(WEFT_BOOL, SHAPE(2, 3)));
        inputs[4] = WEFT_IN("z", fuzz_tensor(WEFT_C64, SHAPE(2, 3)));
        inputs[5] = WEFT_IN("pool", fuzz_tensor(WEFT_I32, SHAPE(1 << 14)));
        inputs[6] = WEFT_FIELD_IN("f", field_of(fuzz_tensor(WEFT_F64, SHAPE(4, 6))));
        inputs[7] = WEFT_FIELD_IN("U", field_of(fuzz_tensor(WEFT_C64, SHAPE(4, 6, 2, 2))));
        inputs[8] = WEFT_INT("k", 2);
        inputs[9] = WEFT_REAL("s", 1.5);
    }
    char *program = strndup((const char *)data, size);
    fuzz_program(program, inputs, sizeof inputs / sizeof *inputs);
    free(program);
    return 0;
}
