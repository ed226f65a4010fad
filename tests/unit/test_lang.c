/* Programs mean what they mean in Python. */
#include "lang_testing.h"

TEST(literals)
{
    static const example examples[] = {
        {"0, 00, 1_000, 0xFf, 0o17, 0b1_01, 0x_1", "(0, 0, 1000, 255, 15, 5, 1)"},
        {"1., .5, 1e3, 2.5E-1, 1_0.2_5e+0_1, 007.0", "(1f, 0.5f, 1000f, 0.25f, 102.5f, 7f)"},
        {"0.1, 5e-324", "(0.10000000000000001f, 4.9406564584124654e-324f)"},
        {"1e999, 1e-99999999999999999999", "(inff, 0f)"},
        {"2j, 1 + 1.5J, 1e2j", "(0+2j, 1+1.5j, 0+100j)"},
        {"-9223372036854775808, 18446744073709551615 >> 60", "(-9223372036854775808, 15)"},
        {"s = 'a' \"b\" '''c'd''' r'\\n' '\\'\\q'", "s = 'abc'd\\n'\\q'"},
        {"(), (1), (1,), [], [1, [2],], None, ...",
         "((), 1, (1), [], [1, [2]], None, an ellipsis)"},
    };
    ASSERT_RESULTS(examples);
}

TEST(precedence)
{
    static const example examples[] = {
        {"1 + 2 * 3, (1 + 2) * 3, 10 - 3 - 2, 2 * 3 % 4, 7 // 2 * 2", "(7, 9, 5, 2, 6)"},
        {"-2 ** 2, 2 ** -1, 2 ** 3 ** 2, -2 ** -2 * 4, ~1 + 1, --1", "(-4, 0.5f, 512, -1f, -1, 1)"},
        {"1 << 2 + 1, 6 & 3 << 1, 1 | 6 ^ 3 & 2, 2 * 3 + 4 << 1 | 1", "(8, 6, 5, 21)"},
        {"1 | 2 == 3, not 1 == 2, not 0 and 0, 1 or 0 and 0", "(True, True, 0, 1)"},
        {"1 if 0 else 2 if 0 else 3, 1 + 1 if 0 or 1 else 5", "(3, 2)"},
        {"(lambda: 1 if 0 else 2)()", "2"},
        {"1 < 2 < 3, 1 < 3 < 2, 3 > 2 == 2, 2 < 1 < missing", "(True, False, True, False)"},
        {"0 and missing, 2 or missing, [] or 5, 1 if 1 else missing", "(0, 2, 5, 1)"},
        {"2 in [1, 2], 2 not in (1, 2), 5 in range(5), 'a' in 'ba'", "(True, False, False, True)"},
        {"x is None, x is not None, None is None, 1 is True", "(False, True, True, False)"},
    };
    ASSERT_RESULTS(examples);
}

TEST(the_result_is_the_last_expression_or_name)
{
    static const example examples[] = {
        {"a = 1; b = 2", "b = 2"},
        {"a = 1; a + 1", "2"},
        {"a = b = 3", "b = 3"},
        {"a = 1\nfor i in range(3): pass\ndef f(): b = 2\n'note'", "a = 1"},
        {"a = 1\ndef f(): b = 2\nf()", "None"},
        {"a = [1]; b = 2; a[0] = 5", "a = [5]"},
        {"if n > 3:\n  1\nelse:\n  2", "1"},
        {"", ""},
        {"# nothing\n\n", ""},
    };
    ASSERT_RESULTS(examples);
}

TEST(assignment)
{
    static const example examples[] = {
        {"a, b = 1, 2; a, b = b, a; a, b", "(2, 1)"},
        {"a, *b, c = range(5); [d, (e, *f)] = 1, [2]; a, b, c, d, e, f",
         "(0, [1, 2, 3], 4, 1, 2, [])"},
        {"a, b = x; b", "a float32 array of shape (3,)"},
        {"[*range(2), 5, *(6, 7)]", "[0, 1, 5, 6, 7]"},
        {"a = 7; a += 1; a *= 3; a //= 5; a **= 2; a <<= 1; a %= 20; a |= 1", "a = 13"},
        {"a = [[1, 2], [3, 4]]; a[1][0] += 5; a[0][-1] = 0", "a = [[1, 0], [8, 4]]"},
        {"a = [0, 0]; i, a[i] = 1, 9; a", "[0, 9]"},
        {"a: float = 2", "a = 2"},
        {"x += 1", "x = a float32 array of shape (2, 3)"},
    };
    ASSERT_RESULTS(examples);
}

