/* Numbers, dates, times, codes and runs of letters: the pattern `_UNBROKEN` of text/gaps.py.
 * Each function takes the start of a possible match, and returns its end or NULL. */
#include "text.h"

#define WIDE(sign) ((uint32_t)(sign) + 0xFEE0)

static int either_width(uint32_t code, char sign) { return code == (uint32_t)sign || code == WIDE(sign); }
static int is_digit(uint32_t code) { return is(code, DIGIT); }
static int is_wide_digit(uint32_t code) { return code >= WIDE('0') && code <= WIDE('9'); }

static Cursor skip(Cursor at, uint32_t kinds) {
    while (is(*at, kinds)) at++;
    return at;
}

static int exactly_digits(Cursor at, int count) {
    for (int i = 0; i < count; i++)
        if (!is_digit(at[i])) return 0;
    return !is_digit(at[count]);
}

static int groups_thousands(Cursor at) {
    int after_four = is_digit(at[-2]) && is_digit(at[-3]) && is_digit(at[-4]);
    return (*at == ',' || (*at == WIDE(',') && is_wide_digit(at[-1]))) && !after_four && exactly_digits(at + 1, 3);
}

static Cursor number(Cursor at) {
    if (!is_digit(*at)) return NULL;
    at = skip(at, DIGIT);
    while ((either_width(*at, '.') && is_digit(at[1])) || groups_thousands(at)) at = skip(at + 1, DIGIT);
    return at;
}

static int opens_minutes(Cursor at) {
    int is_colon = *at == ':' || (*at == WIDE(':') && (is_wide_digit(at[-1]) || is_digit(at[-2])));
    return is_colon && exactly_digits(at + 1, 2);
}

/* `at` is where the first run of digits ends, here and in `date`. */
static Cursor time_of_day(Cursor start, Cursor at) {
    if (at - start > 2 || !opens_minutes(at)) return NULL;
    at = number(at + 1);
    return opens_minutes(at) ? number(at + 1) : at;
}

static int is_month(Cursor at) {
    int tens = either_width(at[1], '0') || either_width(at[1], '1') || either_width(at[1], '2');
    return (either_width(*at, '0') || (either_width(*at, '1') && tens)) && exactly_digits(at, 2);
}

static Cursor date(Cursor start, Cursor at) {
    int has_dash = either_width(*at, '-'), parts = 0;
    if (!has_dash && !either_width(*at, '/')) return NULL;
    Cursor end = at;
    for (; either_width(*end, '-') && is_digit(end[1]); parts++) end = number(end + 1);
    if (parts >= 2) return end;
    if (!has_dash && at - start <= 4 && is_digit(at[1])) {
        end = at + 2 + is_digit(at[2]);
        if (either_width(*end, '/') && is_digit(end[1])) return number(end + 1);
    }
    if ((at - start == 4 && is_month(at + 1)) || (at - start >= 2 && either_width(*start, '0'))) return number(at + 1);
    return NULL;
}

static Cursor numeric(Cursor at) {
    if (!is_digit(*at)) return NULL;
    Cursor after_digits = skip(at, DIGIT), end = time_of_day(at, after_digits);
    if (!end) end = date(at, after_digits);
    return end ? end : number(at);
}

static Cursor letters(Cursor at) { return is(*at, CASED) ? skip(at + 1, CASED | MARK) : NULL; }

static Cursor part_of_code(Cursor at) {
    if (is(*at, CASED)) return letters(at);
    if (either_width(*at, '_')) return is(at[1], CASED | DIGIT) ? at + 1 : NULL;
    return numeric(at + (either_width(*at, '-') && !is_digit(at[-1])));
}

static int takes_sharp(uint32_t code) {
    return either_width(code, 'C') || either_width(code, 'c') || either_width(code, 'F') || either_width(code, 'f');
}

static Cursor code(Cursor at) {
    for (Cursor next = letters(at); next; next = part_of_code(at)) at = next;
    if (is(at[-1], CASED) && either_width(at[0], '+') && either_width(at[1], '+')) return at + 2;
    return at + (either_width(*at, '#') && takes_sharp(at[-1]) && !is(at[-2], CASED));
}

/* `5G` and `7f3a` are codes. In `220V` and `5kg` the letters are a unit. */
static Cursor number_with_letters(Cursor start) {
    Cursor at = numeric(start), end = letters(at);
    if (!end) return at;
    if (is_digit(*end)) return code(at);
    int is_amount = either_width(at[-2], '.') || (is_digit(at[-2]) && (is_digit(at[-3]) || either_width(at[-3], '.')));
    return is(*at, UPPER) && !is(at[1], CASED) && !is_amount ? end : at;
}

static Cursor uncased_letters(Cursor at) {
    while (is(*at, UNCASED | MARK) || *at == 0x200C || *at == 0x200D) at++;
    return at;
}

void join_numbers_and_codes(const Text *text) {
    for (Cursor at = text->codes, stop = at + text->length; at < stop;) {
        uint32_t kinds = kinds_of(*at);
        Cursor end = at + 1;
        if (kinds & (DIGIT | CASED | UNCASED)) {
            end = kinds & DIGIT ? number_with_letters(at) : kinds & CASED ? code(at) : uncased_letters(at);
            join_span(text, at, end);
        }
        at = end;
    }
}
