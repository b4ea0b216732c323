/* The readers. Each passes the rest of `mesh->in` to the builder. */
#ifndef CAROM_IO_MESH_FORMATS_H
#define CAROM_IO_MESH_FORMATS_H

#include "io/mesh/builder.h"

carom_status crm_read_msh(mesh_builder *mesh);
carom_status crm_read_obj(mesh_builder *mesh);
carom_status crm_read_off(mesh_builder *mesh);
carom_status crm_read_ply(mesh_builder *mesh);
carom_status crm_read_stl(mesh_builder *mesh);

/* Whether the file is just as long as a binary STL of the count that it holds. Its header is then
 * arbitrary, even if it starts with "solid" or a byte-order mark. */
bool crm_is_whole_binary_stl(const scanner *in);

/* Names what people are often left with in place of a mesh, such as a web page. */
SHARED_API carom_status crm_refuse_stand_ins(const scanner *in);

#endif
