/* cmocka, with the headers that it needs first. */
#ifndef WEFT_TESTS_TESTING_H
#define WEFT_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* The stack that a thread needs. AddressSanitizer puts guard zones around every local. */
#ifdef __SANITIZE_ADDRESS__
enum { STACK_BYTES = 2048 << 10 };
#else
enum { STACK_BYTES = 512 << 10 };
#endif

#define TEST(name) static void name(__attribute__((unused)) void **state)

#endif
