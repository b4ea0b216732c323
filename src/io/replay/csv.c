/* A replay as a table of trajectories (RFC 4180). */
#include "io/replay/replay.h"

void crm_write_csv(const carom_replay *replay, output *out)
{
    crm_put_text(out, "time,body,name,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz\r\n");
    for (size_t at = 0; at < replay->frames.count; at++)
        for (size_t i = replay->frames.items[at].first_placing; i < placings_end(replay, at); i++) {
            const placing *own = &replay->placings.items[i];
            const vec3 p = own->pose.position, v = own->velocity, w = own->spin;
            const carom_quat q = own->pose.rotation;
            const double numbers[] = {p.x, p.y, p.z, q.w, q.x, q.y, q.z,
                                      v.x, v.y, v.z, w.x, w.y, w.z};
            crm_put_decimal(out, replay->frames.items[at].time);
            crm_put_format(out, ",%u,", (unsigned)own->actor);
            crm_put_escaped(out, replay->actors.items[own->actor].name, CAROM_TEXT_CSV);
            for (size_t k = 0; k < sizeof numbers / sizeof *numbers; k++) {
                crm_put_text(out, ",");
                crm_put_decimal(out, numbers[k]);
            }
            crm_put_text(out, "\r\n");
        }
}
