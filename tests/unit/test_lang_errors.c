/* A wrong program is refused with its place, its cause and a likely fix. */
#include "lang_testing.h"

TEST(a_message_shows_the_line_and_a_caret)
{
    static const example examples[] = {
        {"a = 1\nb = a + sqr(x)", "line 2: the name 'sqr' is not defined; did you mean 'sqrt'?\n"
                                  "    b = a + sqr(x)\n"
                                  "            ^"},
        {"y = 2 * x + x.T", "\n    y = 2 * x + x.T\n              ^"},
        {"y = 1 + x.sum(axis=2 + 3)", "\n    y = 1 + x.sum(axis=2 + 3)\n              ^"},
        {"\xce\xb8 =\tx[5]", "\n    \xce\xb8 = x[5]\n         ^"},
        {"def f(a):\n    return a + a.T\n\ny = f(x)", "    return a + a.T\n"
                                                      "             ^\n"
                                                      "called from line 4:\n"
                                                      "    y = f(x)\n"
                                                      "        ^"},
        {"y = sum(a for a in [x, x.T])", "\n    y = sum(a for a in [x, x.T])\n        ^"},
    };
    ASSERT_ERRORS(examples);
}

TEST(bad_tokens)
{
    static const example examples[] = {
        {"2x", "a product needs '*'"},
        {"1 + 2i", "written as 2j"},
        {"1__0", "after a number"},
        {"017", "cannot start with 0"},
        {"0b12", "not a number in base 2"},
        {"0x", "not a number in base 16"},
        {"999999999999999999999999999999999999999999", "too large"},
        {"'abc\n'", "string is never closed"},
        {"'''abc\\", "string is never closed"},
        {"a = (1,\n[2,\n3", "line 2: this '[' is never closed"},
        {"1)", "closes nothing"},
        {"a = 1 \xe2\x88\x92 2", "U+2212"},
        {"caf\xe9 = 1", "not valid UTF-8"},
        {"a = $", "unexpected character '$'"},
        {"a = \x1b", "control character 0x1b"},
        {"a = 1\\nb = 2", "backslash must end its line"},
        {"a = 1\n b = 2", "line 2: this line is indented"},
        {"if 1:\n    a = 1\n  b = 2", "line 3: this line's indentation matches no"},
        {"  a = 1\nb = 2", "line 2: this line's indentation matches no"},
        {"if 1:\n\ta = 1\n        b = 2", "mixes tabs and spaces"},
    };
    ASSERT_ERRORS(examples);
}

TEST(bad_grammar)
{
    static const example examples[] = {
        {"a = 1 +", "expected an expression, but found the end of the line"},
        {"a = 1 \\", "ends in the middle of a continued line"},
        {"(*x)", "to make a tuple"},
        {"a = (1 + 2\nb = 3)", "')' to close the '(' of line 1"},
        {"[1 2]", "expected a comma"},
        {"if n = 1: pass", "use '==' to compare"},
        {"if n:\na = 1", "expected an indented block"},
        {"if n:", "expected an indented block"},
        {"if n: pass\nelse if 1: pass", "'elif'"},
        {"a = 1; for i in x: pass", "'for' must start a line"},
        {"// note", "start it with '#'"},
        {"1 if n", "expected 'else'"},
        {"[i for i in x if 1 else 2]", "a filter has no 'else'"},
        {"n + 1 = 2", "can be assigned to"},
        {"f(a) = 2", "cannot assign to a call"},
        {"x.real = 2", "attribute 'real'"},
        {"a, b += 1", "needs one name"},
        {"*a, *b = 1, 2", "only one target"},
        {"a = *x", "a star unpacks only"},
        {"return 1", "'return' is outside a function"},
        {"for i in x:\n def f(): break", "'break' is outside a loop"},
        {"def f(a, a): pass", "two parameters"},
        {"def f(a=1, b): pass", "'b' has no default"},
        {"sum(axis=0, x)", "follows a keyword"},
        {"sum(x, axis=0, axis=1)", "given twice"},
    };
    ASSERT_ERRORS(examples);
}

