#include "output/json_writer.h"

#include "support/text.h"

#include <math.h>

static void break_line(json_writer *out, int depth)
{
    fprintf(out->stream, "\n%*s", 2 * depth, "");
}

static void begin_value(json_writer *out, const char *key)
{
    if (out->follows_value) fputs(out->inline_depth ? ", " : ",", out->stream);
    if (out->depth > 0 && !out->inline_depth) break_line(out, out->depth);
    if (key) fprintf(out->stream, "\"%s\": ", key);
    out->follows_value = true;
}

static void begin_container(json_writer *out, const char *key, json_layout layout, char bracket)
{
    begin_value(out, key);
    fputc(bracket, out->stream);
    out->depth++;
    out->follows_value = false;
    if (layout == ONE_LINE && !out->inline_depth) out->inline_depth = out->depth;
}

static void end_container(json_writer *out, char bracket)
{
    if (out->follows_value && !out->inline_depth) break_line(out, out->depth - 1);
    fputc(bracket, out->stream);
    if (out->inline_depth == out->depth) out->inline_depth = 0;
    out->follows_value = true;
    if (--out->depth == 0) fputc('\n', out->stream);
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
    fputs(literal, out->stream);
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
    fprintf(out->stream, "%zu", count);
}

void write_number(json_writer *out, const char *key, double number)
{
    write_literal(out, key, isfinite(number) ? carom_format_number(number).text : "null");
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
    begin_value(out, key);
    put_escaped(out->stream, text, CAROM_TEXT_JSON);
}
