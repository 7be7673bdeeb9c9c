#include "dictionary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "allocation.h"

#define CODE_BITS 21
#define MOST_CHARACTERS ((size_t)1 << 30)
#define AHEAD 4 /* characters, for prefetching */

/* A node's lowest bits. Above them, a filter says which code points may follow, and spares most searches that fail. */
enum { ENDS_ENTRY = 1, FORCED = 2, FILTER_SHIFT = 2, FILTER_BITS = 8, KEY_SHIFT = FILTER_SHIFT + FILTER_BITS };

static uint64_t filter_bit(uint32_t code) { return (uint64_t)1 << (FILTER_SHIFT + code % FILTER_BITS); }

static uint32_t folded(const Dictionary *dictionary, uint32_t code) {
    return code < PLANE ? dictionary->folded[code] : code;
}

/* The nodes of first characters come first, by their code points, so that a second character is one search away. */
static uint64_t child_key(uint64_t parent, uint32_t code) { return (parent + 1) << CODE_BITS | code; }

static uint64_t node_number(const Dictionary *dictionary, const uint64_t *slot) {
    return (1u << CODE_BITS) + (uint64_t)(slot - dictionary->trie.slots);
}

Dictionary *new_dictionary(size_t characters, const void *folded, const float *least_odds) {
    Dictionary *dictionary = characters < MOST_CHARACTERS ? malloc(sizeof *dictionary) : NULL;
    if (!dictionary) return NULL;
    dictionary->trie.size = (uint32_t)(2 * characters + 64);
    dictionary->trie.slots = allocate_table(8 * (size_t)dictionary->trie.size);
    if (!dictionary->trie.slots) {
        free(dictionary);
        return NULL;
    }
    memcpy(dictionary->folded, folded, sizeof dictionary->folded);
    memcpy(dictionary->least_odds, least_odds, sizeof dictionary->least_odds);
    dictionary->least_of_all = INFINITY;
    return dictionary;
}

static float least_odds(const Dictionary *dictionary, ptrdiff_t length, uint64_t node) {
    return node & FORCED ? -INFINITY : dictionary->least_odds[(length < LONGEST_WORD ? length : LONGEST_WORD) - 1];
}

void add_entry(Dictionary *dictionary, Cursor codes, ptrdiff_t length, int forced) {
    uint64_t *node = NULL, key = (uint64_t)codes[0] + 1;
    for (ptrdiff_t i = 0; i < length; i++) {
        node = slot_of(&dictionary->trie, key, KEY_SHIFT);
        *node |= key << KEY_SHIFT;
        if (i + 1 == length) break;
        *node |= filter_bit(codes[i + 1]);
        key = child_key(i ? node_number(dictionary, node) : codes[0], codes[i + 1]);
    }
    *node |= ENDS_ENTRY | (forced ? FORCED : 0);
    dictionary->least_of_all = fminf(dictionary->least_of_all, least_odds(dictionary, length, *node));
}

void free_dictionary(Dictionary *dictionary) {
    free(dictionary->trie.slots);
    free(dictionary);
}

/* The length of the longest entry that starts here, and whose two edges are likely enough; else 0. */
static ptrdiff_t longest_entry(const Dictionary *dictionary, Cursor codes, float odds_before, const float *log_odds) {
    uint32_t first = folded(dictionary, codes[0]);
    uint64_t key = (uint64_t)first + 1;
    ptrdiff_t longest = 0;
    for (ptrdiff_t length = 1;; length++) { /* no entry has the margin's line break */
        const uint64_t *node = slot_of(&dictionary->trie, key, KEY_SHIFT);
        float least = least_odds(dictionary, length, *node);
        longest = (*node & ENDS_ENTRY) & (odds_before > least) & (log_odds[length - 1] > least) ? length : longest;
        uint32_t next = folded(dictionary, codes[length]);
        if (!(*node & filter_bit(next)) || codes[length] == '\n') return longest;
        key = child_key(length > 1 ? node_number(dictionary, node) : first, next);
    }
}

static void prefetch_pair(const Dictionary *dictionary, Cursor codes) {
    uint32_t first = folded(dictionary, codes[0]);
    PREFETCH(&dictionary->trie.slots[home_of(&dictionary->trie, (uint64_t)first + 1)]);
    PREFETCH(&dictionary->trie.slots[home_of(&dictionary->trie, child_key(first, folded(dictionary, codes[1])))]);
}

void apply_dictionary(const Dictionary *dictionary, const Text *text, float *log_odds) {
    float odds_before = INFINITY;
    for (ptrdiff_t start = 0, fetched = 0; start < text->length;) {
        for (; fetched < start + AHEAD && fetched < text->length; fetched++)
            prefetch_pair(dictionary, text->codes + fetched);
        ptrdiff_t length = 0;
        if (odds_before > dictionary->least_of_all)
            length = longest_entry(dictionary, text->codes + start, odds_before, log_odds + start);
        ptrdiff_t last = length ? start + length - 1 : start;
        odds_before = log_odds[last];
        if (length) {
            for (ptrdiff_t gap = start; gap < last; gap++) log_odds[gap] = -INFINITY;
            log_odds[start - 1] = log_odds[last] = INFINITY;
        }
        start = last + 1;
    }
}
