/* Finds the triangles that bound nothing: those without area, and repeats.
 *
 * A face that is given twice is not always a repeat: two parts may each have it, as flush cubes do.
 * Such faces hang together in *sheaves*, and the edges around a sheaf vote on how often it must
 * stand for them to be closed. */
#include "base/disjoint_sets.h"
#include "shape/mesh/repair/faces.h"

typedef struct face_copies {
    uint32_t first; /* The earliest triangle with these corners. */
    bool reversed;  /* Beside that. */
    /* The rest is known at the first alone. */
    uint32_t count, kept;
    uint32_t second; /* The next to keep; one that faces the other way, if any does. */
} face_copies;

/* Known at a sheaf's root: the majority so far, as Boyer and Moore find it. */
typedef struct sheaf {
    uint32_t choice, lead;
} sheaf;

typedef struct sifter {
    mesh_faces *faces;
    edge_uses uses; /* The loose and the crowded ones. */
    LIST(keyed) by_corner;
    face_copies *copies;
    disjoint_sets sheaves;
    sheaf *ballots;
} sifter;

static void note_copy(const sifter *s, edge_use first, edge_use copy)
{
    face_copies *original = &s->copies[use_triangle(first)], *own = &s->copies[use_triangle(copy)];
    if (own->first != use_triangle(copy)) return;
    *own = (face_copies){use_triangle(first), use_descends(first) != use_descends(copy), 0, 0, 0};
    if (original->count == 1 || (own->reversed && !s->copies[original->second].reversed))
        original->second = use_triangle(copy);
    original->count++;
}

static carom_status find_copies(sifter *s, const edge_use *uses, size_t count, bool *any)
{
    TRY(LIST_RESERVE(&s->by_corner, count));
    keyed *order = s->by_corner.items;
    for (size_t i = 0; i < count; i++) order[i] = (keyed){far_corner(s->faces, uses[i]), i};
    TRY(crm_sort_keyed(order, count));
    for (size_t i = 1, first = 0; i < count; i++) {
        if (order[i].key != order[first].key) first = i;
        if (first != i) note_copy(s, uses[order[first].value], uses[order[i].value]);
        *any |= first != i;
    }
    return CAROM_OK;
}

static bool is_first(const sifter *s, edge_use use)
{
    return s->copies[use_triangle(use)].first == use_triangle(use);
}

/* Joins two faces that are given equally often, and that are alone at an edge. */
static void bind_sheaves(const sifter *s, const edge_use *uses, size_t count)
{
    uint32_t firsts[2] = {0}, found = 0;
    for (size_t i = 0; i < count; i++)
        if (is_first(s, uses[i]) && found++ < 2) firsts[found - 1] = use_triangle(uses[i]);
    if (found == 2 && s->copies[firsts[0]].count == s->copies[firsts[1]].count)
        sets_join(s->sheaves, firsts[0], firsts[1], false);
}

static uint32_t common_factor(uint32_t a, uint32_t b)
{
    return b == 0 ? a : common_factor(b, a % b);
}

/* A factor that all the faces at an edge share comes from repeating the whole mesh, unless many
 * meet there alike, as walls do deep among flush parts. Each copy needs some other face to go on
 * into. */
static void cast_votes(const sifter *s, const edge_use *uses, size_t count)
{
    uint32_t factor = 0, faces = 0;
    for (size_t i = 0; i < count; i++) {
        factor = common_factor(factor, s->copies[use_triangle(uses[i])].count);
        faces += is_first(s, uses[i]);
    }
    const bool alike = count == (size_t)faces * factor;
    for (size_t i = 0; i < count && (faces > 2 || !alike); i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): each face has at least one copy. */
        const uint32_t own = s->copies[use_triangle(uses[i])].count / factor,
                       others = (uint32_t)count / factor - own;
        const uint32_t choice = alike ? 2 : own > others ? others : own - (own + others) % 2;
        sheaf *ballot = &s->ballots[sets_find(s->sheaves, use_triangle(uses[i])).root];
        if (ballot->lead == 0) ballot->choice = choice;
        ballot->lead = ballot->choice == choice ? ballot->lead + 1 : ballot->lead - 1;
    }
}

static bool keep(const sifter *s, uint32_t triangle)
{
    face_copies *first = &s->copies[s->copies[triangle].first];
    const uint32_t wanted =
        s->ballots[sets_find(s->sheaves, s->copies[triangle].first).root].choice;
    if (first == &s->copies[triangle]) return true;
    return wanted >= 2 && (first->second == triangle || ++first->kept <= wanted - 2);
}

static carom_status drop_face(mesh_faces *faces, uint32_t triangle)
{
    TRY(change_faces(faces));
    uint32_t *corners = faces->items[triangle].corners;
    corners[1] = corners[2] = corners[0];
    return CAROM_OK;
}

static carom_status drop_repeats(sifter *s)
{
    mesh_faces *faces = s->faces;
    const uint32_t triangles = faces->mesh->info.triangles;
    TRY(append_uses(&s->uses, faces->loose.items, faces->loose.count));
    TRY(append_uses(&s->uses, faces->crowded.items, faces->crowded.count));
    TRY(ALLOCATE(s->copies, triangles));
    for (uint32_t i = 0; i < triangles; i++) s->copies[i] = (face_copies){.first = i, .count = 1};
    bool any = false;
    FOR_EACH_EDGE (uses, run, &s->uses)
        if (run > 1) TRY(find_copies(s, uses, run, &any));
    if (!any) return CAROM_OK;

    TRY(sets_create(&s->sheaves, triangles));
    TRY(ALLOCATE_ZEROED(s->ballots, triangles));
    FOR_EACH_EDGE (uses, run, &s->uses) bind_sheaves(s, uses, run);
    FOR_EACH_EDGE (uses, run, &s->uses) cast_votes(s, uses, run);
    for (uint32_t i = 0; i < triangles; i++) {
        if (keep(s, i)) continue;
        TRY(LIST_PUSH(&faces->repeats, (repeat){i, s->copies[i].first, s->copies[i].reversed}));
        TRY(drop_face(faces, i));
    }
    return CAROM_OK;
}

/* One that fills a T-junction has no loose edge, and stays. */
static carom_status drop_needles(mesh_faces *faces)
{
    const triangle_mesh *mesh = faces->mesh;
    const double width = scalar_min(4 * mesh->rounding, FINE_CRACK * shape_size(&mesh->shape)) +
                         SHAPE_ERROR * (mesh->shape.radius + norm(mesh->shape.centre));
    for (size_t i = 0; i < faces->loose.count; i++) {
        const uint32_t triangle = use_triangle(faces->loose.items[i]);
        vec3 c[3];
        centred_corners(mesh, triangle, c);
        const double square = squared(sub(c[1], c[0])) + squared(sub(c[2], c[0]));
        if (squared(area_vector(c)) <= width * width * square) TRY(drop_face(faces, triangle));
    }
    return CAROM_OK;
}

static bool shares_an_edge(const mesh_faces *faces)
{
    for (size_t i = 1; i < faces->loose.count; i++)
        if (faces->loose.items[i].key == faces->loose.items[i - 1].key) return true;
    return faces->crowded.count > 0;
}

carom_status crm_drop_spares(mesh_faces *faces)
{
    sifter s = {.faces = faces};
    const carom_status status = shares_an_edge(faces) ? drop_repeats(&s) : CAROM_OK;
    carom_free(s.uses.items);
    carom_free(s.by_corner.items);
    carom_free(s.copies);
    carom_free(s.sheaves.links);
    carom_free(s.ballots);
    return status == CAROM_OK ? drop_needles(faces) : status;
}
