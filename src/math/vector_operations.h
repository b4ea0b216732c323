/* The arithmetic of 3-vectors. vector.h includes this once for each VECTOR, with its NUMBER. */

LANE_INLINE VECTOR NAME(add)(VECTOR a, VECTOR b)
{
    const VECTOR sum = {a.x + b.x, a.y + b.y, a.z + b.z};
    return sum;
}

LANE_INLINE VECTOR NAME(sub)(VECTOR a, VECTOR b)
{
    const VECTOR difference = {a.x - b.x, a.y - b.y, a.z - b.z};
    return difference;
}

LANE_INLINE VECTOR NAME(negated)(VECTOR a)
{
    const VECTOR opposite = {-a.x, -a.y, -a.z};
    return opposite;
}

LANE_INLINE VECTOR NAME(scaled)(VECTOR a, NUMBER factor)
{
    const VECTOR product = {a.x * factor, a.y * factor, a.z * factor};
    return product;
}

/* start + amount * direction */
LANE_INLINE VECTOR NAME(along)(VECTOR start, VECTOR direction, NUMBER amount)
{
    const VECTOR end = {OF(mul_add)(direction.x, amount, start.x),
                        OF(mul_add)(direction.y, amount, start.y),
                        OF(mul_add)(direction.z, amount, start.z)};
    return end;
}

LANE_INLINE NUMBER NAME(dot)(VECTOR a, VECTOR b)
{
    return OF(mul_add)(a.z, b.z, OF(mul_add)(a.y, b.y, a.x * b.x));
}

LANE_INLINE VECTOR NAME(cross)(VECTOR a, VECTOR b)
{
    const VECTOR product = {OF(mul_add)(a.y, b.z, -(a.z * b.y)),
                            OF(mul_add)(a.z, b.x, -(a.x * b.z)),
                            OF(mul_add)(a.x, b.y, -(a.y * b.x))};
    return product;
}

LANE_INLINE NUMBER NAME(squared)(VECTOR a)
{
    return NAME(dot)(a, a);
}

LANE_INLINE NUMBER NAME(norm)(VECTOR a)
{
    return OF(sqrt)(NAME(squared)(a));
}

/* The next four work coordinate by coordinate. */
LANE_INLINE VECTOR NAME(times)(VECTOR a, VECTOR b)
{
    const VECTOR product = {a.x * b.x, a.y * b.y, a.z * b.z};
    return product;
}

LANE_INLINE VECTOR NAME(lowest)(VECTOR a, VECTOR b)
{
    const VECTOR low = {OF(min)(a.x, b.x), OF(min)(a.y, b.y), OF(min)(a.z, b.z)};
    return low;
}

LANE_INLINE VECTOR NAME(highest)(VECTOR a, VECTOR b)
{
    const VECTOR high = {OF(max)(a.x, b.x), OF(max)(a.y, b.y), OF(max)(a.z, b.z)};
    return high;
}

LANE_INLINE VECTOR NAME(magnitudes)(VECTOR a)
{
    const VECTOR sizes = {OF(abs)(a.x), OF(abs)(a.y), OF(abs)(a.z)};
    return sizes;
}

LANE_INLINE NUMBER NAME(largest)(VECTOR a)
{
    return OF(max)(OF(max)(a.x, a.y), a.z);
}

/* The dot products with three axes: `a` in their frame. */
LANE_INLINE VECTOR NAME(projected)(VECTOR a, const VECTOR axes[3])
{
    const VECTOR seen = {NAME(dot)(a, axes[0]), NAME(dot)(a, axes[1]), NAME(dot)(a, axes[2])};
    return seen;
}

/* The sum of three axes with the weights in `a`: the inverse of projected(). */
LANE_INLINE VECTOR NAME(combined)(VECTOR a, const VECTOR axes[3])
{
    return NAME(along)(NAME(along)(NAME(scaled)(axes[0], a.x), axes[1], a.y), axes[2], a.z);
}

LANE_INLINE VECTOR NAME(choose)(MASK chosen, VECTOR yes, VECTOR no)
{
    const VECTOR choice = {OF(select)(chosen, yes.x, no.x), OF(select)(chosen, yes.y, no.y),
                           OF(select)(chosen, yes.z, no.z)};
    return choice;
}

/* One sweep of Jacobi's method, which turns `axes` towards the eigenvectors of a symmetric matrix
 * and keeps the matrix as they see it. `across[k]` is its entry for the two axes other than k, and
 * no entry is much over 1. Each rotation leaves `residue` in the entry that it clears. `guard` is
 * the square of a negligible entry, and keeps the divisor from zero. */
LANE_INLINE void NAME(jacobi_sweep)(NUMBER diagonal[3], NUMBER across[3], VECTOR axes[3],
                                    NUMBER guard, NUMBER residue)
{
#pragma GCC unroll 3
    for (int k = 2; k >= 0; k--) {
        const int i = k == 0 ? 1 : 0, j = 3 - i - k;
        const NUMBER gap = diagonal[j] - diagonal[i], twice = 2 * across[k];
        const NUMBER root = OF(sqrt)(gap * gap + twice * twice + guard);
        const NUMBER tangent = twice / (gap + OF(select)(OF(less)(gap, -gap), -root, root));
        const NUMBER cosine = 1 / OF(sqrt)(tangent * tangent + 1), sine = tangent * cosine;
        diagonal[i] -= tangent * across[k];
        diagonal[j] += tangent * across[k];
        across[k] = residue;
        const NUMBER with_i = across[j], with_j = across[i];
        across[j] = cosine * with_i - sine * with_j;
        across[i] = sine * with_i + cosine * with_j;
        const VECTOR axis_i = axes[i];
        axes[i] = NAME(along)(NAME(scaled)(axis_i, cosine), axes[j], -sine);
        axes[j] = NAME(along)(NAME(scaled)(axes[j], cosine), axis_i, sine);
    }
}

#undef VECTOR
#undef NUMBER
#undef MASK
#undef OF