TEST(values_are_immutable)
{
    static const example examples[] = {
        {"a = [1, 2]; b = a; b[0] = 5; a, b", "([1, 2], [5, 2])"},
        {"a = []; a.append(1); b = a; a.append(2); b.append(3); a, b", "([1, 2], [1, 3])"},
        {"a = [[], []]; a[1].append(2); a[0].extend(range(2)); a += (7,)", "a = [[0, 1], [2], 7]"},
        {"a = []\ndef note(v): a.append(v)\nnote(1); note(2)", "a = [1, 2]"},
        {"def f(a):\n a[0] = 5\n return a\nb = [1]\nf(b), b", "([5], [1])"},
        {"def f(k): k += 1\nf(1), 2", "(None, 2)"},
        {"a = [0, 0]; a[0] = 1; b = a; a[1] = a[0] + 1; a, b", "([1, 2], [1, 0])"},
        {"a = [0, 0]; a[0] = 1; a[1] = a; a[0] = 2", "a = [2, [1, 0]]"},
        {"a = [1, 2]; a[0] = 3\nfor v in a: a[1] = v + 1\na", "[3, 3]"},
        {"a = [[1], [2]]; b = []\nfor r in a: r[0] += 1; r *= 2; b += r\na, b",
         "([[1], [2]], [2, 2, 3, 3])"},
        {"def f(a):\n p, t = a[0:], []\n q = a[:]\n for k in [1]: t += q; q *= 2\n return "
         "t\nf([4])",
         "[4]"},
        {"for v in x[0]: v += 1\n2", "2"},
        {"a = [1]; b = a[:]; b[0] = 2; a", "[1]"},
    };
    ASSERT_RESULTS(examples);
}

TEST(loops_and_branches)
{
    static const example examples[] = {
        {"s = 0\nfor i in range(10):\n if i == 2: continue\n elif i == 5: break\n else: s += i",
         "s = 8"},
        {"for i in range(n): pass\ni", "3"},
        {"for i in []: s = 1\nelse: s = 2", "s = 2"},
        {"for i in 1, 2:\n s = i\n break\nelse: s = 0", "s = 1"},
        {"s = []\nfor i, (a, b) in enumerate(zip([1, 2], (3, 4, 5)), 1): s.append(i * a + b)",
         "s = [4, 8]"},
        {"def f():\n for i in range(9):\n  for j in range(i):\n   if j == 2: return i\nf()", "3"},
    };
    ASSERT_RESULTS(examples);
}

TEST(functions_and_scopes)
{
    static const example examples[] = {
        {"def f(a, b=2, c=3): return a, b, c\nf(1), f(1, c=5), f(b=0, a=4), f(*[7, 8])",
         "((1, 2, 3), (1, 2, 5), (4, 0, 3), (7, 8, 3))"},
        {"def f(a, *b, c=1): return a, b, c\nf(1), f(1, 2, 3, c=4)",
         "((1, (), 1), (1, (2, 3), 4))"},
        {"def f(a: int, *, b: float = 1) -> int:\n '''Adds.'''\n return a + b\nf(1, b=2)", "3"},
        {"k = 1\ndef f(a=k): return a, k\nk = 2\nf()", "(1, 2)"},
        {"def add(a):\n def to(b): return a + b\n return to\nadd(1)(2), add(5)(2)", "(3, 7)"},
        {"[f() for f in [lambda: i for i in range(2)]]", "[1, 1]"},
        {"[f() for f in [lambda i=i: i for i in range(2)]]", "[0, 1]"},
        {"a = 1\ndef f():\n a = 2\n return a\nf(), a", "(2, 1)"},
        {"def f(k): return k * f(k - 1) if k else 1\nf(10)", "3628800"},
        {"def f(): return g()\ndef g(): return 1\nf()", "1"},
    };
    ASSERT_RESULTS(examples);
}

