/* The weights and look-up tables. flat/weights.py describes the file, and flat/features.py the rows. */
#ifndef JUDOU_MODEL_H
#define JUDOU_MODEL_H

#include "text.h"

#if defined(__GNUC__)
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) ((void)(address))
#endif

enum {
    WIDTH = 32,  /* numbers in a row */
    HIDDEN = 16, /* units, each of which reads three gaps */
    INPUTS = 3 * WIDTH,
    LETTER_BITS = 14,
    UNKNOWN = 1,
    LONGEST_WORD = 4,
    LEVEL_MASK = 31,
    CLASSES = 24,
    WORD_COST = 38,
    CUT_ROWS = 1,
    WORD_ROWS = CUT_ROWS + 32,
    LETTER_ROWS = WORD_ROWS + 12 * CLASSES,
    /* A slot of `pairs`, from its lowest bit: the word's byte, two filters of what may follow, the row, the key. */
    THREE_SHIFT = 8,
    FOUR_SHIFT = 12,
    ROW_SHIFT = 16,
    ROW_BITS = 20,
    PAIR_SHIFT = ROW_SHIFT + ROW_BITS,
    /* A slot of `long_words`: the word's byte, and the key. */
    WORD_SHIFT = 8
};

/* Open addressing. An empty slot is 0, and there is always one. */
typedef struct {
    uint64_t *slots;
    uint32_t size;
} Table;

typedef struct {
    int16_t wide_rows[LETTER_ROWS][WIDTH]; /* the rows of cuts and words, as `arrange_for_avx2` leaves them */
    int8_t hidden[HIDDEN][INPUTS];
    int8_t hidden_by_input[INPUTS / 4][2][32]; /* the same, in the order in which AVX2 reads them */
    int16_t hidden_bias[HIDDEN], output[HIDDEN];
    uint32_t output_bias, trained_letters;
    float scale;
    uint16_t alphabet[PLANE];
    uint8_t levels[1 << LETTER_BITS]; /* of the words of one letter */
    const int8_t *rows;
    Table pairs, long_words;
    void *rows_memory;
    int use_avx2;
} Model;

/* What the network reads of a text, by position. */
typedef struct {
    uint16_t *letters; /* those with no rows of their own read as UNKNOWN */
    uint32_t *pair_rows;
    uint8_t *words[LONGEST_WORD - 1]; /* the byte of the word of 2, 3 and 4 letters that starts there */
    uint8_t *cuts;                    /* five bits: which of the gaps around are in the list's best cut */
} Features;

static inline uint32_t home_of(const Table *table, uint64_t key) {
    return (uint32_t)((((key * 0x9E3779B97F4A7C15u) >> 32) * table->size) >> 32);
}

/* The slot that has the key above its lowest `shift` bits, or else the empty one where it belongs. */
static inline uint64_t *slot_from(const Table *table, uint32_t place, uint64_t key, int shift) {
    for (;; place = place + 1 == table->size ? 0 : place + 1) {
        uint64_t held = table->slots[place], difference = (held >> shift) ^ key;
        if ((held < difference ? held : difference) == 0) return &table->slots[place]; /* one branch, not two */
    }
}

static inline uint64_t *slot_of(const Table *table, uint64_t key, int shift) {
    return slot_from(table, home_of(table, key), key, shift);
}

/* `place` 0 is the word that starts after the gap, and each further one starts a letter earlier. */
static inline size_t first_word_row(int length, int place) {
    return WORD_ROWS + CLASSES * (size_t)(length * (length + 1) / 2 - 3 + place);
}

static inline uint16_t letter_of(const Model *model, uint32_t code) {
    return model->alphabet[code < PLANE ? code : PLANE - 1];
}

/* Returns NULL, with `fault` set if the content is to blame and not the memory. */
Model *load_model(const uint8_t *content, size_t size, const char **fault);
void free_model(Model *model);
int has_avx2(void);

uint8_t word_byte(const Model *model, Cursor codes, ptrdiff_t length);
void find_features(const Model *model, const Text *text, const Features *features);
void score_gaps(const Model *model, const Features *features, ptrdiff_t length, float *log_odds);

#endif
