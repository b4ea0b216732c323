/* Gmsh's MSH 2.2 and 4.1, as its reference manual defines them. A file is a run of sections, each
 * from $Name to $EndName. Only the nodes and the elements matter here, and they come in any order.
 */
#include "io/mesh/formats.h"
#include "io/mesh/volume.h"

/* The shortest records of either form: " 1 0 0 0", " 1 1" and " 1". */
enum { LEAST_NODE_BYTES = 8, LEAST_ELEMENT_BYTES = 4, LEAST_NUMBER_BYTES = 2 };
enum { INT_BYTES = 4, DOUBLE_BYTES = 8 };

typedef struct element_type {
    uint8_t nodes;
    bool is_tetrahedron; /* Any other that is not refused has no volume. */
    const char *refused;
} element_type;

static const char HEXAHEDRA[] = "hexahedra", PRISMS[] = "prisms", PYRAMIDS[] = "pyramids",
                  HIGH_ORDER[] = "tetrahedra above the second order";

static const element_type ELEMENT_TYPES[] = {[1] = {2},
                                             [2] = {3},
                                             [3] = {4},
                                             [4] = {4, true},
                                             [5] = {.refused = HEXAHEDRA},
                                             [6] = {.refused = PRISMS},
                                             [7] = {.refused = PYRAMIDS},
                                             [8] = {3},
                                             [9] = {6},
                                             [10] = {9},
                                             [11] = {10, true},
                                             [12] = {.refused = HEXAHEDRA},
                                             [13] = {.refused = PRISMS},
                                             [14] = {.refused = PYRAMIDS},
                                             [15] = {1},
                                             [16] = {8},
                                             [17] = {.refused = HEXAHEDRA},
                                             [18] = {.refused = PRISMS},
                                             [19] = {.refused = PYRAMIDS},
                                             [20] = {9},
                                             [21] = {10},
                                             [22] = {12},
                                             [23] = {15},
                                             [24] = {15},
                                             [25] = {21},
                                             [26] = {4},
                                             [27] = {5},
                                             [28] = {6},
                                             [29] = {.refused = HIGH_ORDER},
                                             [30] = {.refused = HIGH_ORDER},
                                             [31] = {.refused = HIGH_ORDER}};

typedef struct msh_reader {
    mesh_builder *mesh;
    scanner *in;
    bool has_format, has_blocks, big_endian; /* Version 4.1 has blocks. */
    size_t tag_bytes;                        /* Of a tag or a count, in a binary file. */
    tagged_volume found;
} msh_reader;

static carom_status take_bits(msh_reader *reader, size_t size, const char *what, uint64_t *bits)
{
    scanner *in = reader->in;
    if (bytes_left(in) < size) return REFUSE(in, in->at, "expected %s, but the file ends", what);
    *bits = load_bits(in->at, size, reader->big_endian);
    in->at += size;
    return CAROM_OK;
}

static carom_status take_int(msh_reader *reader, const char *what, int64_t *value)
{
    if (!reader->in->binary) return crm_take_integer(reader->in, what, value);
    uint64_t bits = 0;
    TRY(take_bits(reader, INT_BYTES, what, &bits));
    *value = (int32_t)bits;
    return CAROM_OK;
}

/* A tag or a count. */
static carom_status take_size(msh_reader *reader, const char *what, uint64_t *value)
{
    return reader->in->binary ? take_bits(reader, reader->tag_bytes, what, value)
                              : crm_take_count(reader->in, what, value);
}

static carom_status skip_ints(msh_reader *reader, uint64_t count, const char *what)
{
    TRY(crm_check_claim(reader->in, reader->in->at, count, LEAST_NUMBER_BYTES, "numbers"));
    while (count-- > 0) TRY(take_int(reader, what, &(int64_t){0}));
    return CAROM_OK;
}

/* Binary data starts right after a line feed, and may itself look like white space. */
static void end_text_line(scanner *in)
{
    if (!in->binary) return;
    const char *feed = memchr(in->at, '\n', bytes_left(in));
    in->at = feed ? feed + 1 : in->end;
}

static carom_status take_position(msh_reader *reader)
{
    if (!reader->in->binary) {
        find_word(reader->in);
        return crm_take_vertex(reader->mesh);
    }
    double position[3];
    for (int axis = 0; axis < 3; axis++) {
        uint64_t bits = 0;
        TRY(take_bits(reader, DOUBLE_BYTES, "a coordinate", &bits));
        position[axis] = double_from_bits(bits);
    }
    return crm_add_vertex(reader->mesh, position);
}

/* In text they are the rest of the line. */
static carom_status skip_parameters(msh_reader *reader, int64_t count)
{
    if (!reader->in->binary) skip_line(reader->in);
    for (int64_t i = 0; reader->in->binary && i < count; i++)
        TRY(take_bits(reader, DOUBLE_BYTES, "a parametric coordinate", &(uint64_t){0}));
    return CAROM_OK;
}

