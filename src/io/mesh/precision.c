/* A writer prints either a fixed number of places or a fixed number of digits, and may drop final
 * zeros. Either way its longest numbers show where it rounds, and short ones show nothing. */
#include "io/mesh/precision.h"

#include <float.h>
#include <math.h>

enum {
    ROUNDED_PLACES = 3, /* With fewer places everywhere, a file is taken as typed and exact. */
    ROUNDED_DIGITS = 5, /* So it is with fewer digits, unless all numbers have the same places. */
    FLOAT_DIGITS = 7,
};

/* Whether the float nearest to a number would be printed as that number. */
static bool could_be_float(const decimal *number)
{
    const double size = fabs(number->value);
    if (size > FLT_MAX) return false;
    const double error = fabs(size - (double)(float)size);
    return error <= 0.5 * pow(10, (double)number->scale) + size * DBL_EPSILON;
}

void crm_precision_note_text(precision *seen, const decimal *number)
{
    if (seen->text_count++ == 0 || number->places < seen->fewest_places)
        seen->fewest_places = number->places;
    if (number->places > seen->most_places) seen->most_places = number->places;

    if (number->digits > FLOAT_DIGITS && !seen->rules_out_float) {
        seen->rules_out_float = !could_be_float(number);
        seen->outlasts_float |= number->places >= ROUNDED_PLACES && number->last_digit != '0';
    }
    if (number->places == 0 || number->digits < seen->most_digits) return;
    if (number->digits > seen->most_digits || number->scale > seen->coarsest_scale)
        seen->coarsest_scale = number->scale;
    seen->most_digits = number->digits;
}

static bool text_is_rounded(const precision *seen)
{
    return seen->most_digits > 0 && seen->most_places >= ROUNDED_PLACES &&
           (seen->most_digits >= ROUNDED_DIGITS || seen->fewest_places == seen->most_places);
}

/* Half the gap between binary numbers of `bits` significant bits, at `size`. */
static double half_step(double size, int bits)
{
    return size > 0 ? ldexp(1, ilogb(size) - bits) : 0;
}

double crm_precision_bound(const precision *seen)
{
    const bool printed = text_is_rounded(seen);
    const double printing = printed ? 0.5 * pow(10, (double)seen->coarsest_scale) : 0;
    if (seen->has_floats || (seen->outlasts_float && !seen->rules_out_float))
        return printing + half_step(seen->largest, FLT_MANT_DIG);
    if (seen->has_doubles || printed) return printing + half_step(seen->largest, DBL_MANT_DIG);
    return 0;
}
