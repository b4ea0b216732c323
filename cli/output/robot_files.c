/* Spheres in the forms that robot software reads: URDF, and cuRobo's YAML. */
#include "output/sphere_model.h"
#include "support/text.h"

#include <string.h>

/* carom_format_number() with a decimal point, without which YAML 1.1 takes 1e-05 for a string. */
static carom_number_text exact_float(double number)
{
    const carom_number_text plain = carom_format_number(number);
    if (strchr(plain.text, '.')) return plain;
    const int mantissa = (int)strcspn(plain.text, "e");
    carom_number_text pointed;
    snprintf(pointed.text, sizeof pointed.text, "%.*s.0%.5s", mantissa, plain.text,
             plain.text + mantissa);
    return pointed;
}

/* Writes `before`, an attribute's value and `after`. */
static void put_between(FILE *stream, const char *before, const char *name, const char *after)
{
    fprintf(stream, "%s\"", before);
    put_escaped(stream, name, CAROM_TEXT_XML);
    fprintf(stream, "\"%s", after);
}

static void write_urdf_link(FILE *stream, const sphere_link *link)
{
    put_between(stream, "  <link name=", link->name, ">\n");
    for (const carom_ball *own = link->spheres; own < link->spheres + link->figures.leaves; own++)
        fprintf(stream,
                "    <collision>\n"
                "      <origin xyz=\"%s %s %s\" rpy=\"0 0 0\"/>\n"
                "      <geometry><sphere radius=\"%s\"/></geometry>\n"
                "    </collision>\n",
                carom_format_number(own->center.x).text, carom_format_number(own->center.y).text,
                carom_format_number(own->center.z).text, carom_format_number(own->radius).text);
    fputs("  </link>\n", stream);
}

bool write_spheres_urdf(FILE *stream, const void *content)
{
    const sphere_model *fitted = content;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", stream);
    put_between(stream, "<robot name=", fitted->name, ">\n");
    for (size_t i = 0; i < fitted->link_count; i++) write_urdf_link(stream, &fitted->links[i]);
    /* A robot has one root. */
    for (size_t i = 1; i < fitted->link_count; i++) {
        fprintf(stream, "  <joint name=\"carom_joint_%zu\" type=\"fixed\">\n", i);
        put_between(stream, "    <parent link=", fitted->links[0].name, "/>\n");
        put_between(stream, "    <child link=", fitted->links[i].name, "/>\n");
        fputs("  </joint>\n", stream);
    }
    fputs("</robot>\n", stream);
    return true;
}

static void write_yaml_link(FILE *stream, const sphere_link *link)
{
    /* YAML wants a mark before a key of over 1024 characters, and an escape makes 6 of one byte. */
    const bool is_long = 6 * strlen(link->name) + 2 > 1024;
    fputs(is_long ? "  ? " : "  ", stream);
    put_escaped(stream, link->name, CAROM_TEXT_JSON);
    fputs(is_long ? "\n  :\n" : ":\n", stream);
    for (const carom_ball *own = link->spheres; own < link->spheres + link->figures.leaves; own++)
        fprintf(stream, "    - {center: [%s, %s, %s], radius: %s}\n",
                exact_float(own->center.x).text, exact_float(own->center.y).text,
                exact_float(own->center.z).text, exact_float(own->radius).text);
}

bool write_spheres_yaml(FILE *stream, const void *content)
{
    const sphere_model *fitted = content;
    fputs("collision_spheres:\n", stream);
    for (size_t i = 0; i < fitted->link_count; i++) write_yaml_link(stream, &fitted->links[i]);
    return true;
}
