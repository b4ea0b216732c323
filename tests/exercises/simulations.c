/* Simulations, their saved states and their replays. */
#include "exercises/exercises.h"
#include "sim/solids.h"

#include <stdio.h>
#include <unistd.h>

static carom_body add_rigid(carom_simulation *sim, carom_shape_type type, vec3 position,
                            const carom_rigid_options *options)
{
    carom_shape *shape = example_shape(type);
    const carom_pose pose = pose_at(position);
    carom_body body = CAROM_NO_BODY;
    PERSIST(carom_simulation_add(sim, shape, &pose, options, &body), body == CAROM_NO_BODY);
    carom_shape_release(shape);
    return body;
}

static void add_cloth(carom_simulation *sim)
{
    const layers given = two_layers(3, 0.02);
    carom_body body = CAROM_NO_BODY;
    PERSIST(carom_simulation_add_deformable(
                sim, carom_view_f64(&given.before->x, 3), given.count, &given.elements,
                DEFORMABLE(.name = "cloth", .mass = 1, .thickness = 0.01, .velocity.z = -2), &body),
            body == CAROM_NO_BODY);
    PERSIST(carom_simulation_hold(sim, body, (carom_view){0}, 2, (carom_view){0}, STEP), true);
    PERSIST(carom_simulation_let_go(sim, body, (carom_view){0}, 1), true);
}

static void add_slab(carom_simulation *sim, vec3 position, double mass)
{
    carom_shape *shape = NULL;
    PERSIST_NEW(carom_box_create(vec3_of(0.2, 0.2, 0.02), &shape), shape);
    const carom_pose pose = pose_at(position);
    carom_body body = CAROM_NO_BODY;
    PERSIST(carom_simulation_add(sim, shape, &pose, RIGID(.mass = mass, .friction = 0.5), &body),
            body == CAROM_NO_BODY);
    carom_shape_release(shape);
}

/* Given tetrahedra on a rigid plate, a filled mesh on the floor, and a rug under a heavy slab. */
static void add_solids(carom_simulation *sim)
{
    static lattice cube;
    static const vec3 corners[] = {
        {-3, 0, 0.002}, {-2.9, 0, 0.002}, {-3, 0.1, 0.002}, {-3, 0, 0.1}};
    static const vec3 rug[] = {{-4.5, -0.5, 0.002}, {-3.5, -0.5, 0.002}, {-4, 0.5, 0.002}};
    static const uint32_t faces[] = {0, 2, 1, 0, 1, 3, 1, 2, 3, 0, 3, 2};
    const carom_deformable_options *jelly =
        DEFORMABLE(.mass = 1, .thickness = 0.002, .young_modulus = 1e4, .friction = 0.5);
    carom_elements elements = {sizeof elements, .triangles = carom_view_u32(faces, 3),
                               .triangle_count = 4};
    carom_body made[3] = {CAROM_NO_BODY, CAROM_NO_BODY, CAROM_NO_BODY};
    add_slab(sim, vec3_of(-2, 0, 0.01), 0.1);
    lattice_of(&cube, vec3_of(-2.05, -0.05, 0.022), vec3_splat(0.1), 1, 1);
    PERSIST(add_lattice(sim, &cube, jelly, &made[0]), made[0] == CAROM_NO_BODY);
    PERSIST(carom_simulation_add_deformable(sim, rows_of(corners), 4, &elements, jelly, &made[1]),
            made[1] == CAROM_NO_BODY);
    elements.triangle_count = 1;
    PERSIST(carom_simulation_add_deformable(sim, rows_of(rug), 3, &elements,
                                            DEFORMABLE(.mass = 0.01, .thickness = 0.002), &made[2]),
            made[2] == CAROM_NO_BODY);
    add_slab(sim, vec3_of(-4, 0, 0.014), 10);
}

