/* The syntax tree. A run of operators or of suffixes is one flat node, so that a tree is no deeper
 * than its program's nesting. */
#ifndef WEFT_LANG_SYNTAX_H
#define WEFT_LANG_SYNTAX_H

#include "base/map.h"
#include "lang/source.h"

/* Each comment lists the node's children, and says what its `text` is. */
typedef enum weft_syntax_kind {
    WEFT_SYNTAX_LITERAL,
    WEFT_SYNTAX_NAME,          /* text: the name */
    WEFT_SYNTAX_NUMPY,         /* the module, in an import */
    WEFT_SYNTAX_TUPLE,         /* items */
    WEFT_SYNTAX_LIST,          /* items */
    WEFT_SYNTAX_SLICE,         /* start, stop, step */
    WEFT_SYNTAX_UNARY,         /* operand; text: the operator */
    WEFT_SYNTAX_BINARY,        /* first operand, OPERANDs: folded from the left */
    WEFT_SYNTAX_COMPARISON,    /* first operand, OPERANDs */
    WEFT_SYNTAX_LOGIC,         /* operands; text: "and" or "or" */
    WEFT_SYNTAX_CONDITIONAL,   /* value if true, condition, value if false */
    WEFT_SYNTAX_POSTFIX,       /* operand, then CALLs, SUBSCRIPTs and ATTRIBUTEs */
    WEFT_SYNTAX_FUNCTION,      /* PARAMETERs, body; text: the name */
    WEFT_SYNTAX_COMPREHENSION, /* element, CLAUSEs */
    WEFT_SYNTAX_GENERATOR,     /* element, CLAUSEs */

    /* Parts of expressions */
    WEFT_SYNTAX_OPERAND,           /* operand; text: the operator before it */
    WEFT_SYNTAX_STARRED,           /* operand */
    WEFT_SYNTAX_CALL,              /* arguments */
    WEFT_SYNTAX_KEYWORD,           /* value; text: the keyword */
    WEFT_SYNTAX_SUBSCRIPT,         /* key */
    WEFT_SYNTAX_ATTRIBUTE,         /* text: its name */
    WEFT_SYNTAX_CLAUSE,            /* target, iterable, conditions */
    WEFT_SYNTAX_PARAMETER,         /* default, if any; text: the name */
    WEFT_SYNTAX_REST_PARAMETER,    /* text: the name after the star */
    WEFT_SYNTAX_KEYWORD_PARAMETER, /* a PARAMETER that follows a star */

    /* Statements */
    WEFT_SYNTAX_BLOCK,      /* statements */
    WEFT_SYNTAX_EXPRESSION, /* expression */
    WEFT_SYNTAX_ASSIGN,     /* targets, value */
    WEFT_SYNTAX_UPDATE,     /* target, value; text: the operator, without its "=" */
    WEFT_SYNTAX_DEFINE,     /* target, value: a def or an import, which is never the result */
    WEFT_SYNTAX_IF,         /* condition and block in turn, then the else block, if any */
    WEFT_SYNTAX_FOR,        /* target, iterable, block, the else block if any */
    WEFT_SYNTAX_RETURN,     /* value */
    WEFT_SYNTAX_BREAK,
    WEFT_SYNTAX_CONTINUE
} weft_syntax_kind;

/* The names that a program, a function or a comprehension binds. Parameters come first. */
typedef struct weft_locals {
    WEFT_LIST(const char *) names;
    weft_map slots;
} weft_locals;

typedef struct weft_syntax weft_syntax;

struct weft_syntax {
    weft_syntax_kind kind;
    int position;
    const char *text;
    const weft_value *value; /* LITERAL */
    weft_locals *locals;     /* FUNCTION, COMPREHENSION, GENERATOR */
    WEFT_LIST(weft_syntax *) children;
};

static inline weft_syntax *weft_syntax_child(const weft_syntax *node, int child)
{
    return node->children.items[child];
}

static inline weft_syntax *weft_syntax_last(const weft_syntax *node)
{
    return node->children.items[node->children.count - 1];
}

/* A name's position in `names`, or -1. */
int weft_locals_find(const weft_locals *locals, const char *name);
void weft_locals_add(weft_arena *arena, weft_locals *locals, const char *name);

/* Parses a whole program into a BLOCK, and adds the names that it binds to `globals`. */
const weft_syntax *weft_parse(weft_source *source, weft_locals *globals);

#endif
