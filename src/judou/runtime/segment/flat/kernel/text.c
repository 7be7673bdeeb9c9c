#include "text.h"

static const struct {
    uint32_t first, kinds;
} RUNS[] = {
#include "unicode_table.h"
};
#define RUN_COUNT (sizeof RUNS / sizeof *RUNS)

uint32_t plane_kinds[PLANE];

void prepare_kinds(void) {
    size_t run = 0;
    for (uint32_t code = 0; code < PLANE; code++) {
        run += RUNS[run + 1].first == code;
        plane_kinds[code] = RUNS[run].kinds;
    }
}

uint32_t astral_kinds(uint32_t code) {
    size_t low = 0, high = RUN_COUNT;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (RUNS[middle].first <= code) low = middle;
        else high = middle;
    }
    return RUNS[low].kinds;
}

void find_rules(const Text *text) {
    Cursor codes = text->codes;
    uint8_t *rules = text->rules;
    uint32_t before = BLANK, seen = 0;
    for (ptrdiff_t i = 0, length = text->length; i <= length; i++) {
        uint32_t kinds = kinds_of(codes[i]);
        rules[i - 1] = (((before | kinds) & (BLANK | FULL_STOP)) | ((before ^ kinds) & EXCLAIMS)) ? CUT : FREE;
        seen |= kinds;
        before = kinds;
    }
    /* Later rules override earlier ones. */
    if (seen & ADDRESS_SIGN) join_addresses(text);
    if (seen & (DIGIT | CASED | UNCASED)) join_numbers_and_codes(text);
    if (seen & CLINGS) join_clusters(text);
}
