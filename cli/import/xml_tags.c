#include "import/xml_tags.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The last character of the markup that starts at `open`; NULL if it is unfinished. */
static const char *find_close(const char *open)
{
    const char *closer = strncmp(open, "<!--", 4) == 0  ? "-->"
                         : strncmp(open, "<![", 3) == 0 ? "]]>"
                                                        : ">";
    for (const char *at = strchr(open, *closer); at; at = strchr(at + 1, *closer))
        if (strncmp(at, closer, strlen(closer)) == 0) return at + strlen(closer) - 1;
    return NULL;
}

tag next_tag(const char *text)
{
    const char *open = strchr(text, '<');
    return open ? (tag){open + 1, find_close(open)} : (tag){text, NULL};
}

bool is_named(tag found, const char *name)
{
    const size_t length = strlen(name);
    return strncmp(found.start, name, length) == 0 && strchr(BLANKS "/>", found.start[length]);
}

const char *attribute(tag found, const char *name)
{
    const size_t length = strlen(name);
    for (const char *at = found.start; at + length < found.end; at++) {
        if (!strchr(BLANKS, at[0]) || strncmp(at + 1, name, length) != 0) continue;
        const char *equals = at + 1 + length + strspn(at + 1 + length, BLANKS);
        if (*equals == '=') return equals + strspn(equals, "=\"'" BLANKS);
    }
    return NULL;
}

static double number_in(const char *word, size_t length)
{
    char copy[400], *end = NULL;
    if (length == 0 || length >= sizeof copy) return NAN;
    memcpy(copy, word, length);
    copy[length] = '\0';
    char *comma = strchr(copy, ',');
    if (comma) *comma = '.';
    const double number = strtod(copy, &end);
    return *end ? NAN : number;
}

double numeric_attribute(tag found, const char *name, double absent)
{
    const char *value = attribute(found, name);
    return value ? number_in(value, strcspn(value, "\"'" BLANKS)) : absent;
}

size_t count_words(tag found)
{
    size_t count = 0;
    const char *text = has_content(found) ? found.end + 1 : "";
    for (text += strspn(text, BLANKS); *text && *text != '<'; text += strspn(text, BLANKS)) {
        text += strcspn(text, BLANKS "<");
        count++;
    }
    return count;
}

double take_number(const char **text)
{
    const char *word = *text + strspn(*text, BLANKS);
    *text = word + strcspn(word, BLANKS "<");
    return number_in(word, (size_t)(*text - word));
}
