/* The files that robot software reads: spheres as URDF and as cuRobo's YAML, and SRDF. */
#include "output/robot_run.h"
#include "output/sphere_model.h"
#include "support/text.h"

#include <math.h>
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

static void put_vector(FILE *stream, const char *before, carom_vec3 vector, const char *after)
{
    fprintf(stream, "%s\"%s %s %s\"%s", before, carom_format_number(vector.x).text,
            carom_format_number(vector.y).text, carom_format_number(vector.z).text, after);
}

/* The roll is taken last, so that it makes up for a yaw that a pitch of 90 degrees leaves open. */
static carom_vec3 roll_pitch_yaw(carom_quat q)
{
    const double xx = 1 - 2 * (q.y * q.y + q.z * q.z), yx = 2 * (q.x * q.y + q.w * q.z),
                 zx = 2 * (q.x * q.z - q.w * q.y), xy = 2 * (q.x * q.y - q.w * q.z),
                 yy = 1 - 2 * (q.x * q.x + q.z * q.z), xz = 2 * (q.x * q.z + q.w * q.y),
                 yz = 2 * (q.y * q.z - q.w * q.x);
    const double yaw = atan2(yx, xx), sine = sin(yaw), cosine = cos(yaw);
    return (carom_vec3){atan2(sine * xz - cosine * yz, cosine * yy - sine * xy) + 0.0,
                        atan2(-zx, hypot(xx, yx)) + 0.0, yaw + 0.0};
}

static carom_number_text spell_limit(double limit)
{
    if (isfinite(limit)) return carom_format_number(limit);
    return limit < 0 ? (carom_number_text){"-inf"} : (carom_number_text){"inf"};
}

static void write_urdf_joint(FILE *stream, const carom_robot_description *robot,
                             const carom_joint *joint)
{
    put_between(stream, "  <joint name=", joint->name, "");
    put_between(stream, " type=", joint_keyword(joint), ">\n");
    put_between(stream, "    <parent link=", robot->links[joint->parent].name, "/>\n");
    put_between(stream, "    <child link=", robot->links[joint->child].name, "/>\n");
    put_vector(stream, "    <origin xyz=", joint->origin.position, "");
    put_vector(stream, " rpy=", roll_pitch_yaw(joint->origin.rotation), "/>\n");
    if (joint->type != CAROM_JOINT_FIXED) {
        put_vector(stream, "    <axis xyz=", joint->axis, "/>\n    <limit");
        if (strcmp(joint_keyword(joint), "continuous") != 0)
            fprintf(stream, " lower=\"%s\" upper=\"%s\"", spell_limit(joint->lower).text,
                    spell_limit(joint->upper).text);
        fprintf(stream, " effort=\"%s\" velocity=\"%s\"/>\n",
                carom_format_number(joint->effort).text, carom_format_number(joint->velocity).text);
    }
    if (joint->mimics) {
        put_between(stream, "    <mimic joint=", robot->joints[joint->mimics - 1].name, "");
        fprintf(stream, " multiplier=\"%s\" offset=\"%s\"/>\n",
                carom_format_number(joint->multiplier).text,
                carom_format_number(joint->offset).text);
    }
    fputs("  </joint>\n", stream);
}

static void write_urdf_robot(FILE *stream, const sphere_model *fitted)
{
    const carom_robot_description *robot = fitted->robot;
    const sphere_link *next = fitted->links;
    for (const carom_link *own = robot->links; own < robot->links + robot->link_count; own++)
        if (own->part_count > 0)
            write_urdf_link(stream, next++);
        else
            put_between(stream, "  <link name=", own->name, "/>\n");
    for (size_t i = 0; i < robot->joint_count; i++)
        write_urdf_joint(stream, robot, &robot->joints[i]);
}

static void write_urdf_parts(FILE *stream, const sphere_model *fitted)
{
    for (size_t i = 0; i < fitted->link_count; i++) write_urdf_link(stream, &fitted->links[i]);
    /* A robot has one root. */
    for (size_t i = 1; i < fitted->link_count; i++) {
        fprintf(stream, "  <joint name=\"carom_joint_%zu\" type=\"fixed\">\n", i);
        put_between(stream, "    <parent link=", fitted->links[0].name, "/>\n");
        put_between(stream, "    <child link=", fitted->links[i].name, "/>\n");
        fputs("  </joint>\n", stream);
    }
}

static void begin_robot(FILE *stream, const char *name)
{
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", stream);
    put_between(stream, "<robot name=", name, ">\n");
}

bool write_spheres_urdf(FILE *stream, const void *content)
{
    const sphere_model *fitted = content;
    begin_robot(stream, fitted->name);
    (fitted->robot ? write_urdf_robot : write_urdf_parts)(stream, fitted);
    fputs("</robot>\n", stream);
    return true;
}

bool write_srdf(FILE *stream, const void *content)
{
    static const char *const reasons[] = {[CAROM_PAIR_ADJACENT] = "Adjacent",
                                          [CAROM_PAIR_ALWAYS] = "Always",
                                          [CAROM_PAIR_NEVER] = "Never"};
    const robot_run *run = content;
    const carom_link *links = run->info.description->links;
    begin_robot(stream, run->info.description->name);
    for (size_t i = 0; i < run->needless.count; i++) {
        const carom_needless_pair pair = run->needless.items[i];
        put_between(stream, "  <disable_collisions link1=", links[pair.a].name, "");
        put_between(stream, " link2=", links[pair.b].name, "");
        put_between(stream, " reason=", reasons[pair.reason], "/>\n");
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
