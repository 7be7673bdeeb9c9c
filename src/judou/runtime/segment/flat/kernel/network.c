/* The network, in integers: with AVX2, and in plain C with the very same results. */
#include <string.h>

#include "model.h"

#if defined(__GNUC__) && defined(__x86_64__)
#define AVX2 __attribute__((target("avx2")))
#include <immintrin.h>
#endif

#define ROUND 64 /* gaps whose activations are held at once */

static const int8_t *letter_row(const Model *model, const Features *features, ptrdiff_t gap, size_t place) {
    return model->rows + WIDTH * (LETTER_ROWS + 4 * (size_t)features->letters[gap - 1 + (ptrdiff_t)place] + place);
}

static size_t word_row(const Features *features, ptrdiff_t gap, int length, int place) {
    return first_word_row(length, place) + ((size_t)features->words[length - 2][gap + 1 - place] >> 2);
}

static void add_row(int16_t *sums, const int8_t *row) {
    for (int i = 0; i < WIDTH; i++) sums[i] = (int16_t)(sums[i] + row[i]);
}

static void activate_plainly(const Model *model, const Features *features, ptrdiff_t gap, uint8_t *active) {
    int16_t sums[WIDTH] = {0};
    add_row(sums, model->rows + WIDTH * (CUT_ROWS + features->cuts[gap]));
    add_row(sums, model->rows + WIDTH * features->pair_rows[gap]);
    for (size_t place = 0; place < 4; place++) add_row(sums, letter_row(model, features, gap, place));
    for (int length = 2; length <= LONGEST_WORD; length++)
        for (int place = 0; place <= length; place++)
            add_row(sums, model->rows + WIDTH * word_row(features, gap, length, place));
    for (int i = 0; i < WIDTH; i++) active[i] = (uint8_t)(sums[i] < 0 ? 0 : sums[i] > 255 ? 127 : sums[i] / 2);
}

/* A hidden sum has 16 bits and wraps, as it does with AVX2. Export leaves it room to spare. */
static void score_plainly(const Model *model, const Features *features, ptrdiff_t first, int count, float *log_odds) {
    uint8_t active[(ROUND + 2) * WIDTH];
    for (int i = 0; i < count + 2; i++) activate_plainly(model, features, first - 1 + i, active + WIDTH * i);
    for (int gap = 0; gap < count; gap++) {
        uint32_t total = model->output_bias;
        for (int unit = 0; unit < HIDDEN; unit++) {
            int32_t sum = model->hidden_bias[unit];
            for (int i = 0; i < INPUTS; i++) sum += active[WIDTH * gap + i] * model->hidden[unit][i];
            int16_t hidden = (int16_t)sum;
            total += (uint32_t)((hidden > 0 ? hidden : 0) * model->output[unit]);
        }
        log_odds[gap] = (float)(int32_t)total * model->scale;
    }
}

#ifdef AVX2
typedef struct {
    __m256i low, high;
} Sums;

AVX2 static inline __m256i load(const void *address) { return _mm256_loadu_si256(address); }

AVX2 static inline Sums plus_bytes(Sums sums, const int8_t *row) {
    sums.low = _mm256_add_epi16(sums.low, _mm256_cvtepi8_epi16(_mm_loadu_si128((const void *)row)));
    sums.high = _mm256_add_epi16(sums.high, _mm256_cvtepi8_epi16(_mm_loadu_si128((const void *)(row + 16))));
    return sums;
}

AVX2 static inline Sums plus_wide(Sums sums, const int16_t *row) {
    return (Sums){_mm256_add_epi16(sums.low, load(row)), _mm256_add_epi16(sums.high, load(row + 16))};
}

/* All rows but those of the words of three and four letters. */
AVX2 static inline Sums common_rows(const Model *model, const Features *features, ptrdiff_t gap) {
    const int16_t *cuts = model->wide_rows[CUT_ROWS + (size_t)features->cuts[gap]];
    Sums sums = plus_bytes((Sums){load(cuts), load(cuts + 16)}, model->rows + WIDTH * (size_t)features->pair_rows[gap]);
#pragma GCC unroll 4
    for (size_t place = 0; place < 4; place++) sums = plus_bytes(sums, letter_row(model, features, gap, place));
#pragma GCC unroll 3
    for (int place = 0; place <= 2; place++)
        sums = plus_wide(sums, model->wide_rows[word_row(features, gap, 2, place)]);
    return sums;
}

