/* The material of tubes, by quadrature. */
#include "shape/curve/tube.h"

/* As a ball moves and grows, it gains the part of its surface that is moving outwards. Over the
 * cosine of the angle from its way, all the moments of that part are cubics. */
static void add_gain(material *whole, bezier_point at, double weight)
{
    const double r = at.value.radius, speed = norm(at.slope.center), growth = at.slope.radius;
    if (speed + growth <= 0) return;
    const double half = growth >= speed ? 1 : (1 + growth / speed) / 2;
    const vec3 way = unit_or(at.slope.center, vec3_of(0, 0, 1));
    for (int side = -1; side <= 1; side += 2) {
        const double cosine = 1 - half + side * half * sqrt(1.0 / 3);
        add_round(whole, weight * half * 2 * PI * r * r * (speed * cosine + growth),
                  along(at.value.center, way, r * cosine), way, r * r * (1 - cosine * cosine) / 2,
                  0);
    }
}

carom_status crm_tube_measure(const carom_shape *tube, material *whole)
{
    /* Gauss and Legendre's rule of seven points, from the middle outwards. */
    static const double nodes[4] = {0, 0.4058451513773972, 0.7415311855993945, 0.9491079123427585};
    static const double weights[4] = {0.4179591836734694, 0.3818300505051189, 0.2797053914892767,
                                      0.1294849661688697};
    const curve *body = &as_tube(tube)->body;
    const vec3 up = {0, 0, 1};
    const ball first = body->nodes[0].ends[0];
    const double square = first.radius * first.radius;
    if (!body->discs)
        add_round(whole, 4 * PI / 3 * square * first.radius, first.center, up, square / 5,
                  square / 5);
    for (size_t i = 0; i < 7 * body->pieces.count; i++) {
        const int k = (int)(i % 7) - 3;
        const double weight = weights[k < 0 ? -k : k] / 2;
        const bezier_point at =
            bezier_at(&body->pieces.items[i / 7].shape, 0.5 + (k < 0 ? -nodes[-k] : nodes[k]) / 2);
        const double r = at.value.radius;
        if (body->discs)
            add_round(whole, weight * PI * r * r * at.slope.center.z, at.value.center, up,
                      r * r / 4, 0);
        else
            add_gain(whole, at, weight);
    }
    return CAROM_OK;
}
