/* URLs, e-mail addresses and domain names: the pattern of text/addresses.py.
 * Each function takes the start of a possible match, and returns its end or NULL. */
#include <string.h>

#include "text.h"

#define WIDE_OFFSET 0xFEE0
#define LONGEST_SCHEME 16
#define MOST_LABELS 8

static const char LABEL[] = "-", LOCAL[] = "._%+-", PART[] = "-._~:/?#@!$&*+,;=%'|";
static const char *const ENDINGS[] = {"com", "net", "org", "edu", "gov", "info", "io", "cn", "hk", "tw", "vn"};

static int among(uint32_t code, const char *signs) { return code && code < 128 && strchr(signs, (int)code); }
static int is_ascii_letter(uint32_t code) { return (code | 32) >= 'a' && (code | 32) <= 'z'; }

/* The other full-width signs are Chinese punctuation, and end an address. */
static uint32_t narrow(uint32_t code) {
    uint32_t ascii = code - WIDE_OFFSET;
    return ascii < 128 && (is_ascii_letter(ascii) || among(ascii, "./@_-=&%#~")) ? ascii : code;
}

static int belongs(uint32_t code, const char *signs) {
    return is(code, LATIN | MARK | DIGIT) || among(narrow(code), signs);
}

static Cursor skip(Cursor at, const char *signs) {
    while (belongs(*at, signs)) at++;
    return at;
}

/* What follows the host. It has only whole pairs of brackets, and does not end in a sentence's mark. */
static Cursor rest(Cursor at) {
    for (Cursor end = NULL;; at++) {
        if (among(*at, "([{")) {
            uint32_t closing = *at == '(' ? ')' : *at + 2;
            at = skip(at + 1, PART);
            if (*at != closing) return end;
        } else if (!belongs(*at, PART)) {
            return end;
        }
        if (!among(narrow(*at), ".,;:!?'|")) end = at + 1;
    }
}

static int spells(Cursor at, const char *lower_case) {
    for (; *lower_case; at++, lower_case++)
        if ((narrow(*at) | 32) != (uint32_t)*lower_case) return 0;
    return 1;
}

static int is_in_scheme(uint32_t code) { return is_ascii_letter(narrow(code)) || among(code, "0123456789+"); }

static Cursor url(Cursor start) {
    if (!is_ascii_letter(narrow(*start))) return NULL;
    Cursor at = start + 1;
    while (at - start < LONGEST_SCHEME && is_in_scheme(*at)) at++;
    int has_colon = at - start > 1 && (*at == ':' || *at == ':' + WIDE_OFFSET);
    if (has_colon && narrow(at[1]) == '/' && narrow(at[2]) == '/') return rest(at + 3);
    return spells(start, "www") && narrow(start[3]) == '.' ? rest(start + 4) : NULL;
}

static int opens_label(Cursor at, char sign) { return narrow(*at) == (uint32_t)sign && belongs(at[1], LABEL); }

static Cursor mailbox(Cursor at) {
    if (belongs(at[-1], LOCAL) || !belongs(*at, LOCAL)) return NULL;
    at = skip(at, LOCAL);
    if (*at == '\'' && belongs(at[1], LOCAL)) at = skip(at + 1, LOCAL);
    if (!opens_label(at, '@')) return NULL;
    at = skip(at + 1, LABEL);
    if (!opens_label(at, '.')) return NULL;
    while (opens_label(at, '.')) at = skip(at + 1, LABEL);
    return at;
}

static int is_ending(Cursor start, Cursor end) {
    for (size_t i = 0; i < sizeof ENDINGS / sizeof *ENDINGS; i++)
        if ((size_t)(end - start) == strlen(ENDINGS[i]) && spells(start, ENDINGS[i])) return 1;
    return 0;
}

static Cursor domain(Cursor at) {
    if (belongs(at[-1 - (narrow(at[-1]) == '.')], LABEL) || !belongs(*at, LABEL)) return NULL;
    Cursor end = NULL;
    at = skip(at, LABEL);
    for (int labels = 0; labels < MOST_LABELS && opens_label(at, '.'); labels++) {
        Cursor label = at + 1;
        at = skip(label, LABEL);
        if (is_ending(label, at)) end = at;
    }
    if (!end) return NULL;
    at = narrow(*end) == '/' || (*end == ':' && is(end[1], DIGIT)) ? rest(end) : NULL;
    return at ? at : end;
}

void join_addresses(const Text *text) {
    for (Cursor at = text->codes, stop = at + text->length; at < stop; at++) {
        if (!is(*at, TOUCHY)) continue;
        Cursor end = url(at);
        if (!end) end = mailbox(at);
        if (!end) end = domain(at);
        if (!end) continue;
        bind(text, at, CUT);
        bind(text, end, CUT);
        join_span(text, at, end);
        at = end - 1;
    }
}
