/* The constants for f32. Written by scripts/math_coefficients.py. */
/* clang-format off */

PACKET_TABLE T P_(ln2) = 0x1.62e43p-1F;

PACKET_TABLE T P_(ln2_low) = -0x1.05c61p-29F;

PACKET_TABLE T P_(digamma_root) = 0x1.762d86p+0F;

PACKET_TABLE T P_(digamma_root_low) = 0x1.ab5f2p-27F;

PACKET_TABLE T P_(pi) = 0x1.921fb6p+1F;

PACKET_TABLE T P_(pi_low) = -0x1.777a5cp-24F;

PACKET_TABLE T P_(third) = 0x1.555556p-2F;

PACKET_TABLE T P_(third_low) = -0x1.555556p-27F;

PACKET_TABLE T P_(short_ln2) = 0x1.62e4p-1F;

PACKET_TABLE T P_(short_ln2_low) = 0x1.7f7d1cp-20F;

PACKET_TABLE T P_(short_log10_2) = 0x1.344p-2F;

PACKET_TABLE T P_(short_log10_2_low) = 0x1.3509f6p-18F;

PACKET_TABLE T P_(half_pi_part1) = 0x1.921fb4p+0F;

PACKET_TABLE T P_(half_pi_part2) = 0x1.4442dp-24F;

PACKET_TABLE T P_(half_pi_part3) = 0x1.846988p-48F;

PACKET_TABLE T P_(short_half_pi) = 0x1.8cp+0F;

PACKET_TABLE T P_(short_half_pi_low) = 0x1.87ed52p-6F;

PACKET_TABLE T P_(log10_e) = 0x1.bcb7b2p-2F;

PACKET_TABLE T P_(log10_e_relative_low) = -0x1.8fa856p-26F;

PACKET_TABLE T P_(log2_e) = 0x1.715476p+0F;

PACKET_TABLE T P_(sqrt_half) = 0x1.6a09e6p-1F;

PACKET_TABLE T P_(two_over_pi) = 0x1.45f306p-1F;

#if LANES == 1
/* The binary digits of 2/pi. The point follows the first word. */
PACKET_TABLE u64 P_(two_over_pi_digits)[] = {
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
    0xfe5163abdebbc561, 0xb7246e3a424dd2e0};
#endif
