#include "nav/bake/transform.h"

transform transform_of_parts(const double translation[3], const double rotation[4], const double scale[3])
{
    double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    double squared = x * x + y * y + z * z + w * w, twice = squared > 0 ? 2 / squared : 0;
    transform made = {
        {{1 - twice * (y * y + z * z), twice * (x * y - z * w), twice * (x * z + y * w), translation[0]},
         {twice * (x * y + z * w), 1 - twice * (x * x + z * z), twice * (y * z - x * w), translation[1]},
         {twice * (x * z - y * w), twice * (y * z + x * w), 1 - twice * (x * x + y * y), translation[2]}}};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            made.rows[row][column] *= scale[column];
    return made;
}

transform transform_chain(const transform *outer, const transform *inner)
{
    transform both;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            both.rows[row][column] = column == 3 ? outer->rows[row][3] : 0;
            for (int i = 0; i < 3; i++)
                both.rows[row][column] += outer->rows[row][i] * inner->rows[i][column];
        }
    }
    return both;
}

bool transform_mirrors(const transform *placed)
{
    const double *a = placed->rows[0], *b = placed->rows[1], *c = placed->rows[2];
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
               a[2] * (b[0] * c[1] - b[1] * c[0]) <
           0;
}
