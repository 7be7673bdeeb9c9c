/* Finds a text's letters, pairs and listed words, and the list's best cut. */
#include <string.h>

#include "model.h"

/* Positions in a round. Each pass starts the loads of the next, so that the waits for memory overlap. */
#define ROUND 64

typedef struct {
    uint64_t key;
    uint8_t *target;
    uint32_t home;
} Search;

static uint64_t pair_key(const uint16_t *letters) { return (uint64_t)letters[0] << LETTER_BITS | letters[1]; }

static void find_words(const Model *model, const Features *features, ptrdiff_t first, int count) {
    const Table pairs = model->pairs, long_words = model->long_words;
    const uint16_t *letters = features->letters + first;
    uint32_t homes[ROUND], *pair_rows = features->pair_rows + first;
    uint8_t *twos = features->words[0] + first, *threes = features->words[1] + first;
    uint8_t *fours = features->words[2] + first;
    Search searches[2 * ROUND + 1];
    int searching = 0;
    for (int i = 0; i < count; i++) {
        homes[i] = home_of(&pairs, pair_key(letters + i));
        PREFETCH(&pairs.slots[homes[i]]);
    }
    for (int i = 0; i < count; i++) {
        uint64_t key = pair_key(letters + i), slot = *slot_from(&pairs, homes[i], key, PAIR_SHIFT);
        uint32_t row = (slot >> ROW_SHIFT) % (1 << ROW_BITS), third = letters[i + 2];
        PREFETCH(model->rows + WIDTH * row);
        pair_rows[i] = row;
        twos[i] = (uint8_t)slot;
        key = key << LETTER_BITS | third;
        searches[searching].key = key;
        searches[searching].target = threes + i;
        searching += (slot >> (THREE_SHIFT + third % 4)) & 1;
        searches[searching].key = key << LETTER_BITS | letters[i + 3];
        searches[searching].target = fours + i;
        searching += (slot >> (FOUR_SHIFT + third % 4)) & 1;
    }
    for (Search *each = searches; each < searches + searching; each++) {
        each->home = home_of(&long_words, each->key);
        PREFETCH(&long_words.slots[each->home]);
    }
    for (Search *each = searches; each < searches + searching; each++)
        *each->target = (uint8_t)*slot_from(&long_words, each->home, each->key, WORD_SHIFT);
}

/* The cost in the high bits and the length in the low ones, so that the minimum prefers the longer of two equals. */
static int64_t choice(int64_t cost_after, uint8_t byte, int length) {
    int64_t level = byte & LEVEL_MASK, unlisted = (int64_t)(length > 1 && !level) << 20;
    return (cost_after + WORD_COST - level + unlisted) * 4 + LONGEST_WORD - length;
}

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

static void find_best_cut(const Model *model, const Features *features, ptrdiff_t length) {
    const uint16_t *letters = features->letters;
    const uint8_t *twos = features->words[0], *threes = features->words[1], *fours = features->words[2];
    uint8_t *cuts = features->cuts;
    int64_t after1 = 0, after2 = 0, after3 = 0, after4 = 0;
    memset(cuts + length, 0, MARGIN);
    for (ptrdiff_t i = length - 1; i >= 0; i--) {
        int64_t best = least(choice(after4, fours[i], 4), choice(after3, threes[i], 3));
        best = least(best, choice(after2, twos[i], 2));
        best = least(best, choice(after1, model->levels[letters[i]], 1));
        cuts[i] = (uint8_t)(LONGEST_WORD - 1 - (best & 3)); /* for now, the letters that follow in its word */
        after4 = after3, after3 = after2, after2 = after1, after1 = best >> 2;
    }
    unsigned window = 31, left = 0;
    for (ptrdiff_t i = 0; i < length + 3; i++) {
        unsigned starting = cuts[i];
        left = left ? left - 1 : starting;
        window = (window << 1 | !left) & 31;
        cuts[i - 2] = (uint8_t)window;
    }
}

void find_features(const Model *model, const Text *text, const Features *features) {
    ptrdiff_t length = text->length;
    uint16_t *letters = features->letters, trained = (uint16_t)model->trained_letters;
    memset(letters - MARGIN, 0, MARGIN * sizeof *letters);
    memset(letters + length, 0, MARGIN * sizeof *letters);
    for (ptrdiff_t i = 0; i < length; i++) letters[i] = letter_of(model, text->codes[i]);
    for (int i = 0; i < LONGEST_WORD - 1; i++) memset(features->words[i] - MARGIN, 0, (size_t)length + 2 * MARGIN);
    for (ptrdiff_t first = -1; first <= length; first += ROUND)
        find_words(model, features, first, (int)least(ROUND, length + 1 - first));
    find_best_cut(model, features, length);
    for (ptrdiff_t i = 0; i < length; i++) letters[i] = letters[i] < trained ? letters[i] : UNKNOWN;
}

uint8_t word_byte(const Model *model, Cursor codes, ptrdiff_t length) {
    uint64_t key = 0;
    for (ptrdiff_t i = 0; i < length; i++) key = key << LETTER_BITS | letter_of(model, codes[i]);
    if (length < 2 || letter_of(model, codes[0]) <= UNKNOWN) return 0;
    if (length == 2) return (uint8_t)*slot_of(&model->pairs, key, PAIR_SHIFT);
    return (uint8_t)*slot_of(&model->long_words, key, WORD_SHIFT);
}
