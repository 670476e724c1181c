#include "core/run/kernels/cone_angle.h"

/* For 0 to 90 degrees. The C library's last bit differs between versions and CPUs. */
static float sine_of(double degrees)
{
    double radians = degrees * (3.14159265358979323846 / 180), term = radians, sum = radians;
    for (int power = 3; power < 24; power += 2) {
        term *= -radians * radians / (power * (power - 1));
        sum += term;
    }
    return (float)sum;
}

static cone_angle within(double degrees)
{
    if (degrees <= 0)
        return (cone_angle){0, 1};
    /* With a sine of zero, a direction on the axis itself would not count. */
    if (degrees >= 180)
        return (cone_angle){1e-20F, -1};
    if (degrees <= 90)
        return (cone_angle){sine_of(degrees), sine_of(90 - degrees)};
    return (cone_angle){sine_of(180 - degrees), -sine_of(degrees - 90)};
}

cone_angle cone_angle_within(float degrees)
{
    return within(degrees);
}

cone_angle cone_angle_beyond(float degrees)
{
    /* That is, within the rest of the half turn from the opposite of the axis. */
    cone_angle opposite = within(180.0 - degrees);
    return (cone_angle){-opposite.sine, opposite.cosine};
}
