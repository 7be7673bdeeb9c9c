/* A text as code points, what kind each is, and the rules of the text contract. */
#ifndef JUDOU_TEXT_H
#define JUDOU_TEXT_H

#include <stddef.h>
#include <stdint.h>

/* Every array of a text has this margin on each side, so that no loop checks its bounds. It reads as white space. */
#define MARGIN 8
#define PLANE 0x10000

enum { FREE, CUT, JOIN };

enum {
    BLANK = 1 << 0,
    FULL_STOP = 1 << 1,
    EXCLAIMS = 1 << 2,
    TOUCHY = 1 << 3, /* a pattern may settle a gap beside it */
    CLINGS = 1 << 4, /* it may be part of a longer grapheme cluster */
    DIGIT = 1 << 5,
    CASED = 1 << 6,
    UNCASED = 1 << 7,
    UPPER = 1 << 8,
    MARK = 1 << 9,
    LATIN = 1 << 10,
    ADDRESS_SIGN = 1 << 11,
    PICTOGRAPH = 1 << 12,
    CONJUNCT_CONSONANT = 1 << 13,
    CONJUNCT_LINKER = 1 << 14,
    CONJUNCT_EXTEND = 1 << 15,
    BREAK_SHIFT = 16 /* the bits above hold the Grapheme_Cluster_Break property */
};

typedef const uint32_t *Cursor;

typedef struct {
    Cursor codes;
    ptrdiff_t length;
    uint8_t *rules; /* for the gap after each character */
} Text;

extern uint32_t plane_kinds[PLANE];

void prepare_kinds(void);
uint32_t astral_kinds(uint32_t code);

static inline uint32_t kinds_of(uint32_t code) { return code < PLANE ? plane_kinds[code] : astral_kinds(code); }
static inline int is(uint32_t code, uint32_t kinds) { return (kinds_of(code) & kinds) != 0; }

/* Set the rule for the gap before `at`, unless white space has settled it. */
static inline void bind(const Text *text, Cursor at, uint8_t rule) {
    if (((kinds_of(at[-1]) | kinds_of(at[0])) & (TOUCHY | BLANK)) == TOUCHY) text->rules[at - text->codes - 1] = rule;
}

static inline void join_span(const Text *text, Cursor start, Cursor end) {
    while (++start < end) bind(text, start, JOIN);
}

/* The same rules as `find_gaps` in text/gaps.py. */
void find_rules(const Text *text);
void join_addresses(const Text *text);
void join_numbers_and_codes(const Text *text);
void join_clusters(const Text *text);

#endif
