/* The constants for f64. Written by scripts/math_coefficients.py. */
/* clang-format off */

PACKET_WIDE_CONSTANT T P_(ln2) = 0x1.62e42fefa39efp-1;

PACKET_WIDE_CONSTANT T P_(ln2_low) = 0x1.abc9e3b39803fp-56;

PACKET_WIDE_CONSTANT T P_(digamma_root) = 0x1.762d86356be3fp+0;

PACKET_WIDE_CONSTANT T P_(digamma_root_low) = 0x1.b86a722197829p-54;

PACKET_WIDE_CONSTANT T P_(pi) = 0x1.921fb54442d18p+1;

PACKET_WIDE_CONSTANT T P_(pi_low) = 0x1.1a62633145c07p-53;

PACKET_WIDE_CONSTANT T P_(third) = 0x1.5555555555555p-2;

PACKET_WIDE_CONSTANT T P_(third_low) = 0x1.5555555555555p-56;

PACKET_WIDE_CONSTANT T P_(short_ln2) = 0x1.62e42fefa38p-1;

PACKET_WIDE_CONSTANT T P_(short_ln2_low) = 0x1.ef35793c7673p-45;

PACKET_WIDE_CONSTANT T P_(short_log10_2) = 0x1.34413509f78p-2;

PACKET_WIDE_CONSTANT T P_(short_log10_2_low) = 0x1.fef311f12b358p-46;

PACKET_WIDE_CONSTANT T P_(half_pi_part1) = 0x1.921fb54442d18p+0;

PACKET_WIDE_CONSTANT T P_(half_pi_part2) = 0x1.1a62633145c06p-54;

PACKET_WIDE_CONSTANT T P_(half_pi_part3) = 0x1.c1cd129024e08p-107;

PACKET_WIDE_CONSTANT T P_(short_half_pi) = 0x1.8cp+0;

PACKET_WIDE_CONSTANT T P_(short_half_pi_low) = 0x1.87ed5110b4612p-6;

PACKET_WIDE_CONSTANT T P_(log10_e) = 0x1.bcb7b1526e50ep-2;

PACKET_WIDE_CONSTANT T P_(log10_e_relative_low) = 0x1.d2837125211fbp-56;

PACKET_WIDE_CONSTANT T P_(log2_e) = 0x1.71547652b82fep+0;

PACKET_WIDE_CONSTANT T P_(sqrt_half) = 0x1.6a09e667f3bcdp-1;

PACKET_WIDE_CONSTANT T P_(two_over_pi) = 0x1.45f306dc9c883p-1;

#if LANES == 1
/* The binary digits of 2/pi. The point follows the first word. */
PACKET_TABLE u64 P_(two_over_pi_digits)[] = {
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
    0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
    0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
    0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
#endif