static carom_status take_node_tag(msh_reader *reader)
{
    keyed entry = {.value = reader->found.nodes.count};
    TRY(take_size(reader, "a node's tag", &entry.key));
    return LIST_PUSH(&reader->found.nodes, entry);
}

/* In version 2.2 a section's count is text, even in a binary file. */
static carom_status take_total(msh_reader *reader, const char *what, size_t least_bytes,
                               uint64_t *count)
{
    TRY(crm_take_count(reader->in, "a count", count));
    end_text_line(reader->in);
    return crm_check_claim(reader->in, reader->in->at, *count, least_bytes, what);
}

static carom_status read_listed_nodes(msh_reader *reader, bool parametric)
{
    uint64_t count = 0;
    TRY(take_total(reader, "nodes", LEAST_NODE_BYTES, &count));
    while (count-- > 0) {
        int64_t dimension = 0;
        TRY(take_node_tag(reader));
        TRY(take_position(reader));
        if (!parametric) continue;
        TRY(take_int(reader, "an entity's dimension", &dimension));
        TRY(skip_ints(reader, 1, "an entity's tag"));
        TRY(skip_parameters(reader, dimension < 3 ? dimension : 0));
    }
    return CAROM_OK;
}

static carom_status take_type(msh_reader *reader, element_type *type)
{
    int64_t number = 0;
    TRY(take_int(reader, "a type of element", &number));
    const bool listed =
        number >= 0 && (uint64_t)number < sizeof ELEMENT_TYPES / sizeof *ELEMENT_TYPES;
    *type = ELEMENT_TYPES[listed ? number : 0];
    if (type->nodes > 0) return CAROM_OK;
    return REFUSE(reader->in, reader->in->at - 1,
                  "the file has %s (type %lld); mesh it with tetrahedra of order 1 or 2",
                  type->refused ? type->refused : "elements of a high order or of an unknown kind",
                  (long long)number);
}

static carom_status take_element_nodes(msh_reader *reader, element_type type)
{
    for (int k = 0; k < type.nodes; k++) {
        uint64_t tag = 0;
        TRY(take_size(reader, "a node's tag", &tag));
        if (type.is_tetrahedron) TRY(LIST_PUSH(&reader->found.tags, tag));
    }
    if (type.is_tetrahedron)
        TRY(LIST_PUSH(&reader->found.cells, (tagged_cell){reader->in->at - 1, type.nodes}));
    return report_position(reader->in);
}

/* Text gives each element its type and its number of tags. Binary gives those to a run of them. */
static carom_status read_element_run(msh_reader *reader, uint64_t *left)
{
    const bool binary = reader->in->binary;
    uint64_t count = 1, tags = 0;
    element_type type;
    if (!binary) TRY(skip_ints(reader, 1, "an element's tag"));
    TRY(take_type(reader, &type));
    if (binary) TRY(take_size(reader, "a count", &count));
    TRY(take_size(reader, "an element's number of tags", &tags));
    if (count > *left)
        return REFUSE(reader->in, reader->in->at, "there are more elements than were declared");
    for (*left -= count; count > 0; count--) {
        TRY(skip_ints(reader, tags + binary, "an element's tag"));
        TRY(take_element_nodes(reader, type));
    }
    return CAROM_OK;
}

static carom_status read_listed_elements(msh_reader *reader)
{
    uint64_t left = 0;
    TRY(take_total(reader, "elements", LEAST_ELEMENT_BYTES, &left));
    while (left > 0) TRY(read_element_run(reader, &left));
    return CAROM_OK;
}

static carom_status read_node_block(msh_reader *reader, int64_t dimension, uint64_t *count)
{
    int64_t parametric = 0;
    TRY(take_int(reader, "0 or 1, for parametric nodes", &parametric));
    TRY(take_size(reader, "a count", count));
    TRY(crm_check_claim(reader->in, reader->in->at, *count, LEAST_NODE_BYTES, "nodes"));
    for (uint64_t i = 0; i < *count; i++) TRY(take_node_tag(reader));
    for (uint64_t i = 0; i < *count; i++) {
        TRY(take_position(reader));
        if (parametric) TRY(skip_parameters(reader, dimension));
    }
    return CAROM_OK;
}

static carom_status read_element_block(msh_reader *reader, uint64_t *count)
{
    element_type type;
    TRY(take_type(reader, &type));
    TRY(take_size(reader, "a count", count));
    TRY(crm_check_claim(reader->in, reader->in->at, *count, LEAST_ELEMENT_BYTES, "elements"));
    for (uint64_t i = 0; i < *count; i++) {
        TRY(take_size(reader, "an element's tag", &(uint64_t){0}));
        TRY(take_element_nodes(reader, type));
    }
    return CAROM_OK;
}