/* Long words are rare, so each adds its rows to the gaps that it touches. */
AVX2 static inline void add_long_words(const Model *model, const uint8_t *words, int length, int count, Sums *sums) {
    int starts[ROUND + 2 + LONGEST_WORD + 1], found = 0;
    for (int start = 1 - length; start <= count; start++) {
        starts[found] = start;
        found += words[start] != 0;
    }
    for (int i = 0; i < found; i++) {
        Sums *before = sums + starts[i] - 1;
#pragma GCC unroll 5
        for (int place = 0; place <= length; place++)
            before[place] =
                plus_wide(before[place], model->wide_rows[first_word_row(length, place) + (words[starts[i]] >> 2)]);
    }
}

AVX2 static inline __m256i activate(Sums sums) {
    __m256i packed = _mm256_packs_epi16(_mm256_srai_epi16(sums.low, 1), _mm256_srai_epi16(sums.high, 1));
    return _mm256_max_epi8(_mm256_permute4x64_epi64(packed, 0xD8), _mm256_setzero_si256());
}

AVX2 static inline float score(const Model *model, const uint8_t *active) {
    __m256i first = _mm256_setzero_si256(), second = first;
#pragma GCC unroll 4
    for (int i = 0; i < INPUTS / 4; i++) {
        int32_t four;
        memcpy(&four, active + 4 * i, 4);
        __m256i inputs = _mm256_set1_epi32(four);
        first = _mm256_add_epi16(first, _mm256_maddubs_epi16(inputs, load(model->hidden_by_input[i][0])));
        second = _mm256_add_epi16(second, _mm256_maddubs_epi16(inputs, load(model->hidden_by_input[i][1])));
    }
    __m256i hidden = _mm256_add_epi16(_mm256_hadd_epi16(first, second), load(model->hidden_bias));
    __m256i parts = _mm256_madd_epi16(_mm256_max_epi16(hidden, _mm256_setzero_si256()), load(model->output));
    __m128i total = _mm_add_epi32(_mm256_castsi256_si128(parts), _mm256_extracti128_si256(parts, 1));
    total = _mm_add_epi32(total, _mm_shuffle_epi32(total, 0x4E));
    total = _mm_add_epi32(total, _mm_shuffle_epi32(total, 0xB1));
    return (float)(int32_t)((uint32_t)_mm_cvtsi128_si32(total) + model->output_bias) * model->scale;
}

AVX2 static void score_with_avx2(const Model *model, const Features *shared, ptrdiff_t first, int count,
                                 float *log_odds) {
    const Features features = *shared; /* a copy, which the stores below cannot change */
    __m256i active[ROUND + 2];
    Sums padded[LONGEST_WORD + ROUND + 2 + LONGEST_WORD], *sums = padded + LONGEST_WORD;
    memset(padded, 0, LONGEST_WORD * sizeof *sums);
    memset(sums + count + 2, 0, LONGEST_WORD * sizeof *sums);
    for (int i = 0; i < count + 2; i++) sums[i] = common_rows(model, &features, first - 1 + i);
    add_long_words(model, features.words[1] + first - 1, 3, count + 2, sums);
    add_long_words(model, features.words[2] + first - 1, 4, count + 2, sums);
    for (int i = 0; i < count + 2; i++) active[i] = activate(sums[i]);
    for (int gap = 0; gap < count; gap++) log_odds[gap] = score(model, (const uint8_t *)(active + gap));
}

int has_avx2(void) { return __builtin_cpu_supports("avx2") != 0; }
#else
#define score_with_avx2 score_plainly

int has_avx2(void) { return 0; }
#endif

void score_gaps(const Model *model, const Features *features, ptrdiff_t length, float *log_odds) {
    for (ptrdiff_t first = 0; first < length; first += ROUND) {
        int count = length - first < ROUND ? (int)(length - first) : ROUND;
        if (model->use_avx2) score_with_avx2(model, features, first, count, log_odds + first);
        else score_plainly(model, features, first, count, log_odds + first);
    }
}
