/* Makes mesh files in memory, and measures what is read from them. */
#ifndef TESTS_IO_SAMPLES_H
#define TESTS_IO_SAMPLES_H

#include "support/harness.h"

#include <stdio.h>

#define OBJ_CORNERS "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
#define OBJ_TRIANGLE OBJ_CORNERS "f 1 2 3\n"
#define STL_FACET                                                                                  \
    "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 "                      \
    "0\nendloop\nendfacet\n"
#define PLY_XYZ "property float x\nproperty float y\nproperty float z\n"
#define PLY_LIST "property list uchar int vertex_indices\n"
#define PLY_ELEMENTS "element vertex 3\n" PLY_XYZ "element face 1\n" PLY_LIST "end_header\n"
#define PLY_HEADER "ply\nformat ascii 1.0\n" PLY_ELEMENTS
#define PLAIN_CORNERS "0 0 0\n1 0 0\n0 1 0\n"

typedef struct sample {
    char bytes[2048];
    size_t size;
} sample;

static inline void put_text(sample *file, const char *text)
{
    assert_true(file->size + strlen(text) <= sizeof file->bytes);
    for (; *text; text++) file->bytes[file->size++] = *text;
}

static inline void put_bits(sample *file, uint64_t bits, int size, bool big_endian)
{
    for (int i = 0; i < size; i++)
        file->bytes[file->size++] = (char)(bits >> 8 * (big_endian ? size - 1 - i : i));
}

static inline void put_float(sample *file, float value, bool big_endian)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    put_bits(file, bits, 4, big_endian);
}

/* One facet, with corners at the origin, `x` along the x axis and 1 along the y axis. */
static inline sample binary_stl(const char *header, uint32_t declared_facets, float x)
{
    sample file = {0};
    put_text(&file, header);
    file.size = 80;
    put_bits(&file, declared_facets, 4, false);
    const float numbers[] = {0, 0, 1, 0, 0, 0, x, 0, 0, 0, 1, 0};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) put_float(&file, numbers[i], false);
    file.size += 2;
    return file;
}

/* Parses a copy of just the right size, so that a sanitizer sees any step past its end. */
static inline carom_status try_bytes(const char *name, const void *bytes, size_t size,
                                     carom_mesh_file **file)
{
    void *copy = malloc(size + (size == 0));
    if (!copy) FAIL_TEST("out of memory");
    const carom_status status =
        carom_mesh_file_parse(NULL, memcpy(copy, bytes, size), size, name, file);
    free(copy);
    return status;
}

static inline carom_mesh_file *parse_bytes(const char *name, const void *bytes, size_t size)
{
    carom_mesh_file *file = NULL;
    assert_ok(try_bytes(name, bytes, size, &file));
    return file;
}

static inline carom_mesh_file *parse_text(const char *name, const char *text)
{
    return parse_bytes(name, text, strlen(text));
}

static inline const double *corner_of(const carom_mesh_file *file, size_t triangle, size_t corner)
{
    return file->vertices + 3 * (size_t)file->triangles[3 * triangle + corner];
}

/* The signed area of a triangle, as seen from the positive end of an axis. */
static inline double area_along(const carom_mesh_file *file, size_t triangle, int axis)
{
    const double *a = corner_of(file, triangle, 0), *b = corner_of(file, triangle, 1),
                 *c = corner_of(file, triangle, 2);
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    return ((b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u])) / 2;
}

/* Checks that the file is the one triangle of OBJ_TRIANGLE, and frees it. */
static inline void expect_unit_triangle(carom_mesh_file *file)
{
    static const double corners[3][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    assert_int_equal(file->triangle_count, 1);
    for (size_t i = 0; i < 3; i++)
        assert_memory_equal(corner_of(file, 0, i), corners[i], sizeof corners[i]);
    carom_mesh_file_destroy(file);
}

#endif