TEST(unsupported_python_is_named)
{
    static const example examples[] = {
        {"while 1: pass", "'while' is not supported"},
        {"class A: pass", "'class' is not supported"},
        {"try:\n pass", "'try' is not supported"},
        {"def f():\n global n", "'global' is not supported"},
        {"def f(): yield 1", "'yield' is not supported"},
        {"a = {1: 2}", "no dictionaries"},
        {"(a := 1)", "':=' is not supported"},
        {"@jit\ndef f(): pass", "decorators"},
        {"def f(**options): pass", "'**' is not supported"},
        {"sum(x, **n)", "'**' is not supported"},
        {"f'{n}'", "f-strings"},
        {"import os", "cannot import anything but numpy"},
        {"from numpy.linalg import norm", "cannot import anything but numpy"},
        {"print(x)", "'print' is not supported"},
        {"open('data')", "cannot open files"},
        {"np.linalg.norm(x)", "'np.linalg' is not supported"},
        {"x > 0 && x < 1", "use '&' on arrays"},
        {"x > 0 ? 1 : 2", "use where("},
    };
    ASSERT_ERRORS(examples);
}

TEST(mistakes_while_planning)
{
    static const example examples[] = {
        {"weight = 1; wieght", "did you mean 'weight'?"},
        {"X", "did you mean 'x'?"},
        {"true", "did you mean 'True'?"},
        {"q", "pass it as an input"},
        {"np.maximun(x, 0)", "did you mean 'maximum'?"},
        {"[i for i in range(2)]; i", "'i' is not defined"},
        {"def f():\n n += 1\nf()", "local name 'n' is read before"},
        {"pi += 1", "'pi' is a built-in here"},
        {"def f(a): pass\nf()", "missing the argument 'a'"},
        {"def f(a): pass\nf(1, 2)", "at most 1 positional argument, but got 2"},
        {"def f(a): pass\nf(1, a=2)", "two values for 'a'"},
        {"def f(scale): pass\nf(scael=2)", "did you mean 'scale'?"},
        {"x(0)", "cannot be called"},
        {"a, b = 1, 2, 3", "cannot unpack 3 values into 2 targets"},
        {"a, b, *c = [1]", "into at least 2 targets"},
        {"for i in 3: pass", "use range()"},
        {"range(1, 2, 0)", "cannot be 0"},
        {"range(1.5)", "must be an integer"},
        {"range()", "at least 1 argument"},
        {"zip(x, strict=True)", "keyword 'strict'"},
        {"2 * range(3)", "use arange()"},
        {"len(1)", "not an int"},
        {"sum((r for r in x), axis=0)", "keyword 'axis'"},
        {"[1].append(2)", "has no name"},
        {"a = [1]; a.sort()", "only methods"},
        {"g = (list(g) for i in [1]); list(g)", "reads from itself"},
        {"if x > 0: pass", "where()"},
        {"0 < x < 1", "(a < b) & (b < c)"},
    };
    ASSERT_ERRORS(examples);
}

TEST(a_change_to_a_parameter_is_not_lost_silently)
{
    static const example examples[] = {
        {"def f(a):\n a += 1\nf(x)", "line 2: f() assigns into its parameter 'a'"},
        {"def f(a):\n a[0] = 1\n return\nf([0])", "assigns into its parameter 'a'"},
        {"def f(a): a.append(1)\nf([])", "assigns into its parameter 'a'"},
    };
    ASSERT_ERRORS(examples);
}

TEST(a_change_to_a_part_is_not_lost_silently)
{
    static const example examples[] = {
        {"for r in x:\n r /= sum(r)\nx", "line 2: this changes 'r' and not the value"},
        {"for r in x:\n r -= 1\n s = sum(r)\n r /= s\nx", "line 4: this changes 'r'"},
        {"for k, r in enumerate(x):\n for j in range(3): r[j] = k\nx", "this changes 'r'"},
        {"for r in x:\n for j in range(3): r[j] = r[j - 1] * 2\nx", "this changes 'r'"},
        {"def f(u):\n b = u.transpose()\n b *= 2\n return u\nf(x)", "this changes 'b'"},
        {"def f(u):\n a, b = u[0], u.ravel()\n b *= 2\n return u\nf(x)", "this changes 'b'"},
        {"x[:, [0, 1]][0] = 9", "picks a copy"},
        {"a = [[], []]\nfor r in a: r.append(1)\na", "this changes 'r'"},
        {"def f(u):\n w = u[1:]\n w[0] = 7\n return u\nf(x)", "line 3: this changes 'w'"},
    };
    ASSERT_ERRORS(examples);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_shows_the_line_and_a_caret),
        cmocka_unit_test(bad_tokens),
        cmocka_unit_test(bad_grammar),
        cmocka_unit_test(unsupported_python_is_named),
        cmocka_unit_test(mistakes_while_planning),
        cmocka_unit_test(a_change_to_a_parameter_is_not_lost_silently),
        cmocka_unit_test(a_change_to_a_part_is_not_lost_silently),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
