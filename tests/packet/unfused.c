/* A program that fails if the compiler fuses a product into a sum. gcc 12.2's vectoriser does that
 * to a complex product, even under -ffp-contract=off. */

__attribute__((noinline)) void multiply(double *restrict out, const double *a, const double *b)
{
    out[0] = a[0] * b[0] - a[1] * b[1];
    out[1] = a[0] * b[1] + a[1] * b[0];
}

int main(void)
{
    volatile double inexact_when_squared = 1 + 0x1p-30;
    double z[2] = {inexact_when_squared, inexact_when_squared}, square[2];
    multiply(square, z, z);
    return square[0] != 0;
}
