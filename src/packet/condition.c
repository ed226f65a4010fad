/* A recursive-descent evaluator of conditions, in which a value may be unknown. */
#include "packet/condition.h"

#include "packet/template.h"

#include <stdlib.h>
#include <string.h>

enum { UNKNOWN = -1 };

static bool accept(const char **at, const char *token)
{
    *at += strspn(*at, " \\\n");
    if (strncmp(*at, token, strlen(token)) != 0)
        return false;
    *at += strlen(token);
    return true;
}

static long disjunction(const char **at);

static long operand(const char **at)
{
    if (accept(at, "!")) {
        long value = operand(at);
        return value == UNKNOWN ? UNKNOWN : !value;
    }
    if (accept(at, "(")) {
        long value = disjunction(at);
        return accept(at, ")") ? value : UNKNOWN;
    }
    char *number_end;
    long value = strtol(*at, &number_end, 10);
    const char *start = *at;
    *at += weft_word_length(start);
    if (*at > start && *at == number_end)
        return value;
    if (**at == '(') /* as after `defined` */
        operand(at);
    return UNKNOWN;
}

static long comparison(const char **at)
{
    static const struct {
        const char *token;
        bool if_less, if_equal, if_greater;
    } relations[] = {{"==", 0, 1, 0}, {"!=", 1, 0, 1}, {"<=", 1, 1, 0},
                     {">=", 0, 1, 1}, {"<", 1, 0, 0},  {">", 0, 0, 1}};
    long left = operand(at);
    for (size_t i = 0; i < sizeof relations / sizeof *relations; i++) {
        if (!accept(at, relations[i].token))
            continue;
        long right = operand(at);
        if (left == UNKNOWN || right == UNKNOWN)
            return UNKNOWN;
        if (left == right)
            return relations[i].if_equal;
        return left < right ? relations[i].if_less : relations[i].if_greater;
    }
    return left;
}

static long conjunction(const char **at)
{
    long value = comparison(at);
    while (accept(at, "&&")) {
        long next = comparison(at);
        if (!value || !next)
            value = 0;
        else
            value = value == UNKNOWN || next == UNKNOWN ? UNKNOWN : 1;
    }
    return value;
}

static long disjunction(const char **at)
{
    long value = conjunction(at);
    while (accept(at, "||")) {
        long next = conjunction(at);
        if (value > 0 || next > 0)
            value = 1;
        else
            value = value || next ? UNKNOWN : 0;
    }
    return value;
}

weft_verdict weft_condition_decide(const char *condition)
{
    long value = disjunction(&condition);
    if (value == UNKNOWN || (!accept(&condition, "/*") && *condition))
        return WEFT_UNDECIDED;
    return value ? WEFT_ALWAYS : WEFT_NEVER;
}
