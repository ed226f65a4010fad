/* Deciding a preprocessor condition of which only a part may be known. */
#ifndef WEFT_PACKET_CONDITION_H
#define WEFT_PACKET_CONDITION_H

typedef enum weft_verdict { WEFT_NEVER, WEFT_ALWAYS, WEFT_UNDECIDED } weft_verdict;

/* Understands decimal numbers, brackets, comparisons, !, && and ||. A name has an unknown value,
 * and any other syntax leaves the whole condition to the compiler. */
weft_verdict weft_condition_decide(const char *condition);

#endif
