/* The motion that a scene file gives its bodies, for a check to follow. */
#include "files/scene/loader.h"

void crm_note_duration(carom_assembly *assembly, const field *root)
{
    const field bodies = get_field(root, "bodies");
    double usual = -1;
    for (size_t i = 0; i < length_of(&bodies); i++) {
        const field entry = get_item(&bodies, i), keyframes = get_field(&entry, "keyframes"),
                    last = get_item(&keyframes, length_of(&keyframes) - 1);
        if (last.json || has_field(&entry, "velocity") || has_field(&entry, "angular_velocity"))
            usual = fmax(usual, fmax(USUAL_DURATION, number_or(get_field(&last, "time"), 0)));
    }
    assembly->duration = fmax(assembly->duration, number_or(get_field(root, "duration"), usual));
}

/* A body turns about its centre of mass, as in a simulation: that of all its parts together. */
static carom_status find_pivot(const carom_assembly *assembly, size_t first, vec3 *pivot)
{
    vec3 moment = vec3_splat(0);
    double total = 0;
    for (size_t i = first; i < assembly->members.count; i++) {
        const scene_body *own = body_at(assembly, i);
        carom_mass mass = {0};
        if (shape_is_finite(own->shape)) TRY(carom_shape_mass(own->shape, &mass));
        const double weight = scalar_max(mass.volume, TINY_SQUARE);
        moment = along(moment, transform_point(&own->at.frame, mass.center_of_mass), weight);
        total += weight;
    }
    *pivot = scaled(moment, 1 / total);
    return CAROM_OK;
}

/* Keyframes move the entry's origin, about which a part that stands elsewhere swings. */
static carom_status follow_keyframes(loader *all, const field *list, carom_pose pose, size_t first)
{
    carom_script plan = {.size = sizeof plan};
    carom_assembly *assembly = all->assembly;
    TRY(crm_read_keyframes(&all->store.memory, list, pose, &plan.keyframes, &plan.keyframe_count));
    for (size_t i = first; i < assembly->members.count; i++) {
        const piece *part = all->bodies.items[i].piece;
        TRY(blame(list, carom_assembly_script(assembly, i, &plan)));
        if (part->posed) crm_carry(assembly->members.items[i].way, part->pose);
    }
    return CAROM_OK;
}

carom_status crm_script_members(loader *all, const field *entry, carom_pose pose, size_t first)
{
    carom_assembly *assembly = all->assembly;
    const field keyframes = get_field(entry, "keyframes"),
                centre = get_field(entry, "center_of_mass");
    carom_script plan = {.size = sizeof plan,
                         .velocity = vector_or(get_field(entry, "velocity"), vec3_splat(0)),
                         .angular_velocity =
                             vector_or(get_field(entry, "angular_velocity"), vec3_splat(0)),
                         .until = INFINITY};
    const bool has_rates = squared(plan.velocity) + squared(plan.angular_velocity) > 0,
               is_free = has_field(entry, "mass") || has_field(entry, "density") ||
                         has_field(entry, "deformable");
    if (length_of(&keyframes) > 0) return follow_keyframes(all, &keyframes, pose, first);
    if (is_free && !assembly->unscripted)
        assembly->unscripted = assembly->members.items[first].name;
    if (is_free || !has_rates) return CAROM_OK;
    placement at;
    TRY(crm_place(&pose, "pose", &at));
    plan.pivot = transform_point(&at.frame, vector_or(centre, vec3_splat(0)));
    if (!centre.json && squared(plan.angular_velocity) > 0)
        TRY(find_pivot(assembly, first, &plan.pivot));
    for (size_t i = first; i < assembly->members.count; i++)
        TRY(blame(entry, carom_assembly_script(assembly, i, &plan)));
    return CAROM_OK;
}
