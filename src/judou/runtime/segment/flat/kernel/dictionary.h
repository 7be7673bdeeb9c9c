/* A user's dictionary, as in runtime/segment/dictionary.py. */
#ifndef JUDOU_DICTIONARY_H
#define JUDOU_DICTIONARY_H

#include "model.h"

typedef struct {
    Table trie;                     /* a node is a slot, whose key is its parent's slot and a code point */
    uint16_t folded[PLANE];
    float least_odds[LONGEST_WORD]; /* at the edges of an entry of 1, 2, 3, and 4 or more characters */
    float least_of_all;
} Dictionary;

/* `characters` is the sum of the entries' lengths. Returns NULL if there is no memory for so many. */
Dictionary *new_dictionary(size_t characters, const void *folded, const float *least_odds);
void add_entry(Dictionary *dictionary, Cursor codes, ptrdiff_t length, int forced);
void free_dictionary(Dictionary *dictionary);

/* Make the entries that win certain words. In `log_odds`, a gap that a rule settles is infinite. */
void apply_dictionary(const Dictionary *dictionary, const Text *text, float *log_odds);

#endif
