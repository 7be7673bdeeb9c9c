/* Reads `model.bin`. Whatever the file holds, no later look-up leaves its table. */
#include "model.h"

#include <stdlib.h>
#include <string.h>

#include "allocation.h"

#define MAGIC 0x3146444Au /* "JDF1" */
#define MOST_WORDS (1u << 26)
#define CACHE_LINE 64
#define AHEAD 16 /* words, for prefetching */

typedef struct {
    uint32_t magic, letters, trained_letters, pairs, words, output_bias;
    float scale;
} Header;

static size_t row_count(const Header *header) {
    return LETTER_ROWS + 4 * (size_t)header->trained_letters + header->pairs;
}

static int is_sound(const Header *header, size_t size) {
    if (header->magic != MAGIC || header->letters > 1 << LETTER_BITS || header->words > MOST_WORDS) return 0;
    if (header->trained_letters <= UNKNOWN || header->trained_letters > header->letters) return 0;
    if (header->pairs >= 1 << ROW_BITS || row_count(header) > 1 << ROW_BITS) return 0;
    if (!(header->scale > 0 && header->scale < 1e6f)) return 0;
    size_t fixed = sizeof *header + 2 * PLANE + 4 * HIDDEN + HIDDEN * INPUTS;
    return size == fixed + 8 * (size_t)header->words + 4 * (size_t)header->pairs + header->letters +
                       WIDTH * row_count(header);
}

static const uint8_t *take(void *target, const uint8_t *source, size_t size) {
    memcpy(target, source, size);
    return source + size;
}

static uint64_t word_at(const uint8_t *words, size_t index) {
    uint64_t word;
    memcpy(&word, words + 8 * index, 8);
    return word;
}

static int letters_after_pair(uint64_t word) {
    uint64_t key = word >> WORD_SHIFT;
    return (key >> 2 * LETTER_BITS != 0) + (key >> 3 * LETTER_BITS != 0);
}

static uint64_t first_pair(uint64_t word) { return word >> (WORD_SHIFT + LETTER_BITS * letters_after_pair(word)); }

static void add_to_pair(Model *model, uint64_t key, uint64_t mask, uint64_t bits) {
    uint64_t *slot = slot_of(&model->pairs, key, PAIR_SHIFT);
    *slot = (*slot & ~mask) | key << PAIR_SHIFT | bits;
}

static int add_pairs(Model *model, const Header *header, const uint8_t *pairs) {
    uint64_t row = row_count(header) - header->pairs, mask = (((uint64_t)1 << ROW_BITS) - 1) << ROW_SHIFT;
    for (size_t i = 0; i < header->pairs; i++, row++) {
        uint32_t key;
        memcpy(&key, pairs + 4 * i, 4);
        if (!key || key >> 2 * LETTER_BITS) return 0;
        add_to_pair(model, key, mask, row << ROW_SHIFT);
    }
    return 1;
}

static int add_words(Model *model, const Header *header, const uint8_t *words) {
    for (size_t i = 0; i < header->words; i++) {
        if (i + AHEAD < header->words) {
            uint64_t later = word_at(words, i + AHEAD);
            PREFETCH(&model->pairs.slots[home_of(&model->pairs, first_pair(later))]);
            PREFETCH(&model->long_words.slots[home_of(&model->long_words, later >> WORD_SHIFT)]);
        }
        uint64_t word = word_at(words, i), key = word >> WORD_SHIFT, byte = word & 255;
        int more = letters_after_pair(word);
        if (byte >> 2 >= CLASSES) return 0;
        for (int place = 0; place < 2 + more; place++)
            if ((key >> LETTER_BITS * place) % (1 << LETTER_BITS) <= UNKNOWN) return 0;
        if (!more) {
            add_to_pair(model, key, 255, byte);
            continue;
        }
        uint64_t third = key >> LETTER_BITS * (more - 1);
        add_to_pair(model, first_pair(word), 0, (uint64_t)1 << ((more == 1 ? THREE_SHIFT : FOUR_SHIFT) + third % 4));
        *slot_of(&model->long_words, key, WORD_SHIFT) = word;
    }
    return 1;
}

