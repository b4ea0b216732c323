#include "output/json_writer.h"

#include "support/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void break_line(int depth)
{
    printf("\n%*s", 2 * depth, "");
}

static void begin_value(json_writer *out, const char *key)
{
    if (out->follows_value) fputs(out->inline_depth ? ", " : ",", stdout);
    if (out->depth > 0 && !out->inline_depth) break_line(out->depth);
    if (key) printf("\"%s\": ", key);
    out->follows_value = true;
}

static void begin_container(json_writer *out, const char *key, json_layout layout, char bracket)
{
    begin_value(out, key);
    putchar(bracket);
    out->depth++;
    out->follows_value = false;
    if (layout == ONE_LINE && !out->inline_depth) out->inline_depth = out->depth;
}

static void end_container(json_writer *out, char bracket)
{
    if (out->follows_value && !out->inline_depth) break_line(out->depth - 1);
    putchar(bracket);
    if (out->inline_depth == out->depth) out->inline_depth = 0;
    out->follows_value = true;
    if (--out->depth == 0) putchar('\n');
}

void begin_object(json_writer *out, const char *key, json_layout layout)
{
    begin_container(out, key, layout, '{');
}

void end_object(json_writer *out)
{
    end_container(out, '}');
}

void begin_list(json_writer *out, const char *key, json_layout layout)
{
    begin_container(out, key, layout, '[');
}

void end_list(json_writer *out)
{
    end_container(out, ']');
}

static void write_literal(json_writer *out, const char *key, const char *literal)
{
    begin_value(out, key);
    fputs(literal, stdout);
}

void write_null(json_writer *out, const char *key)
{
    write_literal(out, key, "null");
}

void write_boolean(json_writer *out, const char *key, bool truth)
{
    write_literal(out, key, truth ? "true" : "false");
}

void write_count(json_writer *out, const char *key, size_t count)
{
    begin_value(out, key);
    printf("%zu", count);
}

void write_number(json_writer *out, const char *key, double number)
{
    /* 17 digits always suffice, but would turn 0.1 into 0.10000000000000001. */
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", number == 0 ? 0 : number);
    if (strtod(digits, NULL) != number) snprintf(digits, sizeof digits, "%.17g", number);
    write_literal(out, key, isfinite(number) ? digits : "null");
}

void write_vector(json_writer *out, const char *key, carom_vec3 vector)
{
    begin_list(out, key, ONE_LINE);
    write_number(out, NULL, vector.x);
    write_number(out, NULL, vector.y);
    write_number(out, NULL, vector.z);
    end_list(out);
}

void write_string(json_writer *out, const char *key, const char *text)
{
    write_literal(out, key, "\"");
    while (*text) {
        const character next = first_character(text);
        if (!next.valid)
            printf("\\\\x%02X", (unsigned)next.code);
        else if (is_control(next.code))
            printf("\\u%04x", (unsigned)next.code);
        else if (*text == '"' || *text == '\\')
            printf("\\%c", *text);
        else
            fwrite(text, 1, next.length, stdout);
        text += next.length;
    }
    putchar('"');
}
