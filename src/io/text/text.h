/* Scanning lines, words and integers. Lines end in LF, CRLF or CR, and keywords have no case. */
#ifndef CAROM_IO_TEXT_TEXT_H
#define CAROM_IO_TEXT_TEXT_H

#include "io/scanner.h"
#include "io/text/number.h"

typedef struct span {
    const char *start;
    size_t length;
} span;

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

static inline bool is_line_break(char c)
{
    return c == '\n' || c == '\r';
}

static inline bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* Unlike tolower(), the same in every locale. */
static inline char lower_case(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool is_letter(char c)
{
    return lower_case(c) >= 'a' && lower_case(c) <= 'z';
}

/* `keyword` is in lower case. */
static inline bool span_is(span word, const char *keyword)
{
    if (word.length != strlen(keyword)) return false;
    for (size_t i = 0; i < word.length; i++)
        if (lower_case(word.start[i]) != keyword[i]) return false;
    return true;
}

static inline span span_of(const char *text)
{
    return (span){text, strlen(text)};
}

/* `ending` is in lower case, with its dot. */
static inline bool has_ending(const char *name, const char *ending)
{
    const char *dot = strrchr(name, '.');
    return dot && span_is(span_of(dot), ending);
}

/* The end of the file reads as a line break. */
static inline char peek(const scanner *in)
{
    return (char)(in->at < in->end ? *in->at : '\n');
}

static inline void skip_blanks(scanner *in)
{
    while (is_blank(peek(in))) in->at++;
}

/* Stops before the line break. */
static inline void skip_line(scanner *in)
{
    while (!is_line_break(peek(in))) in->at++;
}

/* Skips blanks, and tells whether at most a comment is left on the line. */
static inline bool line_is_over(scanner *in)
{
    skip_blanks(in);
    return is_line_break(peek(in)) || *in->at == '#';
}

/* Skips blanks, comments and line breaks, and tells whether anything is left. */
static inline bool find_word(scanner *in)
{
    while (line_is_over(in)) {
        skip_line(in);
        if (in->at == in->end) return false;
        in->at++;
    }
    return true;
}

/* The next word on this line; empty if there is none. */
static inline span take_word(scanner *in)
{
    skip_blanks(in);
    const char *start = in->at;
    while (!is_space(peek(in))) in->at++;
    return (span){start, (size_t)(in->at - start)};
}

/* Moves past the next word, on any line, if it is `keyword`. */
static inline bool accept_word(scanner *in, const char *keyword)
{
    find_word(in);
    const char *start = in->at;
    if (span_is(take_word(in), keyword)) return true;
    in->at = start;
    return false;
}

/* Whether a number may end just before `at`. A backslash continues an OBJ line, and a # starts a
 * comment, except in 1.#INF and 1.#QNAN, which Microsoft's C library prints. */
static inline bool ends_number(const scanner *in, const char *at)
{
    return at == in->end || is_space(*at) || (*at == '#' && at[-1] != '.') || *at == '\\';
}

/* Moves past the next word if it is a NaN or an infinity, as some C library prints one: nan, -inf,
 * -nan(ind) or 1.#QNAN. */
static inline bool accept_non_finite(scanner *in)
{
    scanner rest = *in;
    const span word = take_word(&rest);
    const size_t sign = word.length > 0 && (*word.start == '-' || *word.start == '+');
    const span opening = {word.start + sign, 3};
    const bool found =
        word.length >= sign + opening.length &&
        (span_is(opening, "nan") || span_is(opening, "inf") || span_is(opening, "1.#"));
    if (found) *in = rest;
    return found;
}

/* Reads a signed run of digits, if there is one here that is certain to fit. */
static inline bool accept_integer(scanner *in, int64_t *value)
{
    enum { MOST_DIGITS = 18 };
    const char sign = peek(in);
    const char *first = in->at + (sign == '-' || sign == '+'), *at = first;
    uint64_t size = 0;
    for (; at < in->end && is_digit(*at); at++) size = 10 * size + (uint64_t)(*at - '0');
    if (at == first || at - first > MOST_DIGITS) return false;
    *value = sign == '-' ? -(int64_t)size : (int64_t)size;
    in->at = at;
    return true;
}

/* Sets the message "expected `wanted`, but found" whatever is next on the line. */
__attribute__((cold)) void crm_set_expectation_error(const scanner *in, const char *wanted);

/* Evaluates to CAROM_BAD_FILE, after setting that message. */
#define EXPECTED(in, wanted) (crm_set_expectation_error(in, wanted), CAROM_BAD_FILE)

/* Checks that the rest of the file is text, and drops a final NUL or Ctrl-Z. */
carom_status crm_begin_text(scanner *in);

/* The rest of the line, without blanks at either end. */
span crm_take_line(scanner *in);

/* Reads the next word, on any line, as a whole number. `what` names it in messages. */
carom_status crm_take_integer(scanner *in, const char *what, int64_t *value);

/* Likewise, but it must not be negative. */
carom_status crm_take_count(scanner *in, const char *what, uint64_t *count);

#endif