static int make_tables(Model *model, const Header *header, const uint8_t *words) {
    uint32_t long_words = 0, pairs = header->pairs;
    for (size_t i = 0; i < header->words; i++) {
        long_words += letters_after_pair(word_at(words, i)) > 0;
        pairs += !i || first_pair(word_at(words, i)) != first_pair(word_at(words, i - 1));
    }
    model->pairs.size = 3 * pairs + 1;
    model->long_words.size = 2 * long_words + 1;
    model->pairs.slots = allocate_table(8 * (size_t)model->pairs.size);
    model->long_words.slots = allocate_table(8 * (size_t)model->long_words.size);
    return model->pairs.slots && model->long_words.slots;
}

static void arrange_for_avx2(Model *model) {
    for (int row = 0; row < LETTER_ROWS; row++)
        for (int i = 0; i < WIDTH; i++) model->wide_rows[row][i] = model->rows[row * WIDTH + i];
    /* The rows for "no long word" move into those of the cuts, so that only a long word that is there costs time. */
    for (size_t none = first_word_row(3, 0); none < LETTER_ROWS; none += CLASSES)
        for (int i = 0; i < WIDTH; i++) {
            int8_t moved = model->rows[none * WIDTH + i];
            for (size_t row = CUT_ROWS; row < WORD_ROWS; row++) model->wide_rows[row][i] += moved;
            for (size_t row = none; row < none + CLASSES; row++) model->wide_rows[row][i] -= moved;
        }
    /* Adding neighbours interleaves two registers by fours, which puts the units back in order. */
    for (int unit = 0; unit < HIDDEN; unit++)
        for (int i = 0; i < INPUTS; i++)
            model->hidden_by_input[i / 4][unit / 4 % 2][unit / 8 * 16 + unit % 4 * 4 + i % 4] = model->hidden[unit][i];
}

Model *load_model(const uint8_t *content, size_t size, const char **fault) {
    Header header = {0};
    if (size >= sizeof header) content = take(&header, content, sizeof header);
    if (!is_sound(&header, size)) {
        *fault = "its header does not fit its size";
        return NULL;
    }
    const uint8_t *words = content, *pairs = words + 8 * (size_t)header.words;
    Model *model = calloc(1, sizeof *model);
    if (!model) return NULL;
    model->rows_memory = allocate_table(WIDTH * row_count(&header) + 2 * CACHE_LINE);
    if (!model->rows_memory || !make_tables(model, &header, words)) {
        free_model(model);
        return NULL;
    }
    /* The four rows of a letter then fill two cache lines. */
    int8_t *rows = model->rows_memory;
    rows += CACHE_LINE - ((uintptr_t)rows + LETTER_ROWS * WIDTH) % CACHE_LINE;
    content = take(model->alphabet, pairs + 4 * (size_t)header.pairs, sizeof model->alphabet);
    content = take(model->hidden_bias, content, sizeof model->hidden_bias);
    content = take(model->output, content, sizeof model->output);
    content = take(model->levels, content, header.letters);
    content = take(model->hidden, content, sizeof model->hidden);
    take(rows, content, WIDTH * row_count(&header));
    model->rows = rows;
    model->trained_letters = header.trained_letters;
    model->output_bias = header.output_bias;
    model->scale = header.scale;
    arrange_for_avx2(model);

    int fits = add_pairs(model, &header, pairs) && add_words(model, &header, words);
    for (size_t code = 0; code < PLANE; code++) fits &= model->alphabet[code] < header.letters;
    if (!fits) {
        *fault = "it has a letter, a pair or a word that cannot be";
        free_model(model);
        return NULL;
    }
    return model;
}

void free_model(Model *model) {
    free(model->rows_memory);
    free(model->pairs.slots);
    free(model->long_words.slots);
    free(model);
}