TEST(comprehensions_and_generators)
{
    static const example examples[] = {
        {"[(i, j) for i in range(4) if i % 2 for j in range(i) if j != 1 if 1]",
         "[(1, 0), (3, 0), (3, 2)]"},
        {"i = [5, 6]; [i for i in i], i", "([5, 6], [5, 6])"},
        {"[[i * j for j in range(2)] for i in range(1, 3)]", "[[0, 1], [0, 2]]"},
        {"sum(i * i for i in range(4)), sum((i for i in [1]), 5), sum(i for i in [])",
         "(14, 6, 0)"},
        {"sum(row for row in x)", "a float32 array of shape (3,)"},
        {"sum([row for row in x])", "a float32 array of shape ()"},
        {"k = 1; g = (k * i for i in range(3)); k = 2; list(g), list(g)", "([0, 2, 4], [])"},
        {"g = (1 // i for i in [1, 0])\nfor v in g: break\nv", "1"},
    };
    ASSERT_RESULTS(examples);
}

TEST(pythons_builtins)
{
    static const example examples[] = {
        {"list(range(5, 0, -2)), list(range(2, 2)), list(range(1, 8, 3)), list(range(3, 1))",
         "([5, 3, 1], [], [1, 4, 7], [])"},
        {"len(x), len(x.shape), len(range(7)), range(2, 9)[-1]", "(2, 2, 7, 8)"},
        {"tuple(reversed([1, 2])), list(zip()), list(zip(*[(1, 2), (3, 4)])), tuple()",
         "((2, 1), [], [(1, 3), (2, 4)], ())"},
        {"list(enumerate([7], start=2)), [1, 2, 3][slice(2)]", "([(2, 7)], [1, 2])"},
        {"x[:, ::2].shape, x[..., None].shape, x[1:, -1].shape, x[*[0, 1]].shape, x[:,].shape",
         "((2, 2), (2, 3, 1), (1), (), (2, 3))"},
        {"max([2, 3]), np.abs(-n), float('-Inf'), zeros(np.max([n, 2]) - np.sum([1, 2])).shape",
         "(3, an int64 array of shape (), -inff, (1))"},
    };
    ASSERT_RESULTS(examples);
}

TEST(a_users_name_hides_a_builtin)
{
    static const example examples[] = {
        {"e = 2; e, np.e > 2.7, numpy.e < 2.8", "(2, True, True)"},
        {"sum = 1; len = 2; sum + len, np.sum(x, 0).shape", "(3, (3))"},
        {"a = pi > 3; pi = 0; a", "True"},
        {"import numpy as np\nimport numpy as xp\nxp.pi == np.pi", "True"},
        {"from numpy import *\nfrom numpy import (pi as p, e,)\np == pi", "True"},
    };
    ASSERT_RESULTS(examples);
}

TEST(text_as_people_save_it)
{
    static const example examples[] = {
        {"\xef\xbb\xbf"
         "if 1:\r\n\ta = 1\r\n\r\n\tb = a + \\\r\n 1\r\n",
         "b = 2"},
        {"if 1:\r  a = 1\ra + 1", "2"},
        {"\n    a = 1\n# note\n    if a:\n        a = 2\n      # note\n    a + 1\n  ", "3"},
        {"a = (1 +  # note\n2) * [\n\n  3,\n][0];", "a = 9"},
        {"\"\"\"A docstring\n  with 'quotes' and # signs\n\"\"\"\na = 1", "a = 1"},
        {"\xce\xb8 = 2 # \xff\n\xce\xb8 * 2", "4"},
    };
    ASSERT_RESULTS(examples);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(literals),
        cmocka_unit_test(precedence),
        cmocka_unit_test(the_result_is_the_last_expression_or_name),
        cmocka_unit_test(assignment),
        cmocka_unit_test(values_are_immutable),
        cmocka_unit_test(loops_and_branches),
        cmocka_unit_test(functions_and_scopes),
        cmocka_unit_test(comprehensions_and_generators),
        cmocka_unit_test(pythons_builtins),
        cmocka_unit_test(a_users_name_hides_a_builtin),
        cmocka_unit_test(text_as_people_save_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
