/* Extended grapheme clusters, by the rules of Unicode's annex 29. */
#include "text.h"

enum { OTHER, CR, LF, CONTROL, EXTEND, ZWJ, REGIONAL, PREPEND, SPACING_MARK, L, V, T, LV, LVT };

static uint32_t break_of(uint32_t code) { return kinds_of(code) >> BREAK_SHIFT; }
static int is_control(uint32_t kind) { return kind == CR || kind == LF || kind == CONTROL; }

static int continues_syllable(uint32_t left, uint32_t right) {
    if (left == L) return right == L || right == V || right == LV || right == LVT;
    if (left == LV || left == V) return right == V || right == T;
    return (left == LVT || left == T) && right == T;
}

static int continues_conjunct(Cursor at) {
    if (!is(*at, CONJUNCT_CONSONANT)) return 0;
    do at--;
    while (is(*at, CONJUNCT_EXTEND));
    return is(*at, CONJUNCT_LINKER);
}

static int continues_emoji(Cursor at) {
    if (!is(*at, PICTOGRAPH) || break_of(*--at) != ZWJ) return 0;
    do at--;
    while (break_of(*at) == EXTEND);
    return is(*at, PICTOGRAPH);
}

void join_clusters(const Text *text) {
    int half_a_flag = 0;
    for (Cursor at = text->codes + 1, stop = text->codes + text->length; at < stop; at++) {
        uint32_t left = break_of(at[-1]), right = break_of(*at);
        half_a_flag = left == REGIONAL && !half_a_flag;
        if (is_control(left) || is_control(right)) continue;
        if (right == EXTEND || right == ZWJ || right == SPACING_MARK || left == PREPEND ||
            (half_a_flag && right == REGIONAL) || continues_syllable(left, right) || continues_conjunct(at) ||
            continues_emoji(at))
            bind(text, at, JOIN);
    }
}