static carom_status read_blocks(msh_reader *reader, bool of_nodes)
{
    uint64_t blocks = 0, declared = 0, total = 0;
    end_text_line(reader->in);
    TRY(take_size(reader, "a count", &blocks));
    TRY(take_size(reader, "a count", &declared));
    const char *place = reader->in->at;
    for (int i = 0; i < 2; i++) TRY(take_size(reader, "the range of the tags", &(uint64_t){0}));
    while (blocks-- > 0) {
        int64_t dimension = 0;
        uint64_t count = 0;
        TRY(take_int(reader, "an entity's dimension", &dimension));
        TRY(skip_ints(reader, 1, "an entity's tag"));
        TRY(of_nodes ? read_node_block(reader, dimension, &count)
                     : read_element_block(reader, &count));
        total += count;
    }
    if (total == declared) return CAROM_OK;
    return REFUSE(reader->in, place, "%llu %s are declared, but the blocks hold %llu",
                  (unsigned long long)declared, of_nodes ? "nodes" : "elements",
                  (unsigned long long)total);
}

static carom_status begin_binary(msh_reader *reader, uint64_t data_size)
{
    scanner *in = reader->in;
    /* In version 2.2 the size is that of a coordinate. */
    if (data_size != DOUBLE_BYTES && !(reader->has_blocks && data_size == INT_BYTES))
        return REFUSE(in, in->at, "a data size of %llu is not read", (unsigned long long)data_size);
    reader->tag_bytes = reader->has_blocks ? (size_t)data_size : INT_BYTES;
    in->binary = reader->mesh->precision.has_doubles = true;
    end_text_line(in);
    reader->big_endian = peek(in) == '\0';
    int64_t one = 0;
    TRY(take_int(reader, "the number 1", &one));
    return one == 1 ? CAROM_OK : REFUSE(in, in->at - INT_BYTES, "expected the number 1 in binary");
}

static carom_status read_format(msh_reader *reader)
{
    scanner *in = reader->in;
    uint64_t binary = 0, data_size = 0;
    reader->has_format = true;
    reader->has_blocks = accept_word(in, "4.1");
    /* The earlier forms of version 2 have the same nodes and elements. */
    if (!reader->has_blocks && !accept_word(in, "2.2") && !accept_word(in, "2.1") &&
        !accept_word(in, "2.0") && !accept_word(in, "2"))
        return EXPECTED(in, "version 2.2 or 4.1");
    TRY(crm_take_count(in, "0 for text or 1 for binary", &binary));
    TRY(crm_take_count(in, "the data size", &data_size));
    return binary ? begin_binary(reader, data_size) : crm_begin_text(in);
}

/* Moves past the word that ends a section, if that is next. `name` starts with its $. */
static bool accept_end(scanner *in, span name)
{
    const span opening = {in->at, strlen("$end")};
    const size_t length = opening.length + name.length - 1;
    if (bytes_left(in) < length || !span_is(opening, "$end")) return false;
    for (size_t i = 1; i < name.length; i++)
        if (lower_case(in->at[opening.length + i - 1]) != lower_case(name.start[i])) return false;
    if (bytes_left(in) > length && !is_space(in->at[length])) return false;
    in->at += length;
    return true;
}

static carom_status skip_section(scanner *in, span name)
{
    for (; (in->at = memchr(in->at, '$', bytes_left(in))); in->at++)
        if (accept_end(in, name)) return CAROM_OK;
    in->at = in->end;
    return REFUSE(in, name.start, "this section has no end; is the file cut short?");
}

static carom_status read_section(msh_reader *reader)
{
    /* A longer name is damage, and looking for its end would be slow. */
    enum { LONGEST_NAME = 256 };
    scanner *in = reader->in, rest = *in;
    const span name = take_word(&rest);
    const bool parametric = span_is(name, "$parametricnodes"),
               nodes = parametric || span_is(name, "$nodes"), elements = span_is(name, "$elements");
    if (*name.start != '$' || name.length > LONGEST_NAME ||
        (!reader->has_format && (nodes || elements || span_is(name, "$nod"))))
        return EXPECTED(in, reader->has_format ? "a section, such as $Nodes"
                                               : "$MeshFormat, as in Gmsh's formats 2.2 and 4.1");
    in->at = rest.at;
    if (nodes || elements)
        TRY(reader->has_blocks ? read_blocks(reader, nodes)
            : nodes            ? read_listed_nodes(reader, parametric)
                               : read_listed_elements(reader));
    else if (!span_is(name, "$meshformat"))
        return skip_section(in, name);
    else if (reader->has_format)
        return REFUSE(in, name.start, "a second $MeshFormat; were two files joined?");
    else
        TRY(read_format(reader));
    find_word(in);
    return accept_end(in, name) ? CAROM_OK : EXPECTED(in, "the section's $End");
}

carom_status crm_read_msh(mesh_builder *mesh)
{
    msh_reader reader = {mesh, .in = mesh->in};
    carom_status status = CAROM_OK;
    while (status == CAROM_OK && find_word(reader.in)) status = read_section(&reader);
    if (status == CAROM_OK) status = crm_add_volume(mesh, &reader.found);
    crm_free_tagged_volume(&reader.found);
    return status;
}
