/* Draco has no interface for C. */
#include "files/parsers/codecs.h"

#include <draco/compression/decode.h>

#include <new>

struct draco_mesh {
    draco::Mesh decoded;
};

carom_status crm_draco_open(const char *bytes, size_t size, draco_mesh **mesh, size_t *vertices,
                            size_t *triangles)
{
    try {
        *mesh = new draco_mesh;
        draco::DecoderBuffer buffer;
        buffer.Init(bytes, size);
        if (!draco::Decoder().DecodeBufferToGeometry(&buffer, &(*mesh)->decoded).ok())
            return CAROM_BAD_FILE;
    } catch (const std::bad_alloc &) {
        return CAROM_OUT_OF_MEMORY;
    } catch (const std::exception &) {
        return CAROM_BAD_FILE;
    }
    *vertices = (*mesh)->decoded.num_points();
    *triangles = (*mesh)->decoded.num_faces();
    return CAROM_OK;
}

void crm_draco_corners(const draco_mesh *mesh, uint32_t *corners)
{
    for (draco::FaceIndex face(0); face < mesh->decoded.num_faces(); ++face)
        for (const draco::PointIndex corner : mesh->decoded.face(face)) *corners++ = corner.value();
}

bool crm_draco_attribute(draco_mesh *mesh, uint32_t id, int columns, double *values)
{
    const int index = mesh->decoded.GetAttributeIdByUniqueId(id);
    if (index < 0) return false;
    draco::PointAttribute *attribute = mesh->decoded.attribute(index);
    attribute->set_normalized(false);
    for (draco::PointIndex point(0); point < mesh->decoded.num_points();
         ++point, values += columns) {
        const draco::AttributeValueIndex row = attribute->mapped_index(point);
        if (row.value() >= attribute->size() ||
            !attribute->ConvertValue(row, static_cast<int8_t>(columns), values))
            return false;
    }
    return true;
}

void crm_draco_close(draco_mesh *mesh)
{
    delete mesh;
}
