#include "check/exclusions.h"

#include "base/sort.h"
#include "carom/writing.h"

carom_status crm_exclude(carom_assembly *assembly, const member_list sides[2])
{
    member *members = assembly->members.items;
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < sides[side].count; i++)
            TRY(LIST_RESERVE(&members[sides[side].items[i]].exclusions, 2));
    for (uint32_t side = 0; side < 2; side++)
        for (size_t i = 0; i < sides[side].count; i++) {
            member *own = &members[sides[side].items[i]];
            const uint32_t tag = 2 * assembly->exclusion_count + side;
            const size_t count = own->exclusions.count;
            if (count == 0 || own->exclusions.items[count - 1] != tag)
                own->exclusions.items[own->exclusions.count++] = tag;
        }
    assembly->exclusion_count++;
    return CAROM_OK;
}

static bool has_tag(const member *own, uint32_t tag)
{
    size_t low = 0;
    for (size_t high = own->exclusions.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (own->exclusions.items[middle] < tag)
            low = middle + 1;
        else
            high = middle;
    }
    return low < own->exclusions.count && own->exclusions.items[low] == tag;
}

bool crm_is_excluded(const member *a, const member *b)
{
    const member *few = a->exclusions.count < b->exclusions.count ? a : b;
    for (size_t i = 0; i < few->exclusions.count; i++)
        if (has_tag(few == a ? b : a, few->exclusions.items[i] ^ 1)) return true;
    return false;
}

static const char *after_character(const char *text)
{
    for (text++; (*text & 0xC0) == 0x80;) text++;
    return text;
}

/* Only the latest star is ever tried again, so the time is at most the product of the lengths. */
bool crm_matches(const char *pattern, const char *name)
{
    const char *after_star = NULL, *starred = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            starred = name;
        } else if (*pattern == '?' || *pattern == *name) {
            name = *pattern++ == '?' ? after_character(name) : name + 1;
        } else if (after_star) {
            pattern = after_star;
            name = starred = after_character(starred);
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == 0;
}

carom_status carom_assembly_ignore(carom_assembly *assembly, size_t a, size_t b)
{
    TRY(crm_expect_member(assembly, a));
    TRY(crm_expect_member(assembly, b));
    return crm_exclude(assembly, (member_list[]){{&(uint32_t){(uint32_t)a}, 1, 1},
                                                 {&(uint32_t){(uint32_t)b}, 1, 1}});
}

static carom_status list_matches(const carom_assembly *assembly, const char *pattern,
                                 member_list *found)
{
    REQUIRE(pattern);
    for (uint32_t i = 0; i < assembly->members.count; i++)
        if (crm_matches(pattern, assembly->members.items[i].name)) TRY(LIST_PUSH(found, i));
    if (found->count > 0) return CAROM_OK;
    carom_spelling guess = {.typed = pattern};
    for (size_t i = 0; i < assembly->members.count; i++)
        carom_spelling_consider(&guess, assembly->members.items[i].name);
    return FAIL(CAROM_INVALID_INPUT, "\"%.200s\" matches no body; %s \"%.200s\"%s", pattern,
                guess.close ? "did you mean" : "the nearest name is",
                guess.nearest ? guess.nearest : "", guess.close ? "?" : "");
}

carom_status carom_assembly_ignore_names(carom_assembly *assembly, const char *a, const char *b)
{
    REQUIRE(assembly);
    member_list sides[2] = {{0}, {0}};
    carom_status status = list_matches(assembly, a, &sides[0]);
    if (status == CAROM_OK) status = list_matches(assembly, b, &sides[1]);
    if (status == CAROM_OK) status = crm_exclude(assembly, sides);
    carom_free(sides[0].items);
    carom_free(sides[1].items);
    return status;
}

/* `tagged` holds each tag with its body, in order. An exclusion has bodies on both sides. */
static carom_status spell_out(const carom_index_pairs *tagged, carom_index_pairs *pairs)
{
    const carom_index_pair *all = tagged->items;
    for (size_t first = 0, middle = 0, end = 0; first < tagged->count; first = end) {
        for (middle = first; all[middle].a == all[first].a;) middle++;
        for (end = middle; end < tagged->count && all[end].a == all[middle].a;) end++;
        if (pairs->count + (middle - first) * (end - middle) > CAROM_MAX_LISTED_PAIRS)
            return FAIL(CAROM_INVALID_INPUT,
                        "more than %d pairs are ignored one by one; use groups and masks",
                        CAROM_MAX_LISTED_PAIRS);
        for (size_t i = first; i < middle; i++)
            for (size_t j = middle; j < end; j++) {
                const uint32_t a = all[i].b, b = all[j].b;
                if (a != b) TRY(LIST_PUSH(pairs, (carom_index_pair){a < b ? a : b, a < b ? b : a}));
            }
    }
    return crm_sort_pairs(pairs);
}

static carom_status list_tags(const carom_assembly *assembly, carom_index_pairs *tagged)
{
    for (uint32_t i = 0; i < assembly->members.count; i++) {
        const member *own = &assembly->members.items[i];
        for (size_t k = 0; k < own->exclusions.count; k++)
            TRY(LIST_PUSH(tagged, (carom_index_pair){own->exclusions.items[k], i}));
    }
    return crm_sort_pairs(tagged);
}

carom_status carom_assembly_ignored(const carom_assembly *assembly, carom_index_pairs *pairs)
{
    REQUIRE(pairs);
    pairs->count = 0;
    REQUIRE(assembly);
    carom_index_pairs tagged = {0};
    carom_status status = list_tags(assembly, &tagged);
    if (status == CAROM_OK) status = spell_out(&tagged, pairs);
    carom_free(tagged.items);
    size_t kept = 0;
    for (size_t i = 0; status == CAROM_OK && i < pairs->count; i++)
        if (kept == 0 ||
            memcmp(&pairs->items[i], &pairs->items[kept - 1], sizeof *pairs->items) != 0)
            pairs->items[kept++] = pairs->items[i];
    pairs->count = kept;
    return status;
}

static carom_status fill_scene(const carom_assembly *assembly, carom_index_pairs *ignored,
                               carom_scene *scene)
{
    TRY(carom_assembly_ignored(assembly, ignored));
    for (size_t i = 0; i < assembly->members.count; i++) {
        const scene_body *own = body_at(assembly, i);
        TRY(carom_scene_add(scene, own->shape, &own->pose, &own->options, NULL));
    }
    const scene_body *added = scene->bodies.items;
    for (size_t i = 0; i < ignored->count; i++)
        TRY(carom_scene_ignore(scene, added[ignored->items[i].a].handle,
                               added[ignored->items[i].b].handle, true));
    return CAROM_OK;
}

carom_status carom_assembly_to_scene(const carom_assembly *assembly, carom_scene **scene)
{
    REQUIRE(scene);
    *scene = NULL;
    REQUIRE(assembly);
    TRY(carom_scene_create(scene));
    carom_index_pairs ignored = {0};
    const carom_status status = fill_scene(assembly, &ignored, *scene);
    carom_free(ignored.items);
    if (status == CAROM_OK) return CAROM_OK;
    carom_scene_destroy(*scene);
    *scene = NULL;
    return status;
}