carom_simulation *busy_world(const trial *t)
{
    static const carom_shape_type types[] = {CAROM_BOX, CAROM_MESH, CAROM_REVOLVED};
    carom_simulation_options options = carom_simulation_defaults();
    options.response = t->variant & ~(uint32_t)(WITH_CLOTH | WITH_SOLIDS);
    carom_simulation *sim = NULL;
    PERSIST_NEW(carom_simulation_create(&options, &sim), sim);
    const carom_body floor = add_rigid(sim, CAROM_HALFSPACE, ORIGIN, RIGID(.friction = 0.5));
    for (uint32_t i = 0; i < t->size; i++) {
        const carom_shape_type type = i < COUNT_OF(types) ? types[i] : CAROM_SPHERE;
        carom_shape *shape = example_shape(type);
        const carom_aabb bounds = carom_shape_bounds(shape);
        carom_shape_release(shape);
        const uint32_t row = i / 40, column = i % 40;
        const vec3 place = vec3_of(2 + 2.0 * column, 2.0 * row, -bounds.lower.z);
        const carom_body base =
            add_rigid(sim, type, place, RIGID(.name = "base", .mass = 1, .friction = 0.5));
        if (type == CAROM_SPHERE) continue;
        add_rigid(sim, CAROM_SPHERE, add(place, vec3_of(0, 0, bounds.upper.z + 0.512)),
                  RIGID(.mass = 1, .restitution = 0.5, .velocity.z = -3));
        PERSIST(carom_simulation_set_pair(sim, floor, base, 0, 0.2), true);
    }
    const carom_body ghost = add_rigid(sim, CAROM_BOX, vec3_of(0, 9, 0), RIGID(.mass = 1));
    PERSIST(carom_simulation_ignore(sim, ghost, floor, true), true);
    if (t->variant & WITH_CLOTH) add_cloth(sim);
    if (t->variant & WITH_SOLIDS) add_solids(sim);
    return sim;
}

static void note_simulation(trial *t, const carom_simulation *sim)
{
    carom_body_states states = {0};
    carom_body_contacts contacts = {0};
    PERSIST_LIST(carom_simulation_states(sim, &states), states);
    PERSIST_LIST(carom_simulation_contacts(sim, &contacts), contacts);
    for (size_t i = 0; i < states.count; i++) NOTE(t, states.items[i].pose);
    NOTE_LIST(t, contacts);
    carom_free(states.items);
    carom_free(contacts.items);
}

/* A step that fails need not go on with the same bits, so no step is starved here. */
void simulate(trial *t)
{
    carom_simulation *sims[3] = {busy_world(t), NULL, NULL};
    assert_ok(carom_simulation_advance(t->context, sims[0], 2 * STEP));
    carom_bytes bytes = {0};
    const char *path = scratch_path("carom");
    PERSIST_LIST(carom_simulation_encode(sims[0], &bytes), bytes);
    PERSIST_NEW(carom_simulation_decode(t->context, bytes.items, bytes.count, sims + 1), sims[1]);
    PERSIST(carom_simulation_save(sims[1], path), access(path, F_OK) != 0);
    PERSIST_NEW(carom_simulation_load(t->context, path, sims + 2), sims[2]);
    assert_int_equal(remove(path), 0);
    NOTE_LIST(t, bytes);
    carom_free(bytes.items);
    assert_ok(carom_simulation_advance(t->context, sims[2], STEP));
    for (int i = 0; i < 3; i++) {
        note_simulation(t, sims[i]);
        carom_simulation_destroy(sims[i]);
    }
}

static void draw_by_hand(carom_replay *replay)
{
    const layers given = two_layers(2, 0);
    const carom_view vertices = carom_view_f64(&given.before->x, 3);
    uint32_t actor = 0;
    PERSIST(carom_replay_begin_frame(replay, -1), true);
    PERSIST(carom_replay_add_surface(replay, "sheets", CAROM_LOOK_GHOST, &given.elements,
                                     given.count, 0.1, vertices, &actor),
            true);
    PERSIST(carom_replay_deform(replay, actor, vertices, given.count), true);
    for (carom_shape_type type = CAROM_SPHERE; type <= CAROM_HEIGHT_FIELD; type++) {
        carom_shape *shape = example_shape(type);
        PERSIST(carom_replay_add_shape(replay, "shape", CAROM_LOOK_ALERT, shape, &actor), true);
        PERSIST(carom_replay_place(replay, actor, NULL), true);
        carom_shape_release(shape);
    }
    PERSIST(carom_replay_mark(replay, "here", ORIGIN, vec3_splat(1)), true);
    PERSIST(carom_replay_note(replay, "label", "text"), true);
    PERSIST(carom_replay_color(replay, "base", 0x123456), true);
}

void record_replay(trial *t)
{
    carom_simulation *sim = busy_world(t);
    carom_replay *replay = NULL;
    PERSIST_NEW(carom_replay_create("title", &replay), replay);
    draw_by_hand(replay);
    for (int frame = 0; frame < 2; frame++) {
        run(sim, STEP);
        PERSIST(carom_replay_capture(replay, sim), true);
    }
    for (carom_replay_format format = CAROM_FORMAT_HTML; format <= CAROM_FORMAT_CSV; format++) {
        carom_bytes bytes = {0};
        PERSIST_LIST(carom_replay_encode(replay, format, &bytes), bytes);
        NOTE_LIST(t, bytes);
        carom_free(bytes.items);
    }
    const char *path = scratch_path("csv");
    PERSIST(carom_replay_save(replay, path), access(path, F_OK) != 0);
    assert_int_equal(remove(path), 0);
    carom_replay_destroy(replay);
    carom_simulation_destroy(sim);
}
