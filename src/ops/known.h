/* What is known when planning, and what a plan must then assume of its bound scalars. */
#ifndef WEFT_OPS_KNOWN_H
#define WEFT_OPS_KNOWN_H

#include "ops/value.h"

/* The Python number with the given parts. */
const weft_value *weft_value_of_number(weft_scope *scope, weft_type type, const weft_number *parts);

/* The literal that a Python number now equals. The scalars that it depends on are pinned. */
const weft_value *weft_known_pin(weft_scope *scope, const weft_value *number);
/* Narrows the bound scalars so that an int64 `node`, now within low..high, is so in every run.
 * Returns false if that took pinning them. */
bool weft_known_confine(weft_scope *scope, const weft_node *node, int64_t low, int64_t high);

/* A node of rank 0 as a literal, with its scalars pinned, or NULL if only a run can compute it. */
const weft_value *weft_known_scalar(weft_scope *scope, const weft_node *node);

/* A small array that depends on no input, as a table of its numbers; otherwise NULL. */
const weft_node *weft_known_table(weft_scope *scope, const weft_node *node);
/* Whether a small array of bools is sure to be `truth` in every element. */
bool weft_known_is_everywhere(weft_scope *scope, const weft_node *condition, bool truth);

#endif
